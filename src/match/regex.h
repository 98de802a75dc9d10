/* PCRE2 expressions. */
#ifndef DSLGEN_MATCH_REGEX_H
#define DSLGEN_MATCH_REGEX_H

#include "sexpr/term.h"

typedef struct regex regex;

/* The first must match the whole of a text, and the second any part. They fail at the string's
   position if it is malformed. */
const regex *regex_compile(const term *string);
const regex *regex_compile_search(const term *string);

/* The list of the groups, each a symbol or an integer; NULL if the text does not match. */
term *regex_match(const regex *expression, const char *text);

#endif
