/* The loops that run a %filter.

   Along a long axis they go in chunks. A loop with no branch, in vectors where it can be, notes the
   places in the chunk that pass, and a second stores the values at those. Threads take blocks, if
   the filter has them. */
#ifndef DSLGEN_APC_FILTER_LOOPS_H
#define DSLGEN_APC_FILTER_LOOPS_H

#include "infer/facts.h"

term *filter_design(facts *known, term *target, term *loop);

/* The statement for one block, whose index `known` says is defined; or for a filter with no blocks,
   the statement for all of it. */
term *filter_statement(facts *known, term *target, const term *loop);

#endif
