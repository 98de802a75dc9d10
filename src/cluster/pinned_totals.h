/* The pass `pin-totals`, before `fuse-producers`. The ranks join a total down split rows only where
   it is outermost in its stage. So such a stage is not inlined into a reduction or a look-up, which
   would then need all of its operand. */
#ifndef DSLGEN_CLUSTER_PINNED_TOTALS_H
#define DSLGEN_CLUSTER_PINNED_TOTALS_H

#include "infer/facts.h"

/* Sets the note `pinned` of those stages, and gives the block as it was. */
term *pinned_totals_pin(facts *known, term *block);

#endif
