/* Long scans on a cluster. Each keeps the blocks of its meaning (see apc/carry.h), wherever the
   ranks' rows begin, so no result depends on the number of ranks. */
#ifndef DSLGEN_CLUSTER_SCANS_H
#define DSLGEN_CLUSTER_SCANS_H

#include "cluster/ways.h"

/* The pass `total-blocks`. The blocks' totals, and the scan of those, become stages of their own,
   and the %carry is left to scan each block after its offset. */
term *scans_total_blocks(facts *known, term *block);

/* Spreads such a %carry. A rank reads the whole of each block that it has a part of. */
extern const way scans_blocks_way;

/* A %nest that is a running total by an exact operator, as the packs' function `running-total`
   tells. Each rank stores its own terms, and (%collective TARGET running-total OPERATOR) scans
   them. Other scans are relays. */
extern const way scans_exact_way;

#endif
