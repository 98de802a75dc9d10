/* The pass `split-reductions`. A long reduction to few values would keep few blocks busy. So its
   first long binder is cut into runs, a stage holds the total of each run, and a short reduction
   joins those. That is done for a single number, and for the totals along an axis of a picture. */
#ifndef DSLGEN_GRID_SPLITS_H
#define DSLGEN_GRID_SPLITS_H

#include "infer/facts.h"

term *splits_of_reductions(facts *known, term *block);

#endif
