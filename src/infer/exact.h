/* Exact integers: a machine word while the value fits one, and GMP beyond. */
#ifndef DSLGEN_INFER_EXACT_H
#define DSLGEN_INFER_EXACT_H

#include <gmp.h>
#include <stdbool.h>
#include <stdint.h>

/* `big` is NULL exactly when the value fits `small`. All zeros is 0. */
typedef struct {
    int64_t small;
    mpz_srcptr big;
} exact;

static inline exact exact_of(int64_t value)
{
    return (exact){value, NULL};
}

exact exact_add(exact a, exact b);
exact exact_subtract(exact a, exact b);
exact exact_multiply(exact a, exact b);
exact exact_negate(exact a);
exact exact_floor_divide(exact a, exact b);
exact exact_gcd(exact a, exact b);

/* These two give -1, 0 or 1. */
static inline int exact_sign(exact a)
{
    return a.big ? mpz_sgn(a.big) : (a.small > 0) - (a.small < 0);
}

static inline int exact_compare(exact a, exact b)
{
    if (!a.big && !b.big)
        return (a.small > b.small) - (a.small < b.small);
    return exact_sign(exact_subtract(a, b));
}

/* The nearest value that fits 64 bits. */
int64_t exact_saturate(exact a);

#endif
