/* Vectors for a loop whose elements each work along a row of their own, as in a matrix times a
   vector or a point's distances. Each lane takes a row, so every total keeps its order and its
   bits. A block of rows is transposed into a tile on the stack, where a column is contiguous.

   Short rows are transposed once for the block, however many loops read them. Of longer ones, each
   loop transposes a few columns at a time as it goes. */
#ifndef DSLGEN_APC_ACROSS_H
#define DSLGEN_APC_ACROSS_H

#include "apc/strips.h"

/* Loops that store `value` at `places` of `target`. */
typedef struct {
    term *set_name;
    term *over, *target, *places, *value;
    /* For a loop of one axis, the binder of which `over` may be a slice; otherwise NULL. Blocks
       then reach outside a short slice, so that every element is rounded alike and products may be
       fused. */
    const term *whole;
} across_task;

/* Fills `result` and gives a sentence on it; NULL if the value reads no rows in that way. */
const char *across_design(facts *known, const across_task *task, strips *result);

#endif
