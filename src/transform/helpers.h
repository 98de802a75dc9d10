/* The helpers on plain terms: lists, integers, fresh variables and errors. */
#ifndef DSLGEN_TRANSFORM_HELPERS_H
#define DSLGEN_TRANSFORM_HELPERS_H

#include "transform/engine.h"

extern const helper basic_helpers[];

/* A helper's argument; these fail if it is of another kind. */
int64_t helper_integer(const engine *e, const term *argument);
term *helper_list(const engine *e, term *argument);

#endif
