/* Jamming: where a thread does several elements, their reductions over the same binders become one
   loop, in which their loads can be bundled. Each total keeps its own order. */
#ifndef DSLGEN_GRID_JAM_H
#define DSLGEN_GRID_JAM_H

#include "grid/bundles.h"

/* Whether `value` has reductions, and its copies for other values of `indices` could share each. */
bool jam_is_possible(term *value, const term *indices);

/* Adds the loops to `statements`, and gives `values` in terms of their totals. */
term *jam_reductions(facts *known, bundler *bundles, term *values, term_vector *statements);

#endif
