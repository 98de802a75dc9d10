/* The element types (W_BOOL to W_F64), and one value of any of them. */
#ifndef DSLGEN_INFER_ELEMENT_H
#define DSLGEN_INFER_ELEMENT_H

#include "sexpr/term.h"

enum { HIGHEST_RANK = 6 };

/* Every extent is at most this, so that arithmetic on indices cannot wrap. */
#define LARGEST_EXTENT ((int64_t)1 << 48)

/* An f32 is held as the double of the same value. */
typedef union {
    int64_t integer;
    double real;
} scalar;

bool element_is_type(word type);
bool element_is_float(word type);
bool element_is_signed(word type);
int element_bits(word type);
const char *element_name(word type);

/* Of the integer types. A bool is a byte that may hold anything. */
int64_t element_least(word type);
int64_t element_greatest(word type);

/* The integer type of this width; 64 bits are always signed. */
word element_integer(int bits, bool is_signed);

/* The language's cast: to an integer type it rounds to even, saturates and makes NaN 0. */
scalar element_convert(scalar value, word from, word to);

#endif
