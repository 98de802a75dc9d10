#include "infer/element.h"

#include <math.h>

bool element_is_type(word type)
{
    return type >= W_BOOL && type <= W_F64;
}

bool element_is_float(word type)
{
    return type == W_F32 || type == W_F64;
}

bool element_is_signed(word type)
{
    return type == W_I8 || type == W_I16 || type == W_I32 || type == W_I64;
}

int element_bits(word type)
{
    switch (type) {
    case W_BOOL:
    case W_U8:
    case W_I8: return 8;
    case W_U16:
    case W_I16: return 16;
    case W_U32:
    case W_I32:
    case W_F32: return 32;
    default: return 64;
    }
}

const char *element_name(word type)
{
    return term_word(type)->text;
}

int64_t element_greatest(word type)
{
    return (int64_t)(UINT64_MAX >> (64 - element_bits(type) + element_is_signed(type)));
}

int64_t element_least(word type)
{
    return element_is_signed(type) ? -element_greatest(type) - 1 : 0;
}

word element_integer(int bits, bool is_signed)
{
    switch (bits) {
    case 8: return is_signed ? W_I8 : W_U8;
    case 16: return is_signed ? W_I16 : W_U16;
    case 32: return is_signed ? W_I32 : W_U32;
    default: return W_I64;
    }
}

static int64_t rounded(double value)
{
    if (isnan(value))
        return 0;
    if (fabs(value) >= 0x1p63)
        return value < 0 ? INT64_MIN : INT64_MAX;
    return (int64_t)rint(value);
}

scalar element_convert(scalar value, word from, word to)
{
    bool from_float = element_is_float(from);
    if (to == W_F64)
        return (scalar){.real = from_float ? value.real : (double)value.integer};
    if (to == W_F32)
        return (scalar){.real = from_float ? (float)value.real : (float)value.integer};
    if (to == W_BOOL)
        return (scalar){.integer = from_float ? value.real != 0 : value.integer != 0};
    int64_t whole = from_float ? rounded(value.real) : value.integer;
    if (whole < element_least(to))
        return (scalar){.integer = element_least(to)};
    return (scalar){.integer = whole > element_greatest(to) ? element_greatest(to) : whole};
}
