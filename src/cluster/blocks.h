/* Blocks: the rows of an array that one rank of a cluster holds.

   An array is whole on every rank, or split along one axis. Rank r of P then has the rows from
   floor(r E / P) up to floor((r + 1) E / P), where E is the extent of that axis. Its pointer is
   moved back by the rows before those, so that every loop keeps its global indices.

   A variable's note `held` says which rows it has; see apc/layout.h. */
#ifndef DSLGEN_CLUSTER_BLOCKS_H
#define DSLGEN_CLUSTER_BLOCKS_H

#include "apc/layout.h"

/* The axis along which an array of this shape is split, or -1 if it is not worth splitting. Callers
   of NAME_local rely on this rule, so it is no pack's to change. For stages, see stage_axes.h. */
int blocks_axis(term *array);

bool blocks_is_split(const term *t);

/* Of an array that is not whole: the axis, and its extent. */
int blocks_held_axis(const term *array);
term *blocks_extent(term *array);

/* The split arrays that `t` mentions. */
term *blocks_split_in(term *t);

/* A new whole array with the type of `array`, and what is known of its elements. */
term *blocks_twin(const term *array, const char *name);

#endif
