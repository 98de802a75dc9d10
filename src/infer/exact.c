#include "infer/exact.h"

#include "sexpr/memory.h"

static mpz_ptr new_big(void)
{
    mpz_ptr big = memory_allocate(1, sizeof(mpz_t));
    mpz_init(big);
    return big;
}

static mpz_srcptr as_big(exact a)
{
    if (a.big)
        return a.big;
    uint64_t magnitude = a.small < 0 ? 0 - (uint64_t)a.small : (uint64_t)a.small;
    mpz_ptr big = new_big();
    mpz_import(big, 1, 1, sizeof magnitude, 0, 0, &magnitude);
    if (a.small < 0)
        mpz_neg(big, big);
    return big;
}

static exact through_gmp(void (*operation)(mpz_ptr, mpz_srcptr, mpz_srcptr), exact a, exact b)
{
    mpz_ptr big = new_big();
    operation(big, as_big(a), as_big(b));
    bool is_negative = mpz_sgn(big) < 0;
    uint64_t magnitude = 0;
    if (mpz_sizeinbase(big, 2) > 64)
        return (exact){0, big};
    mpz_export(&magnitude, NULL, 1, sizeof magnitude, 0, 0, big);
    if (magnitude > (uint64_t)INT64_MAX + is_negative)
        return (exact){0, big};
    return exact_of((int64_t)(is_negative ? 0 - magnitude : magnitude));
}

exact exact_add(exact a, exact b)
{
    int64_t sum;
    if (!a.big && !b.big && !__builtin_add_overflow(a.small, b.small, &sum))
        return exact_of(sum);
    return through_gmp(mpz_add, a, b);
}

exact exact_subtract(exact a, exact b)
{
    int64_t difference;
    if (!a.big && !b.big && !__builtin_sub_overflow(a.small, b.small, &difference))
        return exact_of(difference);
    return through_gmp(mpz_sub, a, b);
}

exact exact_multiply(exact a, exact b)
{
    int64_t product;
    if (!a.big && !b.big && !__builtin_mul_overflow(a.small, b.small, &product))
        return exact_of(product);
    return through_gmp(mpz_mul, a, b);
}

exact exact_negate(exact a)
{
    return exact_subtract(exact_of(0), a);
}

exact exact_floor_divide(exact a, exact b)
{
    if (a.big || b.big || b.small <= 0)
        return through_gmp(mpz_fdiv_q, a, b);
    return exact_of(a.small / b.small - (a.small % b.small < 0));
}

exact exact_gcd(exact a, exact b)
{
    if (a.big || b.big || a.small == INT64_MIN || b.small == INT64_MIN)
        return through_gmp(mpz_gcd, a, b);
    while (b.small) {
        int64_t remainder = a.small % b.small;
        a.small = b.small;
        b.small = remainder;
    }
    return exact_of(a.small < 0 ? -a.small : a.small);
}

int64_t exact_saturate(exact a)
{
    return !a.big ? a.small : exact_sign(a) < 0 ? INT64_MIN : INT64_MAX;
}
