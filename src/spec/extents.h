/* The pass `restate-extents`. A recurrence's own array and an iteration's states get their types
   before any loop is a stage, so an extent that comes from data holds whole loops there. Afterwards
   it names the stage instead, as the loop's binders and starts do. */
#ifndef DSLGEN_SPEC_EXTENTS_H
#define DSLGEN_SPEC_EXTENTS_H

#include "infer/facts.h"

term *extents_restate(facts *known, term *block);

#endif
