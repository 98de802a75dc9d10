/* Made-up inputs seldom pass a spec's checks. This changes them until they do, by the usual
   remedies: indices are folded into range, and numbers are made positive, sorted, or made into the
   offsets of compressed rows. */
#ifndef DSLGEN_RUN_MEND_H
#define DSLGEN_RUN_MEND_H

#include "eval/array.h"
#include "spec/signature.h"

/* Replaces inputs among `arguments`, but none that is in `given`, which may be NULL, and no field
   of a structure. Returns false if a check on the others still fails. */
bool mend_inputs(const signature *kernel, array **arguments, array *const *given);

#endif
