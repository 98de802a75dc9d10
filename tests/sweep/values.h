/* Values for a kernel's inputs: random, but the same on every run. */
#ifndef DSLGEN_TESTS_VALUES_H
#define DSLGEN_TESTS_VALUES_H

#include "eval/array.h"

/* Awkward values would swamp a sum over a window if every array held them. */
typedef enum {
    VALUES_SMALL,
    VALUES_SPREAD,   /* over the whole of an integer type; moderate fractions in a float one */
    VALUES_EXTREMES, /* the type's two ends, which are what overflows a lane that is too narrow */
    VALUES_AWKWARD,  /* ends of the other types, halves, NaN, infinities and any bits at all */
    VALUES_KIND_COUNT
} values_kind;

typedef struct {
    uint64_t state;
} values_source;

int64_t values_below(values_source *source, int64_t limit);

/* `promise` is the input's (LOW HIGH), or NULL. */
void values_fill(values_source *source, array *a, values_kind kind, const term *promise);

#endif
