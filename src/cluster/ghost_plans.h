/* The %ghosts statement for a stage, and the stage as it reads through it. See ghosts.h. */
#ifndef DSLGEN_CLUSTER_GHOST_PLANS_H
#define DSLGEN_CLUSTER_GHOST_PLANS_H

#include "cluster/inspection.h"

/* Adds the plan, unless an earlier one will do, and then the %spread. The stage must read no split
   array but `fields` at other rows than its own, and their inspector must read none. */
void ghost_plans_add(const inspected *stage, const term *fields);

#endif
