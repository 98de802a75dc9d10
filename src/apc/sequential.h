/* The plain design for the loops that write where their data says: scatters and filters.
   Each becomes one routine that runs them in order. */
#ifndef DSLGEN_APC_SEQUENTIAL_H
#define DSLGEN_APC_SEQUENTIAL_H

#include "infer/facts.h"

/* The call that fills `target`. */
term *sequential_design(facts *known, term *target, term *loop);

/* Its loops, less the first `given`, whose indices `known` says are defined. */
term *sequential_loops(facts *known, term *target, const term *loop, int given);

/* What a %scatter does for one element, under the facts inside its loops. */
term *sequential_scatter_step(facts *inside, term *target, const term *loop);

#endif
