/* Stages that a pack's skeleton fills, for algorithms that the waist cannot say well.

   (%skeletal OVER VALUE (%list NAME COST ROOM OPERAND...)) means (%collect OVER VALUE), and that is
   what the evaluator runs. The generator ignores VALUE, and stores the stage and the arrays among
   the OPERANDs whole, in their declared types. It slices the last axis but one, at a COST in
   operations for each element, and gives each thread ROOM bytes to work in.
   The object NAME has two components:

       (fill-rows NAME TARGET (INDEX...) END ROOM OPERAND...)   the statement that fills the rows
           from the last INDEX up to END, where the others are indices on the axes before
       (method NAME)   a phrase for the routine's comment */
#ifndef DSLGEN_APC_SKELETAL_H
#define DSLGEN_APC_SKELETAL_H

#include "infer/facts.h"

void skeletal_pin_arrays(engine *e, term *target, const term *loop);

term *skeletal_design(facts *known, term *target, const term *loop);

/* For `fill-rows`: {address ARRAY INDEX...} is a pointer to an element, and {row-stride ARRAY} the
   elements from one row to the next. */
extern const helper skeletal_helpers[];

#endif
