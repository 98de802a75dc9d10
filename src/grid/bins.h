/* Scatters by atomic operations. Each block takes a tile of the elements. If the bins fit, it fills
   a private copy of them in shared memory, and then adds that to the target. */
#ifndef DSLGEN_GRID_BINS_H
#define DSLGEN_GRID_BINS_H

#include "infer/facts.h"

/* NULL unless the packs have an atomic form of its function, and its binders make a box. */
term *bins_launch(facts *known, term *target, term *loop);

#endif
