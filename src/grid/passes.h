/* What this room offers to packs. packs/targets/gpu.pack says when each pass runs.

   `design-kernels` gives each loop a %design whose work is its launches. */
#ifndef DSLGEN_GRID_PASSES_H
#define DSLGEN_GRID_PASSES_H

#include "transform/engine.h"

extern const pass grid_passes[];

#endif
