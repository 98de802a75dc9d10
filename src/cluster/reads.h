/* Which rows of split arrays a piece of a statement reads, and how it gets them.

   A read of the piece's own row, in an array that is split alike, needs nothing. Rows that are the
   same for every piece are gathered. Any others are exchanged, and read through a view. */
#ifndef DSLGEN_CLUSTER_READS_H
#define DSLGEN_CLUSTER_READS_H

#include "cluster/distributor.h"

typedef struct reads reads;

/* For pieces from `first` up to `end` of an axis with this extent. `first` and `end` are NULL if
   every rank does the whole statement. Reads of the arrays in `own` are left as they are. */
reads *reads_new(distributor *d, term *first, term *end, term *extent, const term *own);

/* Notes the reads in the `value` of a loop over `over`, whose binder at `axis` runs from `behind`
   rows before the piece to `ahead` after it. */
void reads_note(reads *r, const term *over, int axis, term *value, int64_t behind, int64_t ahead);

/* The same for a skeleton of rows, which reads its `operands` as its meaning does. */
void reads_note_skeleton(reads *r, const term *over, int axis, term *meaning, const term *operands);

/* Says that the statement reads nothing unless this holds. */
void reads_only_if(reads *r, term *condition);

/* Notes the reads in a whole statement that have not been noted, as the same for every piece. */
void reads_note_others(reads *r, term *statement);

/* Once all are noted: `t`, reading copies and views. The first call adds the gathers. */
term *reads_redirect(reads *r, term *t);

/* Then adds the plan of the exchange for that block, if it needs one, and gives the %exchange; or
   else (). */
term *reads_exchange(reads *r, term *target, int axis);

#endif
