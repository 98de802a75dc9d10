/* Stages that are not split along the axis that their shape suggests. Both passes only set the note
   `whole_axes`, and give the block as it was. */
#ifndef DSLGEN_CLUSTER_STAGE_AXES_H
#define DSLGEN_CLUSTER_STAGE_AXES_H

#include "infer/facts.h"

/* The pass `pass-over-parts`. A stage's first axis may count the parts of a long sum, as in a
   product. If the terms lie along the rows of the operand, every part needs all those rows. So such
   a stage is split along its second axis, which goes down them. */
term *stage_axes_pass_over_parts(facts *known, term *block);

/* The pass `keep-totals-whole`, after `share-totals`. Every rank has all of a joined total, and so
   can finish all of it, as a mean does. That costs less than the join, and saves a gather. */
term *stage_axes_keep_totals_whole(facts *known, term *block);

#endif
