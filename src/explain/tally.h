/* Adding up what the ranks of a cluster send. The work grows with the ranks, and not with their
   square.

   A load says what each sends. It is one of these, in numbers and the tally's three variables:

       (sends BYTES)
       (window ROWS EXTENT LOW HIGH PERIODIC ROW-BYTES)

   In the first, BYTES is a formula in `rank`; docs/packs.md lists what it may hold. In the second,
   a rank that has the rows from `first` up to `end` of a stage with ROWS gets those from LOW up to
   HIGH of an array with EXTENT, from the ranks that hold them. */
#ifndef DSLGEN_EXPLAIN_TALLY_H
#define DSLGEN_EXPLAIN_TALLY_H

#include "explain/amount.h"
#include "transform/engine.h"

typedef struct {
    engine *engine;
    int ranks;
    term *rank, *first, *end;
    int64_t *shares;  /* what each rank sends of the latest load; NULL if there are too many */
    int64_t *covered; /* the changes from rank to rank in how many windows hold its whole block */
} tally;

typedef struct {
    amount all, busiest;
    int64_t buffers; /* about the most bytes that a rank needs to hold a window's edges */
} tallied;

tally tally_new(engine *e, int ranks, term *rank, term *first, term *end);

/* Room for a number for each rank, or NULL if there are too many ranks. */
int64_t *tally_new_shares(const tally *t);

/* The greatest of those, which is as certain as their sum `all`. */
amount tally_busiest(const tally *t, const int64_t *shares, amount all);

/* `formula` with the primitives on numbers worked out, and with sizes for %bytes-of and %row-bytes.
   `value_of` gives each variable's formula, or the variable itself. */
term *tally_folded(engine *e, term *formula, term *(*value_of)(void *, term *), void *context);

tallied tally_load(tally *t, const term *load);

#endif
