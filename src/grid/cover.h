/* Covering a tile: the statement by which the threads of a block do a loop's body for each element
   of one rectangle.

   In the loop's centre each thread does a patch, a run of neighbours in a band of rows, with no
   border tests. A block whose rectangle touches a border then does what is left, element by
   element. */
#ifndef DSLGEN_GRID_COVER_H
#define DSLGEN_GRID_COVER_H

#include "grid/box.h"
#include "grid/kernel.h"

/* A block's own tile, with a halo. It starts `behind` elements before the tile. */
typedef struct {
    int64_t behind[SIDES], size[SIDES];
    bool is_crossed; /* it is of an array whose rows lie along the tile's columns */
} region;

/* The elements that a region takes in shared memory, for each channel. A crossed one is read down
   its columns, and a spare element in each row spreads those over the banks. */
static inline int64_t cover_area(const region *r)
{
    return r->size[ROWS] * (r->size[COLUMNS] + r->is_crossed);
}

/* A stage that keeps only a region, in shared memory. */
typedef struct {
    term *tile;
    term *over; /* of its loop */
    region region;
} resident;

typedef struct {
    kernel *kernel;
    box box;
    int64_t size[SIDES];
    term *blocks[SIDES], *planes; /* where the tile in hand lies */
    const span *rows;             /* that the last stage is done for; NULL for all */
    term_table residents;         /* by the stage's variable */
} tiling;

/* Lays tiles of this size over a loop, with a block of `k` for each. If there are `rows`,
   only the tiles that hold some get one, and they lie where they would for the whole loop. */
tiling cover_start(kernel *k, box b, term *over, const int64_t size[SIDES], const span *rows);

/* How far a region reaches past its tile. */
typedef struct {
    int axis; /* of the region's own loop */
    int64_t behind, ahead;
} overhang;

/* That along an axis of the tiled loop, whose tiles have this size. */
overhang cover_overhang(box b, const int64_t size[SIDES], const region *r, int axis);

typedef struct cover_job cover_job;

struct cover_job {
    const char *name;
    term *over, *value;
    region region;
    int64_t run; /* divides the region's width, and the tile's */

    /* The arrays that take the value. If this is NULL, `finish` gives the statement to do instead.
     */
    term *target;
    term *(*finish)(const cover_job *job, facts *inside, term *value);
    const void *context;
};

/* For the packs: a body is `straight`; or has reductions that neighbours can share, `jammed`; or
   has others, `looped`. */
term *cover_kind(engine *e, const term *over, term *value);

/* How many neighbours the packs want a thread to do. `residents` are the arrays in shared memory.
 */
int64_t cover_run(engine *e, const term *loop, term *target, const term *residents);

/* `known` may add to what the kernel knows. */
term *cover_region(const tiling *t, facts *known, const cover_job *job);

#endif
