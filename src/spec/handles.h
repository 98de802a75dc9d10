/* The pass `split-kernels`: what is prepared, and what is checked, moves to aides; see aides.h.

   (%prepared X) is X. Each distinct one becomes a hidden output of the kernel's preparer, and a
   hidden input of the kernel, in the same order; the handle carries them from one to the other.

   The handle stands for every input that a prepared value reads, and the kernel never reads those
   again: if it needs one, that is prepared too. So the kernel sees one consistent set of values,
   whatever the caller does in between. Whatever else depends on those inputs alone and must be
   known early is then prepared as well: extents, the places that pass a filter, and checks.

   It comes after `lower-operators`, while a kernel is still one nest of terms. */
#ifndef DSLGEN_SPEC_HANDLES_H
#define DSLGEN_SPEC_HANDLES_H

#include "transform/engine.h"

term *handles_split_kernels(engine *e, term *program);

/* The inputs that the handle of a kernel stands for, if its operators have been opened but it has
   not been split. NULL if it has no handle. */
term *handles_inputs(const term *kernel);

#endif
