/* The pass `hoist-loops`: code motion for a reduction that uses only some of the indices around it.
   It becomes a stage with an element for each value of those, and the others no longer repeat it.

   The domain logic decides, by (hoisted REPEATER SIZE). REPEATER is `outer` if an unused index lies
   outside a used one, and otherwise `axis` or `reduction`, for what the first unused one belongs
   to. SIZE is `small` if the new stage has one long axis, or only axes of the stage that held the
   reduction, and otherwise `large`.

   It must come before partial evaluation, which may rely on the loops around a read having trips.
 */
#ifndef DSLGEN_APC_INVARIANTS_H
#define DSLGEN_APC_INVARIANTS_H

#include "infer/facts.h"

term *invariants_hoist(facts *known, term *block);

#endif
