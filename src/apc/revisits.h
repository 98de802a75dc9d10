/* The pass `revisit-changes`. Where a loop applies stencils to pictures until they are stable, an
   element can change only if one near it changed in the step before. So after the first step only
   boxes around the latest changes are computed again, and each is compared while it is at hand.

   Every stage of the step is stored whole, and outside the boxes it keeps its values, which are
   still right. That goes for the spare copy of each state too: it lags by a step, and nothing that
   changed in that step is left out.

   (%track BOXES HEIGHT WIDTH ROWS COLUMNS) comes before the loop, and makes everything due; a
   change reaches as far as ROWS and COLUMNS. (%revisit BOXES DONE (STATE NEXT)...) replaces the
   test for change, and defines DONE. packs/targets/boxes.pack has the C text. */
#ifndef DSLGEN_APC_REVISITS_H
#define DSLGEN_APC_REVISITS_H

#include "infer/facts.h"

term *revisits_find(facts *known, term *block);

/* The design of a %track. */
term *revisits_start(facts *known, const term *track);

/* The design of a %nest, or of the %revisit itself, in `body`. NULL if `body` has no %revisit, or
   the statement is of another kind. */
term *revisits_design(facts *known, const term *body, const term *statement);

#endif
