/* The ways for loops whose rows do not depend on one another, or only on those just before. */
#ifndef DSLGEN_CLUSTER_SPREAD_H
#define DSLGEN_CLUSTER_SPREAD_H

#include "apc/slices.h"
#include "cluster/reads.h"
#include "cluster/ways.h"

/* Each rank fills its own block, as a %spread. */
extern const way spread_way;

/* Every rank fills a whole array, or works out a number, from only the rows that it reads. */
extern const way spread_replicated_way;

/* For other ways that add a %spread: the variables for a piece's rows; and then, once `r` has noted
   all that those rows read, the %spread of a statement over the blocks of `target`. */
span spread_rows(int axis);
void spread_add(distributor *d, reads *r, term *target, const span *rows, term *statement);

#endif
