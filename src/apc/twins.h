/* Twin trips: a search for the least or greatest of some totals takes two candidates in each trip.
   Their totals become one loop, which shares its loads and has twice as many sums under way. An odd
   candidate out is taken twice, so no result changes. */
#ifndef DSLGEN_APC_TWINS_H
#define DSLGEN_APC_TWINS_H

#include "infer/facts.h"

/* `t` with that done to each search whose totals depend on `index`. */
term *twins_join(facts *known, term *t, const term *index);

#endif
