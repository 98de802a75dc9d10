/* Scatters down split rows.

   Where the order does not matter, each rank scatters its own rows into bins of its own. Copies for
   runs become a share; other bins are joined by an all-reduce. Where it does, the bins are relayed
   from rank to rank, unless they are such copies: the ranks then take whole runs. */
#ifndef DSLGEN_CLUSTER_SHARED_BINS_H
#define DSLGEN_CLUSTER_SHARED_BINS_H

#include "cluster/sharer.h"

/* Adds what takes the place of such a scatter, and changes the statements that filled its targets;
   or does nothing and gives false. */
bool shared_bins_add(sharer *s, term *statement);

#endif
