#include "infer/scalar.h"

#include <math.h>
#include <string.h>

static int64_t bits_of(double real, word type)
{
    float single = (float)real;
    int32_t narrow;
    int64_t wide;
    memcpy(&narrow, &single, sizeof narrow);
    memcpy(&wide, &real, sizeof wide);
    return type == W_F32 ? narrow : wide;
}

static double from_bits(int64_t bits, word type)
{
    uint32_t low = (uint32_t)bits;
    float single;
    double wide;
    memcpy(&single, &low, sizeof single);
    memcpy(&wide, &bits, sizeof wide);
    return type == W_F32 ? single : wide;
}

/* A double is so much wider than a float that rounding these results twice changes nothing. */
static double apply_real(word operation, double x, double y)
{
    switch (operation) {
    case W_ADD: return x + y;
    case W_SUB: return x - y;
    case W_MUL: return x * y;
    case W_FDIV: return x / y;
    case W_NEG: return -x;
    case W_ABS: return fabs(x);
    case W_MIN: return isnan(x) || x < y ? x : y;
    case W_MAX: return isnan(x) || x > y ? x : y;
    case W_SQRT: return sqrt(x);
    case W_FLOOR: return floor(x);
    case W_CEIL: return ceil(x);
    default: return trunc(x);
    }
}

static int64_t wrapped(uint64_t bits)
{
    return (int64_t)bits;
}

static int64_t floor_divide(int64_t x, int64_t y)
{
    if (y == 0 || y == -1)
        return wrapped((uint64_t)x * (uint64_t)y);
    return x / y - (x % y != 0 && (x < 0) != (y < 0));
}

static int64_t integer_root(int64_t x)
{
    uint64_t root = 0;
    for (uint64_t bit = (uint64_t)1 << 31; x > 0 && bit; bit >>= 1)
        if ((root + bit) * (root + bit) <= (uint64_t)x)
            root += bit;
    return (int64_t)root;
}

static int64_t count_ones(uint64_t bits)
{
    int64_t count = 0;
    for (; bits; bits &= bits - 1)
        count++;
    return count;
}

static int64_t apply_integer(word operation, int64_t x, int64_t y)
{
    uint64_t u = (uint64_t)x;
    uint64_t v = (uint64_t)y;
    switch (operation) {
    case W_ADD: return wrapped(u + v);
    case W_SUB: return wrapped(u - v);
    case W_MUL: return wrapped(u * v);
    case W_NEG: return wrapped(0 - u);
    case W_ABS: return x < 0 ? wrapped(0 - u) : x;
    case W_MIN: return x < y ? x : y;
    case W_MAX: return x > y ? x : y;
    case W_DIV: return floor_divide(x, y);
    case W_MOD: return y == 0 ? 0 : wrapped(u - v * (uint64_t)floor_divide(x, y));
    case W_ISQRT: return integer_root(x);
    case W_BIT_AND: return wrapped(u & v);
    case W_BIT_OR: return wrapped(u | v);
    case W_BIT_XOR: return wrapped(u ^ v);
    case W_POPCOUNT: return count_ones(u);
    case W_SHL: return wrapped(u << (v & 63));
    case W_SHR: return wrapped(x < 0 ? ~(~u >> (v & 63)) : u >> (v & 63));
    case W_AND: return x && y;
    case W_OR: return x || y;
    case W_NOT: return !x;
    default: return x;
    }
}

static int64_t low_bits(int64_t x, word type)
{
    uint64_t least = (uint64_t)element_least(type);
    return wrapped((((uint64_t)x - least) & (UINT64_MAX >> (64 - element_bits(type)))) + least);
}

scalar scalar_apply(const term *primitive, word type, const scalar *operands)
{
    bool is_real = type != W_I64;
    word operation = primitive->head;
    scalar x = operands[0];
    scalar y = primitive->count == 3 && primitive->items[1]->kind != TERM_SYMBOL ? operands[1] : x;
    switch (operation) {
    case W_IF: return x.integer ? operands[1] : operands[2];
    case W_TAGGED: return x;
    case W_CONVERT: return element_convert(x, type, primitive->items[1]->word);
    case W_WRAP: return (scalar){.integer = low_bits(x.integer, primitive->items[1]->word)};
    case W_BITS: return (scalar){.integer = bits_of(x.real, type)};
    case W_FROM_BITS: return (scalar){.real = from_bits(x.integer, primitive->items[1]->word)};
    case W_EQ: return (scalar){.integer = is_real ? x.real == y.real : x.integer == y.integer};
    case W_NE: return (scalar){.integer = is_real ? x.real != y.real : x.integer != y.integer};
    case W_LT: return (scalar){.integer = is_real ? x.real < y.real : x.integer < y.integer};
    case W_LE: return (scalar){.integer = is_real ? x.real <= y.real : x.integer <= y.integer};
    default: break;
    }
    if (!is_real)
        return (scalar){.integer = apply_integer(operation, x.integer, y.integer)};
    double result = apply_real(operation, x.real, y.real);
    return (scalar){.real = type == W_F32 ? (double)(float)result : result};
}

scalar scalar_of(const term *number)
{
    if (number->kind == TERM_INTEGER)
        return (scalar){.integer = number->integer};
    bool is_single = number->type && number->type->word == W_F32;
    return (scalar){.real = is_single ? (float)number->real : number->real};
}

term *scalar_term(scalar value, word type)
{
    return element_is_float(type) ? term_float(value.real, type) : term_integer(value.integer);
}
