/* Scans along rows, with a block for each row. It goes along in stretches: each thread scans a few
   neighbours, the threads scan their totals as a tree, and a carry joins the stretches. */
#ifndef DSLGEN_GRID_SCANS_H
#define DSLGEN_GRID_SCANS_H

#include "infer/facts.h"

/* NULL unless the %scan runs along the last long axis, and its function may be regrouped. */
term *scans_launch(facts *known, term *target, term *loop);

#endif
