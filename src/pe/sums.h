/* Regrouping weighted sums of integers, so that each weight multiplies once. */
#ifndef DSLGEN_PE_SUMS_H
#define DSLGEN_PE_SUMS_H

#include "sexpr/term.h"

/* -a - 2 b - c + d + 2 e + f becomes d + f + 2 (e - b) - a - c. Integers wrap, so the value is the
   same. Float sums, addresses, and any part that is shared or has a name are left whole. */
term *sums_regroup(term *t);

#endif
