/* The kernel for a %tiles: each block computes the members one after another, with a barrier after
   each, and stores its tile of the last. */
#ifndef DSLGEN_GRID_STENCILS_H
#define DSLGEN_GRID_STENCILS_H

#include "infer/facts.h"

/* `known` must say that the last member of the group has elements. */
term *stencils_launch(facts *known, const term *group);

#endif
