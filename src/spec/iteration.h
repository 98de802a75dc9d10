/* Resolving `iterate` and `recurrence`, the two forms whose bodies name what they define. Each
   body becomes a (%lambda (%bind PARAMETER...) BODY) for the operator of the same name. */
#ifndef DSLGEN_SPEC_ITERATION_H
#define DSLGEN_SPEC_ITERATION_H

#include "spec/resolve.h"

/* The list of (NAME VALUE) for the final states, and then for what the loop emits. */
term *iteration_resolve(const spec_scope *outer, const term *form);

term *recurrence_resolve(const spec_scope *outer, const term *form);

#endif
