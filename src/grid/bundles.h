/* Bundles: neighbouring elements that a thread loads or stores with one instruction.

   (%bundle POINTER LANES IS-ALIGNED) is such a load, and stands where a %load has its pointer. It
   needs an aligned address, which depends on the caller's arrays. So a routine takes IS-ALIGNED as
   a parameter, and is called with a constant, for the compiler to make both versions. */
#ifndef DSLGEN_GRID_BUNDLES_H
#define DSLGEN_GRID_BUNDLES_H

#include "infer/facts.h"

typedef struct {
    term *is_aligned;
    term_vector arrays; /* (ARRAY LANES) for each that must be */
} bundler;

bundler bundles_start(void);

/* `statements` with bundles in the place of the accesses to global memory that allow them. They
   must read nothing that they write. No element is touched outside the span that was before. */
term *bundles_form(bundler *b, facts *known, term *statements);

/* The statement that makes `call`, and tells it whether the arrays are aligned. */
term *bundles_dispatch(const bundler *b, engine *e, term *call);

#endif
