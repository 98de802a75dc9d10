/* Inspectors: the loops of a stage with nothing left in them but a note of some of its reads. Tests
   are left out too, since both arms of a choice may be evaluated. */
#ifndef DSLGEN_CLUSTER_INSPECTION_H
#define DSLGEN_CLUSTER_INSPECTION_H

#include "cluster/distributor.h"

/* A %nest that fills split arrays, and the rows from `first` up to `end` of their axis. */
typedef struct {
    distributor *d;
    term *nest;
    int axis;
    term *rows, *first, *end; /* `rows` is the extent of that axis */
} inspected;

inspected inspection_start(distributor *d, term *nest);

/* The index of the stage's rows. */
term *inspection_row(const inspected *stage);

/* Of a %get from a split array: its index along the split axis, and whether that is the stage's own
   row in an array that is split alike. */
term *inspection_place(const term *read);
bool inspection_is_own(const inspected *stage, const term *read);

/* The split arrays that `t` uses in any other way. */
term *inspection_foreign_arrays(const inspected *stage, term *t);

/* Calls `note` for each %get from one of `arrays`, and gives the loops around the statements that
   it returns. It may return NULL. `binders` has the binder of each index in scope. */
typedef term *inspection_noter(void *context, term *read, const term_table *binders);
term *inspection_loops(const inspected *stage, const term *arrays, inspection_noter *note,
                       void *context);

/* Whether those loops can run apart from the stage, and before any iteration that it is a step of.
 */
bool inspection_can_precede(const inspected *stage, term *loops);

/* The loops, under the conditions on which what the stage reads is filled. */
term *inspection_guarded(const inspected *stage, term *loops);

/* A variable through which a stage reads the rows of `array` that were noted, and no others. */
term *inspection_view(term *array);

/* The innermost %get in an index whose row depends on a loop: a read of a table. Or NULL. */
term *inspection_table_read(term *index);

bool inspection_reads_prepared(term *t);

#endif
