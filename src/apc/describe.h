/* The comments on partitions' routines. */
#ifndef DSLGEN_APC_DESCRIBE_H
#define DSLGEN_APC_DESCRIBE_H

#include "apc/rows.h"

/* "b: the left edge, where 1 <= i < m - 1 and j == 0." `part` is the partition's (%over ...), and
   `whole` the loop's. */
const char *describe_partition(facts *known, const char *stage, const char *name, const term *whole,
                               const term *part);

/* The conditions alone; "" if the part is the whole. */
const char *describe_conditions(facts *known, const term *whole, const term *part);

/* What the comment on a vector routine adds to that. */
const char *describe_strips(int width, rows_plan rows);

#endif
