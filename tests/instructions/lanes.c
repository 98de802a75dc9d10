#include "lanes.h"

#include "infer/scalar.h"
#include "sexpr/printer.h"

#include <float.h>
#include <math.h>
#include <string.h>

int size_of(word type)
{
    return element_bits(type) / 8;
}

lanes lanes_new(word type, int count)
{
    return (lanes){type, count, memory_allocate_bytes((size_t)count * (size_t)size_of(type) + 1)};
}

lanes lanes_as(word type, lanes v)
{
    return (lanes){type, v.count * size_of(v.type) / size_of(type), v.bytes};
}

lanes lanes_part(lanes v, int first, int count)
{
    return (lanes){v.type, count, v.bytes + first * size_of(v.type)};
}

static uint64_t bits_at(lanes v, int k)
{
    int size = size_of(v.type);
    uint64_t bits = 0;
    for (int i = 0; i < size; i++)
        bits |= (uint64_t)v.bytes[k * size + i] << 8 * i;
    return bits;
}

static void set_bits(lanes v, int k, uint64_t bits)
{
    int size = size_of(v.type);
    for (int i = 0; i < size; i++)
        v.bytes[k * size + i] = (uint8_t)(bits >> 8 * i);
}

typedef union {
    uint32_t bits;
    float real;
} single;

scalar lane_get(lanes v, int k)
{
    uint64_t bits = bits_at(v, k);
    if (v.type == W_F32)
        return (scalar){.real = (single){(uint32_t)bits}.real};
    uint64_t top = element_is_signed(v.type) ? (uint64_t)1 << (element_bits(v.type) - 1) : 0;
    return (scalar){.integer = (int64_t)((bits ^ top) - top)};
}

void lane_set(lanes v, int k, scalar x)
{
    set_bits(v, k, v.type == W_F32 ? (single){.real = (float)x.real}.bits : (uint64_t)x.integer);
}

void lane_copy(lanes to, int k, lanes from, int j)
{
    set_bits(to, k, bits_at(from, j));
}

const char *lanes_text(lanes v)
{
    enum { MOST_SHOWN = 64 };
    text_buffer text = {0};
    for (int k = 0; k < v.count && k < MOST_SHOWN; k++) {
        scalar x = lane_get(v, k);
        text_add(&text, k ? " " : "");
        if (element_is_float(v.type))
            text_add_format(&text, "%.*g", v.type == W_F32 ? 9 : 17, x.real);
        else
            text_add(&text, print_term(term_integer(x.integer)));
    }
    text_add(&text, v.count > MOST_SHOWN ? " ..." : "");
    return text_of(&text);
}

/* Inventing */

/* SplitMix64. */
static uint64_t any_bits(dice *d)
{
    uint64_t x = d->state += 0x9E3779B97F4A7C15;
    x = (x ^ x >> 30) * 0xBF58476D1CE4E5B9;
    x = (x ^ x >> 27) * 0x94D049BB133111EB;
    return x ^ x >> 31;
}

int64_t dice_roll(dice *d, int64_t low, int64_t high)
{
    uint64_t span = (uint64_t)high - (uint64_t)low + 1;
    return (int64_t)((uint64_t)low + (span ? any_bits(d) % span : any_bits(d)));
}

static uint64_t awkward_integer(dice *d, int bits)
{
    uint64_t x = any_bits(d);
    switch (dice_roll(d, 0, 4)) {
    case 0: return x;
    case 1: x >>= 63 - dice_roll(d, 0, bits - 1); break;
    case 2: x = ((uint64_t)1 << ((bits - 1) & 63)) + (uint64_t)dice_roll(d, -1, 1); break;
    case 3: x = (uint64_t)dice_roll(d, 0, 2); break;
    default: /* the limits of this type and of the narrower ones */
        x = (uint64_t)1 << ((8 * dice_roll(d, 1, bits / 8) - (int64_t)(x & 1)) & 63);
        x += (uint64_t)dice_roll(d, -1, 1);
    }
    return dice_roll(d, 0, 1) ? x : 0 - x;
}

static double awkward_magnitude(dice *d, bool is_single)
{
    static const double specials[] = {0,   0,       NAN,     INFINITY, 0.5,     1,
                                      1.5, FLT_MAX, FLT_MIN, DBL_MAX,  DBL_MIN, FLT_TRUE_MIN};
    static const int powers[] = {7, 8, 15, 16, 22, 23, 24, 31, 31, 31, 32, 51, 52, 53, 63};
    enum { SPECIALS = sizeof specials / sizeof *specials, POWERS = sizeof powers / sizeof *powers };
    uint64_t x = any_bits(d);
    switch (dice_roll(d, 0, 3)) {
    case 0: return specials[dice_roll(d, 0, SPECIALS - 1)];
    case 1: return ldexp(1, powers[x % POWERS]) + (double)dice_roll(d, -3, 3) / 2;
    case 2: return (double)dice_roll(d, 0, 24) / 4;
    default: return (double)(x >> dice_roll(d, is_single ? 31 : 10, 60)) / 2;
    }
}

static void invent_float(dice *d, lanes v, int k)
{
    double x = awkward_magnitude(d, v.type == W_F32);
    lane_set(v, k, (scalar){.real = dice_roll(d, 0, 1) ? x : -x});
    int64_t change = dice_roll(d, -1, 6);
    if (change <= 1)
        set_bits(v, k, change ? bits_at(v, k) + (uint64_t)change : any_bits(d));
}

static uint64_t close_to(dice *d, uint64_t x, int bits)
{
    switch (dice_roll(d, 0, 3)) {
    case 0: return x + (uint64_t)dice_roll(d, -1, 1);
    case 1: return x ^ (uint64_t)1 << dice_roll(d, 0, bits - 1);
    case 2: return x ^ any_bits(d) >> (64 - bits / 2);
    default: return x;
    }
}

void lanes_invent(dice *d, lanes v, lanes other)
{
    int bits = element_bits(v.type);
    bool has_twin = other.count == v.count && element_bits(other.type) == bits;
    for (int k = 0; k < v.count; k++)
        if (has_twin && !dice_roll(d, 0, 3))
            set_bits(v, k, close_to(d, bits_at(other, k), bits));
        else if (element_is_float(v.type))
            invent_float(d, v, k);
        else
            set_bits(v, k, awkward_integer(d, bits));
}
