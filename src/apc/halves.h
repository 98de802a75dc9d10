/* Halves in any order. Where a register is widened into two, worked on lane by lane and narrowed
   again, it does not matter which lanes went into which half. Many instruction sets have a cheaper
   way than the first and the second half: vspread-low and vspread-high, which vpack undoes. */
#ifndef DSLGEN_APC_HALVES_H
#define DSLGEN_APC_HALVES_H

#include "apc/instructions.h"

term *halves_reorder(engine *e, instruction_set *set, term *strip);

#endif
