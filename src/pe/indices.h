/* One way of writing arithmetic on indices and sizes, so that equal expressions are one term. */
#ifndef DSLGEN_PE_INDICES_H
#define DSLGEN_PE_INDICES_H

#include "infer/facts.h"

/* A sum or comparison of indices, with like terms collected; NULL for any other term. Sums of
   data keep their shape, since their parts may be shared. */
term *indices_tidy(facts *known, term *t);

/* A quotient or remainder of indices, with the multiples of its constant divisor taken out; or
 * NULL. */
term *indices_divide(facts *known, term *t);

#endif
