/* The pass `cut-ragged-loops`: gives each ragged sum its order (see infer/ragged.h), and has
   threads share the hubs, which are the rows with very many entries.

   The entries of all the rows are divided into slots, of the size that (shared-piece SIZE) gives.
   One new stage finds the row at the end of each slot, and another totals the row's piece
   there, if that is a whole one. The row then takes their totals, so no bit changes. It checks that
   each is its own, so offsets that are out of order do no harm. */
#ifndef DSLGEN_APC_HUBS_H
#define DSLGEN_APC_HUBS_H

#include "infer/facts.h"

term *hubs_cut_loops(facts *known, term *block);

#endif
