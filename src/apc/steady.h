/* The pass `store-steady-gathers`. A stage in an iteration may read, through an array of indices,
   values that no step changes, as a cell reads the flow through each of its faces. That work is
   done once, before the loop, and the steps read its results in order. */
#ifndef DSLGEN_APC_STEADY_H
#define DSLGEN_APC_STEADY_H

#include "infer/facts.h"

term *steady_store_gathers(facts *known, term *block);

#endif
