/* The pass `arrange-stages`: gives every statement the form that the design works on.

   Afterwards each array is defined by a loop, and arrays are read only by %get. A %scatter works
   in place, on an array that the statement before it fills. A %while is its states' definitions
   and (%repeat TEST (%do STATEMENT... (%advance (STATE NEXT)...))). */
#ifndef DSLGEN_APC_STAGES_H
#define DSLGEN_APC_STAGES_H

#include "infer/facts.h"

term *stages_arrange(facts *known, term *block);

#endif
