/* The way of ranks that each drive a GPU: a loop's kernel is launched for a range of its rows. That
   suits a %tiles, a %collect, and a %scan along another axis than the one that is split. */
#ifndef DSLGEN_CLUSTER_LAUNCHES_H
#define DSLGEN_CLUSTER_LAUNCHES_H

#include "apc/slices.h"
#include "cluster/ways.h"

bool launches_are_wanted(facts *known);

extern const way launches_way;

/* The design of a statement that is no %repeat, for these rows or for all. */
term *launches_design(facts *known, term *statement, const span *rows);

#endif
