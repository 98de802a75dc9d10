/* What the scalar primitives mean. The evaluator and the partial evaluator both ask here. */
#ifndef DSLGEN_INFER_SCALAR_H
#define DSLGEN_INFER_SCALAR_H

#include "infer/element.h"

/* The value of `primitive` for these operands; `type` (W_I64, W_F32 or W_F64) is that of its
   last operand. For %math, see formula.h. */
scalar scalar_apply(const term *primitive, word type, const scalar *operands);

scalar scalar_of(const term *number);
term *scalar_term(scalar value, word type);

#endif
