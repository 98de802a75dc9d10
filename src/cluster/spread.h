/* The ways for loops whose rows do not depend on one another. */
#ifndef DSLGEN_CLUSTER_SPREAD_H
#define DSLGEN_CLUSTER_SPREAD_H

#include "cluster/ways.h"

/* Each rank fills its own block, as a %spread. */
extern const way spread_way;

/* Every rank fills a whole array, or works out a number, from only the rows that it reads. */
extern const way spread_replicated_way;

#endif
