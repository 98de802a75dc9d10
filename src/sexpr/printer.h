/* Terms as text, for messages and dumps. */
#ifndef DSLGEN_SEXPR_PRINTER_H
#define DSLGEN_SEXPR_PRINTER_H

#include "sexpr/term.h"

/* One line, cut short with "..." if it is very long. Variables show their names. */
const char *print_term(const term *t);

/* The whole term, indented. A large part that occurs twice is written once, as #1=(...), and
   then as #1; variables that share a name are told apart as i, i'2, i'3. */
const char *print_pretty(term *t);

/* The shortest decimal text, with a point or an exponent, that reads back as this value. */
const char *print_float(double value, bool is_single);

#endif
