/* What this room offers to packs. packs/targets/gpu.pack says when each pass runs.

   `design-kernels` gives each loop a %design whose work is its launches. */
#ifndef DSLGEN_GRID_PASSES_H
#define DSLGEN_GRID_PASSES_H

#include "apc/slices.h"
#include "transform/engine.h"

/* The design of a statement that is no %repeat. A %tiles, a %collect, or a %scan along another axis
   may be done only for `rows`, which are otherwise NULL. */
term *grid_design(facts *known, term *statement, const span *rows);

extern const pass grid_passes[];

#endif
