/* The kernel for a %tiles: each block computes the members one after another, with a barrier after
   each, and stores its tile of the last. */
#ifndef DSLGEN_GRID_STENCILS_H
#define DSLGEN_GRID_STENCILS_H

#include "grid/cover.h"

/* `known` must say that the last member of the group has elements. `rows` is NULL, or those of it
 * to do. */
term *stencils_launch(facts *known, const term *group, const span *rows);

/* How far past such rows, on that axis, a member is then done. */
overhang stencils_overhang(engine *e, const term *group, const term *member, int axis);

#endif
