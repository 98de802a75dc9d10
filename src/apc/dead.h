/* The pass `drop-dead-code`: what no output needs goes, whether it is a stage, a field of a stage's
   tuples or a state of a %while. */
#ifndef DSLGEN_APC_DEAD_H
#define DSLGEN_APC_DEAD_H

#include "infer/facts.h"

term *dead_drop(facts *known, term *block);

#endif
