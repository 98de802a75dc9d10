/* Made-up values for fields, decimals, dates and text. Noise would pass no filter and join nothing,
   so these lie around the constants that the spec writes beside a column's name, and keys repeat.
 */
#ifndef DSLGEN_RUN_LIKELY_H
#define DSLGEN_RUN_LIKELY_H

#include "run/values.h"

/* Whether it is such a parameter. */
bool likely_suits(const parameter *p);

/* `keys` is how many distinct values a wide integer has. They keep any promise. */
void likely_fill(values_source *source, array *a, const parameter *p, int64_t keys);

/* As values_fill, for any parameter. Decimals, dates and text are always ones that can be written.
 */
void likely_fill_for_check(values_source *source, array *a, const parameter *p, values_kind kind);

#endif
