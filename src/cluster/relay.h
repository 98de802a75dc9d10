/* Relays: a %nest that reads its own earlier rows along the axis that is split. It is spread like
   any other, but a rank can start only when it has the last rows of the rank before. Where the
   loop's order allows, those come in strips of columns, so that the ranks work as a pipeline.

   Blocks have no margins. So a rank works out its first rows in a seam, a small array that also
   has the rows which it was sent, and copies them from there.

   The design is (%relay ROWS DEPTH DIRECTION STRIPS (%list (ARRAY VIEW SEAM)...) DESIGN), in the
   place of the %spread's statement. The loop has ROWS rows, each of which reads up to DEPTH before
   it. DIRECTION is 1, or -1 if it has been turned; see backwards.h. DESIGN fills each VIEW, which
   is its ARRAY or else its SEAM. STRIPS is () or (AXIS SKEW LEFT RIGHT): row i is then done only
   from LEFT - SKEW i up to RIGHT - SKEW i along that axis. */
#ifndef DSLGEN_CLUSTER_RELAY_H
#define DSLGEN_CLUSTER_RELAY_H

#include "apc/slices.h"

/* How many rows back the statement reads its own arrays along that axis; 0 if it is no relay. */
int64_t relay_depth(facts *known, const term *statement, int axis);

/* The %relay for those rows. `*arrays` gets the %tuple of what it fills, with the seams. */
term *relay_design(facts *known, term *nest, const span *rows, term **arrays);

#endif
