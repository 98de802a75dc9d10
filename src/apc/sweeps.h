/* The pass `join-sweeps`: time tiling. Where a %while sweeps stencils over pictures, and how often
   does not depend on them, each trip does several sweeps. Those are then a chain of stages like any
   other, which rings of rows make one pass over memory.

   A few known sweeps need no loop at all. If their number is not known, a sweep that is not due
   copies its states. */
#ifndef DSLGEN_APC_SWEEPS_H
#define DSLGEN_APC_SWEEPS_H

#include "infer/facts.h"

term *sweeps_join(facts *known, term *block);

#endif
