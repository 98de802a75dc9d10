/* Asking for memory ahead of its use, where the processor would not foresee the need. */
#ifndef DSLGEN_APC_PREFETCH_H
#define DSLGEN_APC_PREFETCH_H

#include "infer/facts.h"

/* A long pass touches memory only in its first and last stages, so before each of the others it
   asks for a part of the rows that its next step will need. This is the statement to go before the
   member at `position` of a %group whose rings are marked. `columns` is NULL, or the first and the
   end of those that the member does. */
term *prefetch_before(facts *known, const term *group, int position, term *step,
                      const term *columns);

/* A descent goes along more rows at once than the processor follows. This gives the result of
   descent_loop in which each trip asks for what a later strip will need of its rows. */
term *prefetch_in_descent(engine *e, term *descent);

#endif
