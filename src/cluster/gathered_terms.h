/* The pass `store-gathered-terms`. Ghosts are found for a loop over rows, but a reduction, a scan
   or a scatter divides its terms in its own way. So where such a term reads a field through a table
   of indices, it becomes a stage with a row for each of the table's, and the loop reads that. */
#ifndef DSLGEN_CLUSTER_GATHERED_TERMS_H
#define DSLGEN_CLUSTER_GATHERED_TERMS_H

#include "infer/facts.h"

term *gathered_terms_store(facts *known, term *block);

#endif
