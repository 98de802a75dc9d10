/* The design of a %group: one loop down the rows, in which each stage does the rows that are due.
 */
#ifndef DSLGEN_APC_GROUPS_H
#define DSLGEN_APC_GROUPS_H

#include "apc/slices.h"
#include "infer/facts.h"

/* `part` is some rows of the last stage, or NULL for all. */
term *groups_design(facts *known, const term *group, const span *part);

#endif
