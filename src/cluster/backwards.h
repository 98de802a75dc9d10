/* The pass `turn-recurrences`. A recurrence that goes backwards is a loop that goes forwards, reads
   its operands from their far end, and is itself read from the far end. Were its rows split in that
   order, all of them would change ranks twice.

   So its first partition gets the constraint (%backwards), which says that row i of E is stored as
   row E - 1 - i, and its readers are changed to match. Only a relay can do such a loop, and that
   goes from the last rank to the first. */
#ifndef DSLGEN_CLUSTER_BACKWARDS_H
#define DSLGEN_CLUSTER_BACKWARDS_H

#include "infer/facts.h"

term *backwards_turn(facts *known, term *block);

bool backwards_is_turned(const term *statement);

/* Of such a loop: the row that is stored as `row`, and the one that `row` is stored as. */
term *backwards_row(const term *nest, term *row);

#endif
