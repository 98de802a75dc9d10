#include "eval/doubt.h"

#include <math.h>

/* A range wider than this share of its number is vague. */
static const double VAGUE_SHARE = 0.02;

doubt doubt_none(scalar number)
{
    return (doubt){.number = number, .low = number, .high = number};
}

doubt doubt_unknown(scalar number, word type)
{
    if (element_is_float(type))
        return (doubt){.number = number, .low.real = -INFINITY, .high.real = INFINITY};
    return (doubt){.number = number,
                   .low.integer = element_least(type),
                   .high.integer = element_greatest(type)};
}

bool doubt_is_none(const doubt *d)
{
    return d->low.integer == d->high.integer;
}

bool doubt_is_unknown(const doubt *d, word type)
{
    if (element_is_float(type))
        return d->low.real == -INFINITY && d->high.real == INFINITY;
    return d->low.integer <= element_least(type) && d->high.integer >= element_greatest(type);
}

bool doubt_matters(const doubt *d)
{
    return !doubt_is_none(d) || d->group.terms > 0;
}

static bool comes_before(scalar x, scalar y, word type)
{
    if (!element_is_float(type))
        return x.integer < y.integer;
    return x.real < y.real || (x.real == y.real && signbit(x.real) && !signbit(y.real));
}

bool doubt_admits(const doubt *d, scalar found, word type)
{
    if (element_is_float(type) && (isnan(found.real) || isnan(d->low.real)))
        return (isnan(found.real) && isnan(d->low.real)) || doubt_is_unknown(d, type);
    return !comes_before(found, d->low, type) && !comes_before(d->high, found, type);
}

void doubt_include(doubt *d, scalar other, word type)
{
    if (doubt_admits(d, other, type))
        return;
    if (element_is_float(type) && !(isfinite(other.real) && isfinite(d->low.real)))
        *d = doubt_unknown(d->number, type);
    else if (comes_before(other, d->low, type))
        d->low = other;
    else
        d->high = other;
}

/* Either side of a rounding says much, but either side of a test says nothing. */
bool doubt_is_vague(const doubt *d, word type)
{
    if (doubt_is_none(d))
        return false;
    if (element_is_float(type))
        return doubt_is_unknown(d, type) ||
               d->high.real - d->low.real > VAGUE_SHARE * fabs(d->number.real);
    double width = (double)d->high.integer - (double)d->low.integer;
    return (d->low.integer == 0 && d->high.integer == 1) ||
           width > 1 + VAGUE_SHARE * fabs((double)d->number.integer);
}
