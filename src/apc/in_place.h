/* States of a loop that are changed where they lie. If a state's next value is a %scatter into it,
   and nothing else in the step reads either, a step costs what it scatters and not a copy of the
   state. Such a state takes no part in the %advance. */
#ifndef DSLGEN_APC_IN_PLACE_H
#define DSLGEN_APC_IN_PLACE_H

#include "infer/facts.h"

/* The body of a %while, in which each such scatter now defines its state. */
term *in_place_states(facts *known, const term *states, term *body);

/* Whether a statement of this block, not of a loop inside it, scatters into the state itself. */
bool in_place_is_written(const term *block, const term *state);

/* In an arranged block, an output that is only a copy of such a state takes its place. */
term *in_place_outputs(facts *known, term *block);

#endif
