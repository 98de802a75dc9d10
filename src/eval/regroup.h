/* How doubt arises in float sums and products, and passes through the other primitives.

   A run of additions and subtractions may take its terms in any order and grouping, a run of
   multiplications its factors likewise, a factor that terms share may be taken out, a weight may
   be applied as two exact factors, and a product may go into a sum unrounded. A sum is never
   multiplied out, a type is never narrowed, and a formula's own operations are left alone. */
#ifndef DSLGEN_EVAL_REGROUP_H
#define DSLGEN_EVAL_REGROUP_H

#include "eval/interval.h"

/* Whether doubt may start at this operation, though its operands have none. */
bool regroup_starts_at(const operation *op);

/* As interval_apply, under those freedoms. */
doubt regroup_apply(const operation *op, scalar result, const doubt *x, const doubt *y);

/* A number that is `taken` in the evaluator, but might have been `other`. */
doubt regroup_either(const doubt *taken, const doubt *other, word type);

#endif
