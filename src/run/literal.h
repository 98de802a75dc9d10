/* Values as text: 1.5 or [[1 2] [3 4]] on the command line, and results and shapes in messages. */
#ifndef DSLGEN_RUN_LITERAL_H
#define DSLGEN_RUN_LITERAL_H

#include "eval/array.h"
#include "spec/signature.h"

/* The value of an input or a size, in its declared type and rank. Fails on a number that the type
   cannot hold; a float is rounded to the nearest. */
array *literal_read(const parameter *declared, const char *text);

/* Text that reads back as the same value. */
const char *literal_of_element(const array *a, int64_t position);
const char *literal_of_array(const array *a);

/* Such as "(480 640 3)". */
const char *literal_of_shape(const array *a);

/* Whether `value` survives conversion: exactly to an integer type, without overflow to a float. */
bool literal_fits(scalar value, word from, word to);

/* Such as "u8 (whole numbers from 0 to 255)". */
const char *literal_describe_type(word type);

#endif
