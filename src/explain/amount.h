/* A number of bytes or of times, as far as it can be told before a run. */
#ifndef DSLGEN_EXPLAIN_AMOUNT_H
#define DSLGEN_EXPLAIN_AMOUNT_H

#include <stdbool.h>
#include <stdint.h>

typedef enum { AMOUNT_EXACT, AMOUNT_AT_MOST, AMOUNT_UNKNOWN } amount_certainty;

typedef struct {
    int64_t value; /* stops at INT64_MAX; of a sum that is unknown, the terms that are not */
    amount_certainty certainty;
    const char *depends_on; /* a phrase, unless it is exact */
} amount;

int64_t amount_saturated_sum(int64_t a, int64_t b);
int64_t amount_saturated_product(int64_t a, int64_t b);

amount amount_exact(int64_t value);
amount amount_unknown(const char *depends_on);
bool amount_is_none(amount a);

amount amount_sum(amount a, amount b);
amount amount_product(amount a, amount b);
amount amount_least(amount a, amount b);
amount amount_greatest(amount a, amount b);

#endif
