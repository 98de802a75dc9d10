/* Reductions down split rows.

   Where the terms commute, each rank totals its own, and an all-reduce joins the totals. A stage
   of partial results then becomes a share, and only the total of that is joined. Otherwise the
   running total is relayed from rank to rank, which keeps the order and so the bits. */
#ifndef DSLGEN_CLUSTER_SHARED_TOTALS_H
#define DSLGEN_CLUSTER_SHARED_TOTALS_H

#include "cluster/sharer.h"

/* Adds what takes the place of a statement with such reductions, or adds nothing and gives false.
 */
bool shared_totals_add(sharer *s, term *statement);

#endif
