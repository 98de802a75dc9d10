/* The pass `keep-values`. Where `join-filters` has left a filter of places, later stages read
   other arrays through them, and on a cluster that would be a gather at arbitrary places. But the
   rank that finds a place has that row at hand. So the filter keeps those elements too, and the
   stages read them in step. A field of its value may then be a %collect, for a row of any length.
 */
#ifndef DSLGEN_CLUSTER_KEPT_VALUES_H
#define DSLGEN_CLUSTER_KEPT_VALUES_H

#include "infer/facts.h"

term *kept_values_add(facts *known, term *block);

#endif
