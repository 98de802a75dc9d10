/* Ranges for rules that run before the stages have been given theirs. */
#ifndef DSLGEN_SPEC_STAGE_RANGES_H
#define DSLGEN_SPEC_STAGE_RANGES_H

#include "transform/engine.h"

/* Notes that `loop` defines `target`, which is a variable or a tuple of them. */
void stage_ranges_note(engine *e, term *target, term *loop);

/* {stage-range X} is (LOW HIGH) for the integers X, found by looking into the stages that X reads.
   It trusts the promises about inputs, so it must not be used on an address. */
term *stage_ranges_helper(engine *e, term *arguments);

#endif
