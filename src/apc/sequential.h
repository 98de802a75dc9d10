/* The plain design for a filter: one routine that runs it in order. */
#ifndef DSLGEN_APC_SEQUENTIAL_H
#define DSLGEN_APC_SEQUENTIAL_H

#include "infer/facts.h"

/* The call that fills `target`. */
term *sequential_design(facts *known, term *target, term *loop);

/* Its loops, less the first `given`, whose indices `known` says are defined. */
term *sequential_loops(facts *known, term *target, const term *loop, int given);

#endif
