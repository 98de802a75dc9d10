/* Times that were measured, and what may be concluded from them. */
#ifndef DSLGEN_RUN_TIMING_H
#define DSLGEN_RUN_TIMING_H

#include "sexpr/memory.h"

#include <stdbool.h>

/* Each is the seconds that one call took. */
typedef VECTOR(double) timing_samples;

/* The sample that this share of them do not exceed: 0.5 gives the median. There must be one. */
double timing_quantile(const timing_samples *samples, double share);

/* In these two, each side has a sample for each of the same rounds. */

/* The median of the first's time over the second's, which a slow spell hardly moves. */
double timing_ratio(const timing_samples *challenger, const timing_samples *holder);

/* Whether the first gains 3% or more, and wins all but one round in eight. */
bool timing_clearly_beats(const timing_samples *challenger, const timing_samples *holder);

/* Three figures and a unit, such as "1.25 ms". */
const char *timing_text(double seconds);

#endif
