/* Where the elements of arrays lie in memory.

   Each leading axis that has a stride moves a pointer, as (%row POINTER INDEX STRIDE). The other
   axes are dense, and together make one offset from that pointer. */
#ifndef DSLGEN_APC_LAYOUT_H
#define DSLGEN_APC_LAYOUT_H

#include "infer/facts.h"

/* On a cluster, an array may have memory for only some rows of one axis. Its note `held` is then
   (AXIS) for a rank's block, (AXIS LOW HIGH) for a copy of those rows, or (AXIS LOW HIGH BORDER)
   for the view of an exchange. Code that reads more than it needs must stay within them. */
enum { HELD_AXIS, HELD_LOW, HELD_HIGH, HELD_BORDER };

/* Whether that axis is a dense one, so that only a part of what a pointer leads to is there. */
bool layout_has_cut_rows(term *array);

/* The variables that hold an array's strides. */
term *layout_strides(term *array);

/* The stride that an axis of `array` has if the array is dense. */
term *layout_dense_stride(facts *known, term *array, int axis);

/* `t` with each %get replaced by (%load POINTER OFFSET), and then simplified. */
term *layout_loads(facts *known, term *t);

/* A name for what a %load reads, by where that lies from the element in hand: a_above_left. */
const char *layout_element_name(facts *known, const term *load);

/* A pointer to an element. */
term *layout_address(facts *known, term *array, const term *indices);

/* (%store POINTER OFFSET VALUE) for each field of `target`, in a %do. */
term *layout_stores(facts *known, term *target, const term *indices, term *value);

#endif
