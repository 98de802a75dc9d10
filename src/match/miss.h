/* How far a match got before it failed. Point a frame's `miss` at a zeroed one, and match. */
#ifndef DSLGEN_MATCH_MISS_H
#define DSLGEN_MATCH_MISS_H

#include "match/pattern.h"

typedef struct match_miss {
    const pattern *part; /* the furthest that failed, over all the ways that were tried */
    int progress;        /* greater for a part that is further on */
    term *subject;       /* what that part was given */
    match_frame frame;   /* the bindings at that moment */
} match_miss;

typedef struct {
    const source_position *where; /* in the pack */
    const char *text;
} miss_reason;

/* A guard is run again, to find the test inside it that is false. So call this while what the
   helpers know is still the same. */
miss_reason miss_explain(match_miss *miss);

#endif
