/* The pass `join-sweeps`: time tiling. Where a %while sweeps stencils over pictures, and how often
   does not depend on them, each trip does several sweeps. Those are then a chain of stages like any
   other, which rings of rows make one pass over memory.

   If the number of sweeps is not a known multiple, a sweep that is not due copies its states. */
#ifndef DSLGEN_APC_SWEEPS_H
#define DSLGEN_APC_SWEEPS_H

#include "infer/facts.h"

term *sweeps_join(facts *known, term *block);

#endif
