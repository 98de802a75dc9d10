/* The comments on partitions' routines. */
#ifndef DSLGEN_APC_DESCRIBE_H
#define DSLGEN_APC_DESCRIBE_H

#include "infer/facts.h"

/* "b: the left edge, where 1 <= i < m - 1 and j == 0." `part` is the partition's (%over ...), and
   `whole` the loop's. */
const char *describe_partition(facts *known, const char *stage, const char *name, const term *whole,
                               const term *part);

/* What the comment on a vector routine adds to that. */
const char *describe_strips(int width, int rows);

#endif
