/* What the passes of entry.h share: the parts from which a kernel's public functions are made. */
#ifndef DSLGEN_FRAMEWORKS_FRAMER_H
#define DSLGEN_FRAMEWORKS_FRAMER_H

#include "frameworks/entry.h"
#include "frameworks/handle.h"
#include "frameworks/scratch.h"
#include "spec/signature.h"

typedef struct {
    engine *engine;
    const signature *signature;
    term *options;
    term *facts;   /* as one condition */
    term **counts; /* for each parameter that ends a capacity, the pointer to its count */
    const term *checkers;
    const handle_layout *handle; /* NULL if the kernel has none */
    term *prepared;              /* in a preparer, the pointer that gets the handle; or NULL */
    const char *served;          /* and the name of its kernel */
} framer;

/* Gives each kernel and preparer the body that `frame` makes. A checker keeps its place, with
   nothing in it. */
term *framer_each(engine *e, term *program, term *(*frame)(const framer *f));

/* The items of entry_suffixes that C names. */
typedef enum {
    SCRATCH_SIZE,
    MESSAGE,
    DEVICE,
    DEVICE_SCRATCH_SIZE,
    PREPARE,
    DEVICE_PREPARE
} entry_suffix;

term *framer_suffix(entry_suffix which);

/* Parameters */

bool framer_is_by_value(const parameter *p);

/* A %list of all of them, or only of those that go by value; the options come last. */
term *framer_parameters(const framer *f, bool with_arrays);

/* Those before the options; for NAME_prepare, without the outputs. */
term *framer_arguments(const framer *f, bool with_outputs);

/* (ARRAY BYTES EXTENTS STRIDES GIVEN-STRIDES) for each array in this role. Those that a handle
   stands for are the preparer's alone. */
term *framer_arrays(const framer *f, parameter_role role);

/* (POINTER ROWS CAPACITY OUTPUT...) for each count. */
term *framer_counts(const framer *f);

/* Bodies */

typedef scratch_plan framer_allocator(facts *known, term *body, const term *ending);

/* That of the kernel after its checkers. Each gives its scratch back before the next starts. */
scratch_plan framer_plan(const framer *f, framer_allocator *allocate);

/* `body`, once the sizes and facts have passed. The strings are the C of what to return if not. */
term *framer_checks(const framer *f, const char *bad_size, const char *false_fact, term *body);

/* The same, with the usual codes, after a preparer has cleared its handle. */
term *framer_checked(const framer *f, term *body);

/* `body`, after the packs' function `making` has seen to it that the options hold a handle. */
term *framer_with_handle(const framer *f, const char *making, term *body);

/* `body`, with the handle's values at hand. */
term *framer_reading_handle(const framer *f, term *body);

/* The body of a function that gives the bytes of a plan. */
term *framer_size_body(const framer *f, const scratch_plan *plan);

/* Declarations and definitions */

/* More words for the line that the header's comment has on a parameter. */
typedef const char *framer_note(const parameter *p);

term *framer_prototypes(const framer *f, framer_note *note);
term *framer_prepare_prototypes(const framer *f);
term *framer_handle_struct(const framer *f);

term *framer_function(const char *type, term *name, term *parameters, term *body);

/* NAME or NAME_prepare, which checks its arguments before `body`. */
term *framer_main_function(const framer *f, term *body);

term *framer_size_function(const framer *f, entry_suffix which, const scratch_plan *plan);
term *framer_message_function(const framer *f);

#endif
