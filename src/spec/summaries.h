/* What is known of the elements of a prepared value, given that its checks have passed. The kernel
   that reads it from the handle cannot see how it was made, so it is told this instead. */
#ifndef DSLGEN_SPEC_SUMMARIES_H
#define DSLGEN_SPEC_SUMMARIES_H

#include "infer/facts.h"

typedef struct summariser summariser;

summariser *summariser_new(facts *known);

/* Gives a hidden input the bounds and ceilings of `value`, and to integers the narrowest type. The
   scalars in its extents must have been described before it. Its ceilings may name those. */
void summariser_describe(summariser *s, term *input, term *value);

#endif
