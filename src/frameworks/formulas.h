/* Formulas as C. Each becomes one inline function for scalars and one for registers. These are
   declared as supports, so a file gets just those that it mentions. */
#ifndef DSLGEN_FRAMEWORKS_FORMULAS_H
#define DSLGEN_FRAMEWORKS_FORMULAS_H

#include "apc/instructions.h"

/* (%math NAME X...) as a (%c ...) of the same operands. */
term *formulas_scalar_call(engine *e, term *call);

/* `t` with each (vmath LANE NAME V...) as a (%c ...). */
term *formulas_vector_calls(engine *e, instruction_set *set, term *t);

#endif
