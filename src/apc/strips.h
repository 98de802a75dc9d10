/* Strips: the synthetic partition for vectors. The innermost loop steps by a vector, and its last
   step overlaps the one before, so there is no scalar tail. */
#ifndef DSLGEN_APC_STRIPS_H
#define DSLGEN_APC_STRIPS_H

#include "apc/rows.h"

typedef struct {
    term *loops;
    term *is_wide_enough; /* the condition under which `loops` may run */
    int width;            /* in elements */
    /* The caller sets these. The stores are those of `rows.together` rows. */
    rows_plan rows;
    bool
        aligns; /* the rows are many and long, so an extra strip costs less than unaligned stores */
    bool is_one_band; /* the loops have no more rows than a band */
} strips;

/* Where the channels of a short last axis are not all treated alike, that axis leaves `over`, and
   each channel gets a store of its own. */
void strips_separate_channels(facts *known, term **over, term **stores);

/* The vector form of `stores` inside the loops `over`, for the named instruction set. Returns
   false if the stores are not contiguous along the innermost loop, or it is too short. */
bool strips_design(facts *known, const term *set_name, term *over, term *stores, strips *result);

/* One strip of `stores` alone, from the present index of the last of `over` on; or NULL. */
term *strips_one(facts *known, const term *set_name, term *over, term *stores, int *width);

#endif
