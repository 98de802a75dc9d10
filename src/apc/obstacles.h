/* What keeps a stage out of its reader's pass. Rings and a GPU's tiles both need readers that stay
   near their own element; where one does not, these remark on what it does instead. */
#ifndef DSLGEN_APC_OBSTACLES_H
#define DSLGEN_APC_OBSTACLES_H

#include "infer/facts.h"

/* For a `reader` of `stage` that joins no pass, or has no known reach on `axis`. */
void obstacles_remark_reader(facts *known, term *stage, const term *reader, int axis);

/* Whether a %collect strays from its own row of `arrays` only to reduce their rows. */
bool obstacles_reduces(facts *known, const term *loop, const term *arrays);

/* For a halo that the packs have refused. `columns` is NULL for a ring. */
void obstacles_remark_halo(engine *e, term *stage, term *rows, term *columns);

#endif
