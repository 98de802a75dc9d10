/* Tiles, for a loop that reads across the rows of an array as its inner index moves.

   The loop goes in bands of rows, and each band in small blocks. For each such read, a block of the
   array is transposed in registers into a tile on the stack, where the strips of the body find it
   contiguous. A body that only copies needs no tile: the block goes straight to its place. The last
   block on each axis overlaps the one before. */
#ifndef DSLGEN_APC_TILES_H
#define DSLGEN_APC_TILES_H

#include "apc/strips.h"

/* Whether the %collect `loop` has such a read, so that it is slow to fill one row at a time. */
bool tiles_are_wanted(engine *e, const term *loop);

/* As strips_design, for stores that read nothing that they write. It gives a sentence on what the
   loops do, or NULL if there is no such read or the instruction set cannot transpose. */
const char *tiles_design(facts *known, const term *set_name, term *over, term *stores,
                         strips *result);

#endif
