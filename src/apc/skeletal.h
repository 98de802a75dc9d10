/* Stages that a pack's skeleton fills, for algorithms that the waist cannot say well.

   (%skeletal OVER ELEMENTS (%list NAME OPERAND...)) is an array over OVER. ELEMENTS gives only
   their type and range: it is a %list of their extremes, or any value that is like them. The
   generator stores the array, and those among its OPERANDs, whole. An OPERAND may also be
   (%body OVER (%bind VARIABLE...) VALUE): some of the spec's own work, which the skeleton calls
   back with indices of that OVER and values for the VARIABLEs. A %skeletal may stand in an
   operator's meaning. The object NAME has these components:

       (meaning NAME OVER OPERAND...)   the element at OVER's indices, in the waist. The evaluator
           runs this, and it takes the skeleton's place on a GPU or under a binder
       (method NAME)   a phrase for comments and reports
       (room NAME TARGET OPERAND...)   the 64-bit words of scratch memory that it needs; or 0

   A skeleton of the whole array cuts up its own work, as packs/targets/teams.pack provides. Its
   room stays as it left it, and a later stage that has the array as an operand may read it.

       (fill-whole NAME TARGET ROOM OPERAND...)   the statement that fills it

   One of rows leaves that to the generator, which slices the last axis but one and gives each
   thread a room. It is known by the clause (row-skeleton NAME COST), in operations for each
   element.

       (fill-rows NAME TARGET (INDEX...) END ROOM OPERAND...)   the statement that fills the rows
           from the last INDEX up to END, where the others are indices on the axes before

   With the clause (takes-any-integers NAME), operands come in the narrowest type that holds them,
   and are not copied if they are stored already. With (keeps-type NAME), TARGET then has the type
   of the first. With (fills-leading-rows NAME), it is shorter than OVER was if nothing reads the
   rest. With (reads-in-place NAME), an operand that is a copy of integers with as many bits is not
   made, so the skeleton must not depend on whether they are signed. */
#ifndef DSLGEN_APC_SKELETAL_H
#define DSLGEN_APC_SKELETAL_H

#include "apc/slices.h"
#include "infer/facts.h"

void skeletal_pin_arrays(engine *e, term *target, term *loop);

/* The meaning of a skeleton of rows, which reads no row that this does not; NULL for any other. */
term *skeletal_meaning_of_rows(facts *known, const term *loop);

/* Only one of rows may be given a `part`. */
term *skeletal_design(facts *known, term *target, term *loop, const span *part);

/* For the components: {address ARRAY INDEX...} is a pointer to an element, {row-stride ARRAY} the
   elements from one row to the next, and {room-of ARRAY} the room of an earlier stage. */
extern const helper skeletal_helpers[];

#endif
