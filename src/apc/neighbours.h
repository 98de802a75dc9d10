/* The pass `arrange-ragged-loops`, for the ragged loops of each stage (see infer/ragged.h).

   One that only an arm of a choice needs has no trips in the other arm. Those over one row become
   one loop, as do those for each component of a small vector. And where a loop goes through every
   row, work that depends only on the neighbour which an entry names is stored for each neighbour,
   if (tabulated-by-neighbour READS COST) holds. */
#ifndef DSLGEN_APC_NEIGHBOURS_H
#define DSLGEN_APC_NEIGHBOURS_H

#include "infer/facts.h"

term *neighbours_arrange(facts *known, term *block);

/* `body`, which is about to become a routine, with each ragged loop as {with-prefetch LOOP} has it.
 */
term *neighbours_prefetched(engine *e, term *body);

#endif
