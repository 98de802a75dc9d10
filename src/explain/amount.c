#include "explain/amount.h"

#include <math.h>
#include <stddef.h>

int64_t amount_saturated_sum(int64_t a, int64_t b)
{
    if (b > 0 ? a > INT64_MAX - b : a < INT64_MIN - b)
        return b > 0 ? INT64_MAX : INT64_MIN;
    return a + b;
}

int64_t amount_saturated_product(int64_t a, int64_t b)
{
    double rough = (double)a * (double)b;
    if (fabs(rough) >= 0x1.fffffp62)
        return rough > 0 ? INT64_MAX : INT64_MIN;
    return a * b;
}

amount amount_exact(int64_t value)
{
    return (amount){value, AMOUNT_EXACT, NULL};
}

amount amount_unknown(const char *depends_on)
{
    return (amount){0, AMOUNT_UNKNOWN, depends_on};
}

bool amount_is_none(amount a)
{
    return a.value == 0 && a.certainty != AMOUNT_UNKNOWN;
}

/* `value`, as certain as the less certain of the two. */
static amount joined(int64_t value, amount a, amount b)
{
    amount result = b.certainty > a.certainty ? b : a;
    result.value = value;
    return result;
}

amount amount_sum(amount a, amount b)
{
    return joined(amount_saturated_sum(a.value, b.value), a, b);
}

amount amount_product(amount a, amount b)
{
    if (amount_is_none(a) || amount_is_none(b))
        return amount_exact(0);
    return joined(amount_saturated_product(a.value, b.value), a, b);
}

amount amount_least(amount a, amount b)
{
    if (amount_is_none(a) || amount_is_none(b))
        return amount_exact(0);
    if ((a.certainty == AMOUNT_UNKNOWN) == (b.certainty == AMOUNT_UNKNOWN))
        return joined(a.value < b.value ? a.value : b.value, a, b);
    amount bound = joined(a.certainty == AMOUNT_UNKNOWN ? b.value : a.value, a, b);
    bound.certainty = AMOUNT_AT_MOST;
    return bound;
}

amount amount_greatest(amount a, amount b)
{
    return joined(a.value > b.value ? a.value : b.value, a, b);
}
