/* What else a number might have been, had float sums and products been regrouped and fused as the
   language allows. In this file `type` is the element type of the number. */
#ifndef DSLGEN_EVAL_DOUBT_H
#define DSLGEN_EVAL_DOUBT_H

#include "infer/element.h"

/* A float sum of products, or a product, that the next operation may extend. Nothing here depends
   on the order of its operations. The counts are floats because each stage may multiply them. */
typedef struct {
    double terms, factors; /* factors are those of the longest term; both are 0 in no group */
    double magnitude;      /* its value, were every operand positive and at its largest */
    double peak;           /* the same with no operand below 1, so no part of it is larger */
    double inherited;      /* how far the doubts of its operands could move its exact value */
    double unit;           /* a power of two that divides every term */
    bool is_sum, has_no_negative_term;
} doubt_group;

/* Every right result lies from `low` to `high`, where -0 comes before 0. The ends of a float are
   finite unless they are the same, or are both infinities: then it is unknown, and may be NaN. */
typedef struct {
    scalar number; /* the evaluator's own */
    scalar low, high;
    doubt_group group;
} doubt;

doubt doubt_none(scalar number);
doubt doubt_unknown(scalar number, word type);

/* Whether there is only one right result. */
bool doubt_is_none(const doubt *d);
bool doubt_is_unknown(const doubt *d, word type);

/* Whether it says more than doubt_none of its number. */
bool doubt_matters(const doubt *d);

/* Makes `other` a right result too. */
void doubt_include(doubt *d, scalar other, word type);

/* Whether `found` is a right result. One NaN is as good as another. */
bool doubt_admits(const doubt *d, scalar found, word type);

/* Whether it admits so much that to agree with it says little. */
bool doubt_is_vague(const doubt *d, word type);

#endif
