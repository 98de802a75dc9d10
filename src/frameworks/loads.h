/* Loads: estimates of a statement's work, by which a call decides whether to run tasks together.

   A load is (TIMES ROWS WORK): so many times over, a loop does so many operations, which at most
   ROWS threads can share. Each is a float, since it must not overflow. */
#ifndef DSLGEN_FRAMEWORKS_LOADS_H
#define DSLGEN_FRAMEWORKS_LOADS_H

#include "infer/facts.h"

enum { LOAD_TIMES, LOAD_ROWS, LOAD_WORK };

/* The list of them, given a statement before and after it is specialised. */
term *loads_of(facts *known, term *planned, term *statement);

/* A number of operations that their total cannot pass; or NULL. */
term *loads_at_most(facts *known, const term *loads);

/* The first (%slices ...) of a %design; or NULL. */
term *loads_slices_of(const term *statement);

#endif
