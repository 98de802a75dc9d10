/* Values for a kernel's inputs: random, but the same on every run. */
#ifndef DSLGEN_RUN_VALUES_H
#define DSLGEN_RUN_VALUES_H

#include "eval/array.h"
#include "spec/signature.h"

/* Awkward values would swamp a sum over a window if every array held them. */
typedef enum {
    VALUES_SMALL,
    VALUES_SPREAD,   /* over the whole of an integer type; moderate fractions in a float one */
    VALUES_EXTREMES, /* the type's two ends, which are what overflows a lane that is too narrow */
    VALUES_AWKWARD,  /* ends of the other types, halves, NaN, infinities and any bits at all */
    VALUES_KIND_COUNT,
    VALUES_MODERATE_COUNT = VALUES_EXTREMES /* the kinds in which no float is near a limit */
} values_kind;

typedef struct {
    uint64_t state;
} values_source;

int64_t values_below(values_source *source, int64_t limit);

/* `promise` is the input's (LOW HIGH), or NULL. */
void values_fill(values_source *source, array *a, values_kind kind, const term *promise);

/* The nearest value that keeps the promise. */
scalar values_within(scalar value, word type, const term *promise);

/* 0, or the nearest value that keeps the promise. */
scalar values_plainest(word type, const term *promise);

/* The positions among the parameters of the sizes most worth varying, or -1: the last and the
   first size in the shape of the first array that has any. */
void values_find_sides(const signature *kernel, int *width, int *height);

#endif
