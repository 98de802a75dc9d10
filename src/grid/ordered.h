/* Loops whose order matters. Threads lie along the axes that carry nothing, and each goes along the
   others in order. Where two long axes carry values, the threads go as a wavefront. */
#ifndef DSLGEN_GRID_ORDERED_H
#define DSLGEN_GRID_ORDERED_H

#include "apc/slices.h"
#include "infer/facts.h"

/* For a %scan or a %recur that has elements. `rows` is NULL, or those to do of an axis that
   carries nothing. */
term *ordered_recurrence(facts *known, term *target, const term *loop, const span *rows);

/* For a %scatter, with a thread for each row of its target; or for a %filter, with one for each
   block. */
term *ordered_writes(facts *known, term *target, term *loop);

#endif
