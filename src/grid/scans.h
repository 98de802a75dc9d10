/* Scans whose function may be regrouped.

   Along the last long axis a block takes a row, in stretches: each thread scans a few neighbours,
   the threads scan their totals as a tree, and a carry joins the stretches.

   Along another axis a block takes a few columns, each cut into segments. A thread totals its
   segment, and then scans it, starting from the totals of those above. */
#ifndef DSLGEN_GRID_SCANS_H
#define DSLGEN_GRID_SCANS_H

#include "apc/slices.h"
#include "infer/facts.h"

/* The condition, which the host can test, under which that is better than a thread for each line.
 */
term *scans_are_worth(facts *known, const term *loop);

/* `rows` is NULL, or those to do of some other axis. */
term *scans_launch(facts *known, term *target, term *loop, const span *rows);

#endif
