/* The range of one primitive's results, when each operand may be anywhere in its own. */
#ifndef DSLGEN_EVAL_INTERVAL_H
#define DSLGEN_EVAL_INTERVAL_H

#include "eval/doubt.h"
#include "infer/formula.h"

typedef struct {
    const term *primitive; /* any but %if */
    word operand_type, result_type;
    formula *formula; /* of a %math */
    bool is_monotone; /* the packs say so of that formula */
} operation;

/* `result` is the evaluator's own. `x` and `y` are one pointer if there is one operand, or if the
   two are the same term. The answer is in no group. */
doubt interval_apply(const operation *op, scalar result, const doubt *x, const doubt *y);

#endif
