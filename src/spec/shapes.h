/* Whether shapes agree, and how messages show them. */
#ifndef DSLGEN_SPEC_SHAPES_H
#define DSLGEN_SPEC_SHAPES_H

#include "transform/engine.h"

/* Whether `t` is (%tagged count LOOP): an extent that is known only once that loop has run. */
bool shapes_is_count(const term *t);

/* Whether the shorter list of extents is provably the start of the longer. */
bool shapes_start_alike(engine *e, const term *a, const term *b);

/* The longest shape among `values`. Fails unless each of the others is the start of it. */
term *shapes_common(engine *e, const char *operator_name, const term *values);

/* In the spec's notation: "(m (div n 2))". */
const char *shapes_show(const term *extents);

/* "an integer", "an f32 array of shape (m n)" */
const char *shapes_describe(term *value);

#endif
