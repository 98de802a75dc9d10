/* Estimates of work, from the packs' (cost OPERATION N). */
#ifndef DSLGEN_APC_COST_H
#define DSLGEN_APC_COST_H

#include "infer/facts.h"

/* Of the outermost operation of `t` alone, scalar or vector. */
int64_t cost_of_operation(engine *e, const term *t);

/* Of evaluating `t` once, its reads aside. */
int64_t cost_of_value(engine *e, term *t);

/* Of one step along an axis of a %nest, as a float so that it cannot overflow. */
term *cost_of_step(facts *known, const term *nest, int axis);

#endif
