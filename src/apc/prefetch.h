/* A long pass touches memory only in its first and last stages, and computes in between. So before
   each of those other stages it asks for a part of the rows that its next step will need. */
#ifndef DSLGEN_APC_PREFETCH_H
#define DSLGEN_APC_PREFETCH_H

#include "infer/facts.h"

/* The statement to go before the member at `position` of a %group whose rings are marked. `columns`
   is NULL, or the first and the end of those that the member does. */
term *prefetch_before(facts *known, const term *group, int position, term *step,
                      const term *columns);

#endif
