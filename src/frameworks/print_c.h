/* The C printer: syntax terms to text, with only the parentheses that C or its compilers' warnings
   ask for, and long lines broken at their outermost operators and commas. */
#ifndef DSLGEN_FRAMEWORKS_PRINT_C_H
#define DSLGEN_FRAMEWORKS_PRINT_C_H

#include "sexpr/term.h"

/* A statement, a (c-block ...) of them, or a function. Every line ends with a newline. */
const char *print_c(const term *statement);

/* The items of a block, with a blank line between each two. */
const char *print_c_spaced(const term *block);

/* The width of an expression on one line. */
int print_c_width(const term *expression);

#endif
