/* Ways to do a statement on a cluster. One that no way suits is done by every rank, on whole copies
   of what it reads, which is always right. A way does better for one kind of statement. */
#ifndef DSLGEN_CLUSTER_WAYS_H
#define DSLGEN_CLUSTER_WAYS_H

#include "cluster/distributor.h"

typedef struct {
    /* Whether it could fill the statement's arrays, were they split along their `blocks_axis`. It
       is asked before any array is split, and then must keep its word. It may be NULL. */
    bool (*fills_blocks)(facts *known, term *statement);

    /* Adds the statements that do it, or adds nothing and gives false. The target may be split or
       whole, and so may each array that it reads. */
    bool (*add)(distributor *d, term *statement);
} way;

/* Neither is asked about a %repeat, or sees the %when around a statement. */
bool ways_fill_blocks(facts *known, term *statement);
void ways_add(distributor *d, term *statement);

#endif
