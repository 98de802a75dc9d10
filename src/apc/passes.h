/* What this room offers to packs. packs/core/phases.pack says when each pass runs. */
#ifndef DSLGEN_APC_PASSES_H
#define DSLGEN_APC_PASSES_H

#include "transform/engine.h"

extern const pass apc_passes[];
extern const helper apc_helpers[];

#endif
