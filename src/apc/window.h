/* Windows: sums, minima and maxima whose taps all read one expression, the sample, at different
   offsets from the element in hand. This file recognises them, however they were written. */
#ifndef DSLGEN_APC_WINDOW_H
#define DSLGEN_APC_WINDOW_H

#include "infer/facts.h"

/* The taps along one axis of a stage, at the offsets from `first` up to `end`. */
typedef struct {
    int axis;
    term *tap, *first, *end;

    /* Known weights, one for each tap, where 0 is no tap. */
    const double *weights;

    /* Or expressions in `tap`. They are NULL where every tap counts, with a weight of 1. */
    term *test, *weight;
} window_line;

typedef struct {
    word combiner; /* W_ADD, W_MIN or W_MAX */
    term *zero;    /* changes no total, and has their type */

    /* What the tap at offset 0 would read. It may be evaluated only at the taps' own places. */
    term *sample;

    int rank;             /* 1 or 2 */
    window_line lines[2]; /* in the order of their axes */

    /* Where the weights are not the product of the lines' own, one of these holds the rest. */
    const double *table; /* in row-major order */
    term *test, *weight;

    term *unit; /* the float that an integer total counts, or NULL */
} window;

/* Whether `reduction`, in the body of a loop with the binders `over`, is a window that may be
   regrouped. `loops` maps each earlier stage to its %collect. */
bool window_of(facts *known, const term_table *loops, const term *over, term *reduction,
               window *result);

/* The number of taps, or -1 if that is known only at run time. */
int64_t window_length(const window_line *line);

/* `sample` with the index of one axis moved by `offset`. */
term *window_shifted(const term *over, term *sample, int axis, term *offset);

#endif
