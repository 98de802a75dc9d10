/* The firings behind a term: those that gave it, or gave a term that it came from.

   A term comes from what it replaced, whether a rule or one of the generator's own passes replaced
   it. So does a part that was made along with it. */
#ifndef DSLGEN_EXPLAIN_PAGE_LINEAGE_H
#define DSLGEN_EXPLAIN_PAGE_LINEAGE_H

#include "transform/engine.h"

typedef struct lineage lineage;
typedef VECTOR(int) firing_numbers;

/* The replacements must have been logged while the engine ran. */
lineage *lineage_new(const engine *e, const replacement_log *replacements);

/* Those behind a list of terms, as positions in the engine's history, in rising order. */
firing_numbers lineage_firings(lineage *l, const term *terms);

#endif
