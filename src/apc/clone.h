/* Cloning: a routine for each partition of a %nest, from its body under that partition's facts. */
#ifndef DSLGEN_APC_CLONE_H
#define DSLGEN_APC_CLONE_H

#include "apc/remarks.h"
#include "apc/slices.h"
#include "infer/facts.h"

typedef struct {
    facts *known; /* the loop has a trip */
    const term *nest;
    const char *name;
    term *guard;        /* the condition that it has */
    term *general_call; /* made when first needed */
    term *general_bounds;
    const span *part;  /* that is to be done, or NULL for all */
    int64_t most_rows; /* that may be computed together */
} cloner;

cloner clone_start(facts *known, const term *nest);

/* The same for only a part of the loop, unless that is NULL. */
cloner clone_start_within(facts *known, const term *nest, const span *part);

/* The partition's constraint of this kind, or NULL. */
const term *clone_constraint(const term *partition, word kind);

/* Statements that do a partition: all of it, or what lies from `first` up to `end` on an axis.
   `known` must say what is known of those two. */
term *clone_whole(cloner *c, const term *partition);
term *clone_slice(cloner *c, facts *known, const term *partition, int axis, term *first, term *end);

/* The call that does one row of the loop, through every partition. `row` is a variable, and
   `columns` is NULL or a list of two more, the first and the end of the part to do. */
term *clone_row(cloner *c, term *row, term *columns);

/* The call that does the rows from `first` up to `end`, which must be some of the loop's; or just
   the row `first`, if `end` is NULL. `columns` is NULL, or the first and the end of those to do. */
term *clone_rows(cloner *c, term *first, term *end, term *columns);

/* Remarks that threads share the loop along an axis. */
void clone_remark_slices(const cloner *c, remark_kind how, int axis);

/* A variable for a row of the loop. */
term *clone_new_row(const cloner *c);

/* A variable for one end of a run of `index`, called PREFIX_INDEX. */
term *clone_bound(const char *prefix, const term *index);

#endif
