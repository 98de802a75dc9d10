/* Wavefronts, for a recurrence that carries values along two long axes.

   The element (i, j) is due at the time j + lag i, which is later than all that it reads. A block
   takes a band of rows, with a thread for each, and waits at a barrier after each tick. A launch
   does one stretch of time in each band, and each band is a stretch behind the one above. */
#ifndef DSLGEN_GRID_WAVES_H
#define DSLGEN_GRID_WAVES_H

#include "apc/footprint.h"

/* The launches for a %collect that has these `reads` of its own target, and carries nothing along
   the binders `free`. NULL if it is no such recurrence. */
term *waves_launch(facts *known, term *target, const term *loop, const footprint *reads,
                   const term *free);

#endif
