/* The pass `name-scalars`: an integer that is rounded from scalar inputs, such as a radius of
   (ceil (* 3 sigma)), is worked out once, and is then like an input itself. Its definition stands
   at the head of the kernel, since the sizes of stages may need it. */
#ifndef DSLGEN_APC_SCALARS_H
#define DSLGEN_APC_SCALARS_H

#include "infer/facts.h"

term *scalars_name(facts *known, term *block);

/* Whether a statement is such a definition. */
bool scalars_is_definition(const term *statement);

#endif
