/* Decimals, dates and text as people write them, to and from the integers that store them. Nothing
   here passes through a float. */
#ifndef DSLGEN_RUN_NOTATION_H
#define DSLGEN_RUN_NOTATION_H

#include "eval/array.h"
#include "spec/signature.h"

/* The readers give NULL, or what is wrong, to follow the text in a message: "is not a date". */

/* `plain` is such as -12.50 or 1.2e3. Zeros past the last place do no harm; nothing is rounded. */
const char *notation_read_decimal(const parameter *declared, const char *plain, int64_t *units);

/* How to read 01/02/2003. */
typedef enum { DATES_UNTOLD, DATES_DAY_FIRST, DATES_MONTH_FIRST } date_order;

/* 1995-03-15, 1995/3/15 or 15.03.1995, perhaps with a time of midnight. */
const char *notation_read_date(const char *text, size_t length, date_order order, int64_t *days);

/* Whether it is such as 01/02/2003, which needs an order. */
bool notation_has_open_order(const char *text, size_t length);

/* `place` has room for notation_text_length bytes, which are zeros. */
const char *notation_read_text(const parameter *declared, const char *text, size_t length,
                               char *place);

int64_t notation_text_length(const parameter *declared);

/* The rank, less the axis along a text. */
int notation_rank(const parameter *declared);

/* Such as "(decimal 15 2)" or "i32". */
const char *notation_type_name(const parameter *declared);

/* A decimal with more digits than it is declared with stands for an overflow, a division by zero or
   the extreme of nothing, and is written as inf or -inf. */
bool notation_is_beyond(const parameter *declared, int64_t units);

/* Or a plain integer. */
void notation_add_decimal(text_buffer *output, const parameter *declared, int64_t units, char mark);
void notation_add_date(text_buffer *output, int64_t days);

/* The greatest that a decimal may store. */
int64_t notation_most_units(const parameter *declared);

/* As literal_read and literal_of_array, in the parameter's notation: 12.50, BUILDING,
   [1995-03-15 1996-01-01] or ['NEW YORK' PARIS]. */
array *notation_read_literal(const parameter *declared, const char *text);
const char *notation_literal(const parameter *declared, const array *a);

#endif
