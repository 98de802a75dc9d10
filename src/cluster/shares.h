/* The pass `share-totals`: reductions and scatters that go down split rows are cut to each rank's
   own, so that their operands stay where they are. See shared_totals.h and shared_bins.h.

   What a rank then does by itself is (%local ((ALIAS ARRAY)...) STATEMENT...). The statements fill
   private arrays, and some are collectives. They read the rank's own rows of each ARRAY through its
   ALIAS; any other read of a split array is for `distribute` to serve. In a %spread among them, the
   index that runs over the piece stands in the place of the exchange. */
#ifndef DSLGEN_CLUSTER_SHARES_H
#define DSLGEN_CLUSTER_SHARES_H

#include "transform/engine.h"

enum { LOCAL_ALIASES = 1, LOCAL_STATEMENTS };

term *shares_of_totals(engine *e, term *program);

#endif
