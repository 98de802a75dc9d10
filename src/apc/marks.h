/* The pass `leave-bins-unfilled`, for scatters into many bins of which few may be used.

   A scatter whose index has the tag `marks` puts 2 in each bin that is named, and may leave 0 or 1
   in the others; it is stored in bytes. One whose index has the tag `sparse` starts as the identity
   of its function, and only the bins that are named are ever read.

   Where the two are one loop and have the same bins, the second is not filled beforehand. A row
   that finds the mark 0 fills the page of bins around its own, and marks those 1. */
#ifndef DSLGEN_APC_MARKS_H
#define DSLGEN_APC_MARKS_H

#include "infer/facts.h"

term *marks_leave_unfilled(facts *known, term *block);

/* Of one %scatter, after that pass. */
bool marks_are_made_by(const term *scatter);
bool marks_is_unfilled(const term *scatter);

/* `scatters` are the parts of a loop that share `bin`. If one of them makes marks, this adds the
   statement that does its work, to come before the others', and gives its target; otherwise NULL.
 */
term *marks_add_visit(facts *known, const term *scatters, term *bin, term_vector *statements);

#endif
