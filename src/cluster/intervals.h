/* The least and the greatest value of an expression while the indices in it run over their loops,
   as terms that the generated code can work out. Narrower loops never give a wider interval. */
#ifndef DSLGEN_CLUSTER_INTERVALS_H
#define DSLGEN_CLUSTER_INTERVALS_H

#include "infer/facts.h"

/* Both are values that may be taken. Either is NULL if nothing is known. They read no array. */
typedef struct {
    term *low, *high;
} interval;

/* The loops around a term. */
typedef struct {
    facts *known;       /* inside them */
    facts *outside;     /* where the bounds will be worked out */
    term *loops;        /* the %over of each, from the outermost */
    term_table *bounds; /* term -> interval, for those and for what has been asked */
} surroundings;

surroundings intervals_start(facts *outside);

/* Inside one more loop, or several. */
surroundings intervals_enter(surroundings s, const term *over);

/* Says that an index, before anything has been asked about it, takes only these values. */
void intervals_confine(surroundings s, const term *index, interval values);

interval intervals_of(surroundings s, term *t);

interval intervals_hull(facts *known, interval a, interval b);

#endif
