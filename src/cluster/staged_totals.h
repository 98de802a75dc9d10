/* Totals that cannot be cut at the ends of the ranks' blocks: one that keeps the order of its own
   blocks of rows, or whose terms read neighbouring rows. Each run of its outermost loop gets a row
   in an ordinary stage, which has halos like any other. The total of that stage can be cut. */
#ifndef DSLGEN_CLUSTER_STAGED_TOTALS_H
#define DSLGEN_CLUSTER_STAGED_TOTALS_H

#include "cluster/folds.h"

/* Adds that stage for a fold in the loops `over` of `model`, and gives its total. Or adds nothing,
   and gives NULL, if the runs are too few to be worth it, or too many to be stored. */
term *staged_totals_add(sharer *s, const fold *f, const term *model, const term *over);

#endif
