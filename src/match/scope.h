/* What patterns and templates share: names that become slots when a rule is compiled, and the
   frame that holds those slots while it runs. */
#ifndef DSLGEN_MATCH_SCOPE_H
#define DSLGEN_MATCH_SCOPE_H

#include "sexpr/table.h"

/* The vocabulary that packs give to the matcher. */
typedef struct {
    term_table commutative; /* the heads whose two operands match in either order */
    term_vector calls;      /* every {call} compiled so far, as written */

    /* Runs {name argument...}. */
    term *(*call)(void *context, term *name, term *arguments);
    /* The syntax of #.name, or NULL. */
    term *(*find_pattern)(void *context, const term *name);
    void *context;
} match_library;

typedef struct {
    match_library *library;
    term_vector names; /* of the slots; NULL once a name is out of scope */
    int part_count;    /* of the patterns compiled so far */
} match_scope;

typedef struct {
    match_library *library;
    term **slots;
    int count;
    struct match_miss *miss; /* where to note how far a match got, or NULL; see miss.h */
} match_frame;

/* The slot of a name, or -1. */
int scope_find(const match_scope *scope, const term *name);
int scope_add(match_scope *scope, term *name);

/* Hides the ?variables added since the scope had `first` slots. */
void scope_close(match_scope *scope, int first);

match_frame scope_frame(const match_scope *scope);

/* The same bindings in slots of its own. It notes no misses. */
match_frame scope_copy_frame(const match_frame *frame);

/* ?x */
bool match_is_variable(const term *t);

/* For ?xs... or _... gives ?xs or _; otherwise NULL. */
term *match_segment_name(const term *t);

/* Guards treat the symbol `false` as false, and all else as true. */
term *match_truth(bool value);
bool match_is_true(const term *t);

#endif
