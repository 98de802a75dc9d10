/* The pass `fit-skeletons`, which follows fusion. Where a skeleton allows it (see skeletal.h), an
   operand is stored as narrowly as it can be, or is read where it lies already, and the stage
   itself has only as many rows as are read. So the first ten of a sort cost no whole sort. */
#ifndef DSLGEN_APC_FITTING_H
#define DSLGEN_APC_FITTING_H

#include "infer/facts.h"

term *fitting_of_skeletons(facts *known, term *block);

/* The pass `narrow-operands` does only the first, and so keeps every stage whole for a debugger. A
   skeleton may count on it, as for a mask of bytes. */
term *fitting_of_types(facts *known, term *block);

#endif
