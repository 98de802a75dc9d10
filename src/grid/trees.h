/* Reductions as trees. The threads of a block each total a share of the terms, and then join their
   totals in pairs, in shared memory. The tree depends on the extents alone. */
#ifndef DSLGEN_GRID_TREES_H
#define DSLGEN_GRID_TREES_H

#include "apc/slices.h"
#include "infer/facts.h"

/* Whether a %collect is better done with a block for each element than with a thread. That is so if
   it has one element; or a long reduction, and either few elements or neighbours that read far
   apart. */
bool trees_are_wanted(facts *known, const term *loop);

/* The condition, which the host can test, under which its reductions are long enough for that. It
   goes by the first element and the last. */
term *trees_are_worth(facts *known, const term *loop);

/* `rows` is NULL, or those to do. */
term *trees_launch(facts *known, term *target, const term *loop, const span *rows);

#endif
