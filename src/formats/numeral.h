/* Numbers as people and spreadsheets write them. */
#ifndef DSLGEN_FORMATS_NUMERAL_H
#define DSLGEN_FORMATS_NUMERAL_H

#include "infer/element.h"

enum { LONGEST_NUMERAL = 400 }; /* the largest double has 309 digits */

typedef struct {
    char plain[LONGEST_NUMERAL + 1]; /* as strtod reads it */
    bool has_fraction;               /* a decimal mark was used */
    bool has_groups;                 /* and the other mark, between thousands */
} numeral;

/* Whether the text is a number when `mark`, a point or a comma, is the decimal mark. Thousands may
   be set apart by the other, by a space or by an apostrophe. In any letter case, nan, inf,
   infinity, true and false are numbers too. */
bool numeral_read(const char *text, size_t length, char mark, numeral *n);

/* Whether the text is empty, or a sign of a missing number such as NA. */
bool numeral_is_missing(const char *text, size_t length);

/* Whether the type can hold it: exactly for an integer type, and without overflow for a float. */
bool numeral_value(const numeral *n, word type, scalar *value);

/* Adds text that reads back as the same value. */
void numeral_write(text_buffer *output, scalar value, word type, char mark);

/* Makes the 1.234 that was added at `start` into 1.2340, which cannot be read as thousands. */
void numeral_settle_mark(text_buffer *output, size_t start, char mark);

#endif
