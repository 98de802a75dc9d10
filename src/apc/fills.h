/* Filling a small box of an array, as a step of some larger design. Such a loop has no partitions
   or slices, and its strips are narrow so that short rows get them too. */
#ifndef DSLGEN_APC_FILLS_H
#define DSLGEN_APC_FILLS_H

#include "infer/facts.h"

/* The statement that stores `value` at `places` of `target` for each index of `over`, whose binders
   start at 0. It calls a routine for the best instruction set that suits, or else a scalar one. */
term *fills_call(facts *known, const char *name, const char *comment, term *over, term *target,
                 const term *places, term *value);

#endif
