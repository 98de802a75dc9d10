/* Ceilings: bounds on an array's elements that are sizes, where a range has only numbers.

   An array of integers has the ceiling N if every element is below N. The prover knows that of each
   element that is read, so a gather through such an array needs no clamp. And if no element is
   negative, then N is positive wherever the array is not empty. */
#ifndef DSLGEN_INFER_CEILINGS_H
#define DSLGEN_INFER_CEILINGS_H

#include "infer/facts.h"

/* Those of an array's variable, or of an element that is read from one. The list may be empty. */
term *ceilings_known(const term *t);

/* Those of every array that `t` reads. */
term *ceilings_around(term *t);

/* The least few of `candidates` that are certainly above each element of `t`. */
term *ceilings_proved(facts *known, term *t, const term *candidates);

/* `known`, and that this array's ceilings are positive if it has an element. */
facts *ceilings_assume(facts *known, term *array);

#endif
