/* The design of a contraction, after Goto and van de Geijn.

   Threads share the result in bands of rows, each one block of columns wide. A thread keeps the
   totals of a block in its own memory. For each run of the reduction it packs the operands into
   small panels, and adds their terms to the totals in tiles of registers. The rest of the body then
   turns the totals into the result. So every total takes its terms in the order written, wherever
   the slices fall, and the operands may be any expressions of arrays with any strides. */
#ifndef DSLGEN_APC_CONTRACTION_BLOCKS_H
#define DSLGEN_APC_CONTRACTION_BLOCKS_H

#include "apc/slices.h"
#include "infer/facts.h"

/* The %design for a loop that contraction_mark has marked. */
term *contraction_design(facts *known, term *target, const term *loop, const span *part);

#endif
