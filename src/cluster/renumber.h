/* The pass `renumber-iterations`: an iteration keeps its arrays in the order of their numbering
   (see numberings.h), so that a step reads few rows of other ranks. It follows `arrange-stages`.

   Each state and each %collect of the steps is stored as A'[p] = A[ORDER[p]]. Every element has the
   value that it had, from the same terms in the same order. What no step changes is put in that
   order before the loop, with indices turned into slots, and the states are put back after it.
   Whatever else goes through an array in a step gets a copy in the old order.

   A stage whose value is (%tagged any-order X) is read only by a total that no order changes. Its
   readers are left as they are, and so need no copy. */
#ifndef DSLGEN_CLUSTER_RENUMBER_H
#define DSLGEN_CLUSTER_RENUMBER_H

#include "transform/engine.h"

term *renumber_iterations(engine *e, term *program);

#endif
