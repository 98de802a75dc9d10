/* Totals under known weights, written out so that they multiply little and share much. */
#ifndef DSLGEN_APC_WEIGHTS_H
#define DSLGEN_APC_WEIGHTS_H

#include "apc/window.h"

/* The window's total of `values`, of which those with a weight of 0 are ignored. It goes from the
   middle outwards, so a short run is part of a longer one, and equal weights multiply once. */
term *weights_total(const window *w, const double *weights, term *const *values, int count);

/* The rows or the columns of a table, as multiples of as few patterns as possible. */
typedef struct {
    VECTOR(double *) patterns;
    int count, length; /* of the lines, and of each */
    int *pattern_of;
    double *scales; /* 0 for a line with no taps */
} weight_patterns;

weight_patterns weights_patterns(const window *w, bool of_columns);

/* The table's entry for the lines' taps, for a loop over them. */
term *weights_at_tap(const window *w);

/* Whether every weight is the same, and not 0. */
bool weights_are_equal(const double *weights, int64_t count);

#endif
