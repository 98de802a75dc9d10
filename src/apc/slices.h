/* Slices: the synthetic partition for threads. Each job does a run of one loop's trips. */
#ifndef DSLGEN_APC_SLICES_H
#define DSLGEN_APC_SLICES_H

#include "infer/facts.h"

/* The items of a (%slices ...); see specialise.h. Only a wavefront has a width. */
enum { SLICES_START = 3, SLICES_STOP, SLICES_COST, SLICES_WIDTH = 8 };

/* The part of a loop that one rank of a cluster does: from `first` up to `end` on an axis. */
typedef struct {
    int axis;
    term *first, *end;
} span;

/* `over`, cut down to a span; as it is if that is NULL. */
term *slices_within(facts *known, term *over, const span *part);

/* A job does from `first` up to `end`, and the jobs cover from `start` up to `stop`. */
typedef struct {
    facts *known;
    term *first, *end, *start, *stop;
} slicing;

slicing slices_of_binder(facts *known, const term *binder);

/* The same for what lies within a span of the binder at `axis`, which may be nothing. */
slicing slices_of_axis(facts *known, term *over, int axis, const span *part);

/* (%slices FIRST END START STOP COST), where `cost` is that of one trip. */
term *slices_constraint(const slicing *s, term *cost);

/* Whether any partition of a %nest is to be sliced. */
bool slices_are_wanted(const term *nest);

#endif
