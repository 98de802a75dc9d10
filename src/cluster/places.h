/* The forms of the indices at which a loop reads the split axis of an array. */
#ifndef DSLGEN_CLUSTER_PLACES_H
#define DSLGEN_CLUSTER_PLACES_H

#include "infer/facts.h"

bool places_are_equal(facts *known, term *a, term *b);

/* A place that differs from this one by a multiple of the extent, and has no `mod` by it. */
term *places_unwrapped(facts *known, term *place, term *extent);

/* What is left of a place without its borders, and its offsets that depend neither on `row` nor on
   a size. Places with one trend lie near each other, wherever the row is. */
term *places_trend(term *place, const term *row);

#endif
