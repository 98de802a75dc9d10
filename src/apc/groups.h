/* The design of a %group: one loop down the rows, in which each stage does the rows that are due.
 */
#ifndef DSLGEN_APC_GROUPS_H
#define DSLGEN_APC_GROUPS_H

#include "infer/facts.h"

term *groups_design(facts *known, const term *group);

#endif
