/* Reads across the split axis. A stage that reads an array transposed needs, for its block, a few
   columns of every row. It reads them from a copy that is split along those columns:

       (%collective COPY recut ARRAY)

   Each element then goes to one other rank at most, where a gather would send it to all. */
#ifndef DSLGEN_CLUSTER_RECUTS_H
#define DSLGEN_CLUSTER_RECUTS_H

#include "cluster/ways.h"

/* Adds the copies, and leaves the statement that reads them to the other ways. */
extern const way recuts_way;

#endif
