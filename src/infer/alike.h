/* Terms that differ only in the names of the variables that they bind. */
#ifndef DSLGEN_INFER_ALIKE_H
#define DSLGEN_INFER_ALIKE_H

#include "sexpr/table.h"

/* A term that is the same for all such terms, and for no others. It serves only to compare them.
   `keys` remembers the work from call to call. */
term *alike_key(term_table *keys, term *t);

/* The variables that the list `t` itself binds, by a %over, a %bind or a block's definitions. */
term *alike_bound_variables(const term *t);

#endif
