/* The pass `fill-outputs-directly`: where an output is only a copy of a scan or a recurrence, that
   loop fills the output itself, and needs no memory of its own. */
#ifndef DSLGEN_APC_OUTPUTS_H
#define DSLGEN_APC_OUTPUTS_H

#include "infer/facts.h"

term *outputs_fill_directly(facts *known, term *block);

#endif
