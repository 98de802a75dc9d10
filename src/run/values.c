#include "run/values.h"

#include "infer/scalar.h"

#include <float.h>
#include <math.h>
#include <string.h>

/* A linear congruential generator, of which only the high half of each step is good. */
static uint64_t next_half(values_source *source)
{
    source->state = source->state * 6364136223846793005U + 1442695040888963407U;
    return source->state >> 32;
}

static uint64_t next_bits(values_source *source)
{
    uint64_t high = next_half(source);
    return high << 32 | next_half(source);
}

int64_t values_below(values_source *source, int64_t limit)
{
    return (int64_t)(next_bits(source) % (uint64_t)limit);
}

/* Within 2 of a power of two, or of its negative, with the low bits kept by the store. */
static int64_t near_a_power(values_source *source, int bits)
{
    uint64_t power = (uint64_t)1 << values_below(source, bits);
    uint64_t near = power + (uint64_t)values_below(source, 5) - 2;
    return (int64_t)(values_below(source, 2) ? near : 0 - near);
}

static int64_t any_integer(values_source *source, word type, values_kind kind)
{
    if (type == W_BOOL)
        return values_below(source, 2) * (kind == VALUES_AWKWARD ? values_below(source, 256) : 1);
    switch (kind) {
    case VALUES_SMALL: return values_below(source, 10) - (element_is_signed(type) ? 3 : 0);
    case VALUES_SPREAD: return (int64_t)next_bits(source);
    case VALUES_EXTREMES:
        return values_below(source, 2) ? element_least(type) : element_greatest(type);
    default: return near_a_power(source, element_bits(type));
    }
}

static double any_float_bits(values_source *source, word type)
{
    uint64_t bits = next_bits(source);
    float single;
    double value;
    memcpy(&single, &bits, sizeof single);
    memcpy(&value, &bits, sizeof value);
    return type == W_F32 ? single : value;
}

static double awkward_float(values_source *source, word type)
{
    static const double sizes[] = {0,        0.5,     0.49999997, 1.5,          2.5,         NAN,
                                   INFINITY, FLT_MAX, FLT_MIN,    FLT_TRUE_MIN, DBL_TRUE_MIN};
    double sign = values_below(source, 2) ? 1 : -1;
    switch (values_below(source, 3)) {
    case 0: return sign * sizes[values_below(source, sizeof sizes / sizeof *sizes)];
    case 1: return (double)near_a_power(source, 64) + 0.5 * (double)values_below(source, 2);
    default: return any_float_bits(source, type);
    }
}

static double any_float(values_source *source, word type, values_kind kind)
{
    switch (kind) {
    case VALUES_SMALL: return (double)(values_below(source, 20) - 6) / 2;
    case VALUES_SPREAD: return (double)(values_below(source, 6000000) - 3000000) / 9973;
    case VALUES_EXTREMES:
        return (values_below(source, 2) ? 1 : -1) * (type == W_F32 ? FLT_MAX : DBL_MAX);
    default: return awkward_float(source, type);
    }
}

scalar values_within(scalar value, word type, const term *promise)
{
    if (!promise)
        return value;
    scalar low = scalar_of(promise->items[0]), high = scalar_of(promise->items[1]);
    if (element_is_float(type))
        return (scalar){.real = fmin(fmax(value.real, low.real), high.real)};
    return value.integer < low.integer ? low : value.integer > high.integer ? high : value;
}

void values_fill(values_source *source, array *a, values_kind kind, const term *promise)
{
    for (int64_t at = 0; at < a->count; at++) {
        array_set(a, at,
                  element_is_float(a->type)
                      ? (scalar){.real = any_float(source, a->type, kind)}
                      : (scalar){.integer = any_integer(source, a->type, kind)});
        if (promise)
            array_set(a, at, values_within(array_get(a, at), a->type, promise));
    }
}

scalar values_plainest(word type, const term *promise)
{
    return values_within((scalar){0}, type, promise);
}

void values_find_sides(const signature *kernel, int *width, int *height)
{
    const parameter *parameters = kernel->parameters.items;
    *width = *height = -1;
    for (int i = 0; i < kernel->parameters.count && *width < 0; i++) {
        for (int axis = 0; axis < parameters[i].rank; axis++) {
            FOR_ITEMS (need, signature_needs(kernel, parameters[i].extents[axis])) {
                if (parameters[need->integer].role != PARAMETER_SIZE)
                    continue;
                *width = (int)need->integer;
                *height = *height < 0 ? *width : *height;
            }
        }
    }
}
