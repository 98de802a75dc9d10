/* Which arrays of a kernel are split, and which are whole on every rank.

   A caller's arrays are split by the rule of blocks.h alone. A stage is split if some way can fill
   its blocks, and those of the arrays that are filled with it or change places with it. What a
   handle holds is whole, and so are the stages that make it. */
#ifndef DSLGEN_CLUSTER_HOMES_H
#define DSLGEN_CLUSTER_HOMES_H

#include "infer/facts.h"

/* Sets the note `held` of each split array, and gives the kernel's body. Where an output cannot be
   filled in blocks, a whole twin now takes its place, and `*keeps` lists the statements that copy
   each rank's rows from those twins. */
term *homes_choose(facts *known, const term *kernel, term **keeps);

/* Whether a handle holds it. */
bool homes_is_prepared(const term *variable);

#endif
