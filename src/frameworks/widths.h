/* Indices on a machine with 32-bit pointers. The language computes in 64 bits, and generated code
   keeps sizes and indices in ptrdiff_t. There a kernel admits no extent above 2^26, and whatever
   might still pass 32 bits is computed in int64_t. With 64-bit pointers that changes nothing. */
#ifndef DSLGEN_FRAMEWORKS_WIDTHS_H
#define DSLGEN_FRAMEWORKS_WIDTHS_H

#include "infer/facts.h"

/* What is known of the indices that one function binds. */
typedef struct {
    bool is_wide; /* the packs say (wide-indices): the file is only for 64-bit machines */
    term_table magnitudes, widened;
} widths;

widths *widths_new(engine *e);

/* Whether the integer `t` is sure to fit a ptrdiff_t. */
bool widths_fit(const widths *w, facts *known, term *t);

/* Notes that an index lies between the least and the greatest of `limits`. Gives the variable to
   declare for it: itself, or an int64_t of the same name. */
term *widths_bind(widths *w, facts *known, term *index, const term *limits);

/* The variable that was declared for `t`, or else `t`. */
term *widths_variable(const widths *w, term *t);

#endif
