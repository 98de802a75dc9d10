/* The pass `emit-c`: the physical architecture becomes C syntax, with common subexpressions
   named, invariant ones moved out of loops, and every name made safe.

   It gives (c-file (c-block PROTOTYPES...) (c-block DEFINITION...)). */
#ifndef DSLGEN_FRAMEWORKS_EMIT_H
#define DSLGEN_FRAMEWORKS_EMIT_H

#include "frameworks/names.h"

term *emit_c(engine *e, term *program);

/* The names of the kernels' C functions, taken in `file`. */
term *emit_kernel_names(namer *file, const term *program);

#endif
