/* Linear forms: an integer expression as a constant plus weighted atoms. An operation is taken
   apart only where its range shows that it cannot wrap; anything else is an atom. */
#ifndef DSLGEN_INFER_LINEAR_H
#define DSLGEN_INFER_LINEAR_H

#include "infer/exact.h"
#include "transform/engine.h"

/* The atoms are in order of first appearance, and no weight is 0. All zeros is 0. */
typedef struct {
    int count;
    term **atoms;
    exact *weights;
    exact constant;
} linear;

linear linear_of(facts *known, term *t);
linear linear_atom(term *atom);

/* a + scale b */
linear linear_add(linear a, exact scale, linear b);

/* b - a - gap, which is >= 0 exactly when a + gap <= b. */
linear linear_gap(facts *known, term *a, term *b, int gap);

exact linear_weight(const linear *form, const term *atom);

/* The least value that the ranges of its atoms allow. */
exact linear_least(facts *known, const linear *form);

/* The form as a person would write it: n - i - 1. NULL if a number in it passes 64 bits. */
term *linear_term(const linear *form);

#endif
