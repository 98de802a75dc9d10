/* Counting: a scatter that adds 1, and whose index has the tag `pooled`. That says that only the
   sum of the target's rows matters, so a thread may put all its counts in one of them.

   Each thread counts into a private table of 32-bit numbers, and then adds that to its first row.
   A processor does about one increment in a cycle, and fewer if they fall on the same count. So
   the table has a count for each pair of values where there are few values and many elements, and
   otherwise several copies of the counts, which neighbours take by turns. */
#ifndef DSLGEN_APC_COUNTS_H
#define DSLGEN_APC_COUNTS_H

#include "infer/facts.h"

/* Whether a %scatter is such a loop. */
bool counts_are_pooled(const term *loop);

/* The %design for such a loop, if the domain logic wants a table; otherwise NULL. */
term *counts_design(facts *known, term *target, term *loop);

#endif
