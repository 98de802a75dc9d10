/* The pass `join-filters`. A filter of the language starts as a %filter of places, and a %collect
   that reads through those. Here, in turn:

   - A filter of what another keeps becomes one filter, of both tests.
   - A long filter is cut into blocks, which stages of their own count; see filter-blocks.pack. It
     becomes (%filter OVER TEST VALUE COUNT START END), where the first binder is of the blocks, and
     a block fills the rows from START up to END.
   - If the places are read only in step, their readers become one %filter, and they are not stored.
     Its VALUE may then hold a short row as an %array, and its COUNT may be capped by a capacity. */
#ifndef DSLGEN_APC_FILTERS_H
#define DSLGEN_APC_FILTERS_H

#include "infer/facts.h"

term *filters_join(facts *known, term *block);

bool filters_has_blocks(const term *loop);

#endif
