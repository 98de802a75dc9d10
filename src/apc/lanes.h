/* The vectoriser: scalar stores become operations on registers.

   Each value gets the narrowest lanes that its range allows, and as many registers as those lanes
   need, in the order of its elements. Whatever the instruction set cannot do is done lane by lane
   in scalar code, so any expression can be vectorised. */
#ifndef DSLGEN_APC_LANES_H
#define DSLGEN_APC_LANES_H

#include "apc/instructions.h"
#include "infer/element.h"
#include "infer/facts.h"

/* A statement that does `stores` for `*width` values of `index`, from its present one on. NULL if
   the stores are not contiguous. */
term *lanes_vectorise(facts *known, instruction_set *set, term *index, term *stores, int *width);

/* The same for a strip that is one register of lanes of `floor` bits: 8, 16 or 32. The stores need
   no preparation. */
term *lanes_vectorise_at(facts *known, instruction_set *set, term *index, term *stores, int floor);

/* The register that holds `body`, given one of `registers` for each of `parameters`. All are of one
   float type, and the body may compute in nothing narrower. */
term *lanes_of_function(facts *known, instruction_set *set, term *parameters, term *registers,
                        term *body);

#endif
