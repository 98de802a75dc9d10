/* Value ranges: intervals that hold every value which a term, or an array's element, can take. */
#ifndef DSLGEN_INFER_RANGE_H
#define DSLGEN_INFER_RANGE_H

#include "infer/element.h"
#include "transform/engine.h"

typedef struct {
    int64_t low, high; /* of an integer */
    bool may_wrap;     /* the operation at the root may pass 64 bits */

    double real_low, real_high; /* of a float */
    bool may_be_nan;
} range;

range range_of(facts *known, term *t);
range range_of_type(word type);
range range_meet(range a, range b);
range range_hull(range a, range b);

/* Whether an integer type holds every value of an integer's range. */
bool range_fits(range r, word type);

/* Whether a float is always a number that, rounded, an integer type holds. */
bool range_rounds_into(range r, word type);

/* The narrowest integer type of at least `bits` that holds the range; signed if that will do. */
word range_narrowest(range r, int bits);

/* No loop from `first` to `end` has more trips. A run of 32 has 32, wherever it starts. */
int64_t range_most_trips(facts *known, term *first, term *end);

/* The range as a variable's `bounds`, or NULL if it says nothing. */
term *range_as_bounds(range r, word type);

#endif
