/* The pass `merge-sibling-loops`: loops that go through the same rows, and read some array in
   common, go abreast as one. It comes before `fuse-producers`, which then finds one reader where
   there were several.

   The loops are scatters, and the partial results of reductions to one number. Neither may need
   the other's result; whatever else needs the earlier one moves down with it. Each result is
   combined in the same order as before. */
#ifndef DSLGEN_APC_ABREAST_H
#define DSLGEN_APC_ABREAST_H

#include "infer/facts.h"

term *abreast_merge(facts *known, term *block);

#endif
