/* Keeping C compilers silent about variables that a function turns out not to need. */
#ifndef DSLGEN_FRAMEWORKS_UNUSED_H
#define DSLGEN_FRAMEWORKS_UNUSED_H

#include "sexpr/term.h"

/* Drops unused constants, such as the stride of an array that has one row. */
term *unused_drop_constants(term *function);

/* Casts to void each variable that is only assigned, such as one of the totals of a loop whose
   partition wants only the other. Likewise those of `parameters`, a list of declarations. */
term *unused_mark_variables(const term *parameters, term *body);

#endif
