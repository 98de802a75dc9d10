/* Footprints: how far from the element in hand a loop's body reads an array. */
#ifndef DSLGEN_APC_FOOTPRINT_H
#define DSLGEN_APC_FOOTPRINT_H

#include "infer/facts.h"

/* An index less the loop's own lies from `low` to `high`, if `is_known`. */
typedef struct {
    bool is_known;
    int64_t low, high;
} reach;

/* One reach for each read of any of `arrays` in `body`, and for each axis of `over`. */
typedef VECTOR(reach *) footprint;

footprint footprint_of(facts *known, const term *over, term *body, const term *arrays);

/* The index on `axis` of the first such read that has no known reach there; or NULL. */
term *footprint_stray(facts *known, const term *over, term *body, const term *arrays, int axis);

/* That of one index, of an array with this extent, from the binder's. */
reach footprint_reach(facts *known, term *place, const term *binder, term *extent);

/* Over every read, on one axis. It always includes 0. */
reach footprint_along(const footprint *reads, int axis);

#endif
