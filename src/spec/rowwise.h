/* Row-wise work on the results of one operator, moved to before that operator.

   {row-source HEAD X...} is (KEY Y...), or false. It holds where each X is a scalar, or is made row
   by row from scalars and from calls (HEAD KEY A) that have the same KEY. Each Y is its X with A in
   place of every such call.

   Pointwise operators work row by row. For any other call, the function `row-operands` gives the
   positions of the operands whose rows make its own, or false. */
#ifndef DSLGEN_SPEC_ROWWISE_H
#define DSLGEN_SPEC_ROWWISE_H

#include "transform/engine.h"

term *rowwise_source(engine *e, term *arguments);

#endif
