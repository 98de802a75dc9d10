/* The pass `resolve-names`: a spec's statements become kernels. */
#ifndef DSLGEN_SPEC_STATEMENTS_H
#define DSLGEN_SPEC_STATEMENTS_H

#include "transform/engine.h"

/* The items of (%input VARIABLE "SHAPE" TYPE (%list EXTENT...) (%list [LOW HIGH])), and of
   %output. The check moves the last three into the variable. */
enum { DECLARED_VARIABLE = 1, DECLARED_TEXT, DECLARED_TYPE, DECLARED_SHAPE, DECLARED_RANGE };

/* From what spec_read gives to (%program KERNEL...). */
term *statements_resolve(engine *e, term *statements);

#endif
