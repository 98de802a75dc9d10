/* The C side of a prepared handle and of checks: the handle's struct, and the statements that fill
   it, read it and test it. src/spec/handles.h says what is in one, and packs/targets/handles.pack
   has the text. */
#ifndef DSLGEN_FRAMEWORKS_HANDLE_H
#define DSLGEN_FRAMEWORKS_HANDLE_H

#include "infer/facts.h"

/* Each field is (NAME IN-PREPARER IN-KERNEL): its name in C, and its variable on either side. */
typedef struct {
    term *arguments;        /* that a call must share with its handle: sizes and some scalars */
    term *numbers, *arrays; /* that have been prepared */
} handle_layout;

handle_layout *handle_layout_of(engine *e, const term *kernel, const term *preparer);

/* Whether `array` is one that a preparer fills. */
bool handle_has_array(const term *array);

/* Finds memory in the handle for such an array, and then does `rest`. */
term *handle_allocation(facts *known, term *array, term *rest);

/* Declares those of the handle's values that `body` uses. If `may_be_absent`, those are only
   numbers, and are 0 without a handle. */
term *handle_readings(facts *known, const handle_layout *layout, term *body, bool may_be_absent);

/* Declares those of a kernel's second names for inputs that `body` uses. */
term *handle_aliases(engine *e, const term *kernel, term *body);

/* A list of the statements that fail the call if one of the kernel's own checks has. */
term *handle_verdicts(engine *e, const term *kernel);

#endif
