/* The passes that design for a cluster, and the helpers for its packs.

   `distribute` makes the synthetic partition into blocks: it chooses which arrays are split, and
   gives each statement a way; see homes.h and ways.h. statements.h has the forms that come of it.

   `specialise-blocks` is `specialise` for those. A %spread or a %collective becomes
   (%design TARGET GUARD (%work shared FORM)), so that what it fills gets memory as any stage does.
 */
#ifndef DSLGEN_CLUSTER_PASSES_H
#define DSLGEN_CLUSTER_PASSES_H

#include "transform/engine.h"

extern const pass cluster_passes[];

#endif
