/* Slices of equal work, for a loop whose rows each go through their own entries, from one element
   of a vector of offsets up to the next. */
#ifndef DSLGEN_APC_BALANCE_H
#define DSLGEN_APC_BALANCE_H

#include "apc/slices.h"

/* `statement` does the rows of the slice `s`, along the first axis of a %nest. If that is such a
   loop, this is the %work that does them, and otherwise NULL. */
term *balance_work(facts *known, const term *nest, term *kind, const slicing *s, term *statement);

#endif
