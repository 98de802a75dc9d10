/* Premises: what a routine in vectors may assume because its caller tests it once. Where the test
   fails, the scalar routine does the work. */
#ifndef DSLGEN_APC_PREMISES_H
#define DSLGEN_APC_PREMISES_H

#include "infer/facts.h"

/* The condition under which `stores`, in strips along the last axis of `over`, read arrays that
   are not empty, and have indices and offsets that fit 32-bit lanes. It holds for all but tiny and
   huge arrays, and is 1 if nothing would be gained. */
term *premises_of(facts *known, const term *over, term *stores);

/* The part of that which lets a reduction in `t` carry a position, as in argmin, in such lanes. */
term *premises_of_positions(facts *known, term *t);

#endif
