/* Merging reductions: float totals over the same taps that share work, such as a weighted sum and
   the sum of its weights, become the fields of one loop. Each keeps its own order. */
#ifndef DSLGEN_APC_TOTALS_H
#define DSLGEN_APC_TOTALS_H

#include "infer/facts.h"

term *totals_merge(facts *known, term *block);

/* `value`, with all its reductions over the same indices and under the same test as one loop. */
term *totals_join(term *value);

/* The same for just these reductions in `value`, and not for any that they hold. */
term *totals_join_among(term *value, const term *loops);

#endif
