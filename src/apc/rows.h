/* Rows computed together: a strip does the same columns of a few rows, which share whatever their
   windows have in common. */
#ifndef DSLGEN_APC_ROWS_H
#define DSLGEN_APC_ROWS_H

#include "infer/facts.h"

/* The axis that counts a picture's rows: the last long one but one. -1 if there is none. */
int rows_axis(engine *e, const term *over);

/* A body may be written out for a few rows, or descend through a band of them; see descent.h. At
   most one of these is more than 1. */
typedef struct {
    int together, band;
} rows_plan;

/* The plan with the least work for each row, if the packs find it worth while, of at most `most`
   rows. `body` is the value that `target` is filled with. */
rows_plan rows_plan_for(facts *known, const term *over, int axis, term *target, term *body,
                        int64_t most);

/* Whether a scalar loop gains by descending. */
bool rows_repay_descent(facts *known, const term *over, int axis, term *body);

/* The list of (PLACES VALUE) for `count` rows from the present one, the last first. A row past the
   loop's end reads only what the rows before it do, and has the place of the final row, whose own
   store comes later and puts it right. NULL if that cannot be made sure of. */
term *rows_together(facts *known, const term *over, term *places, term *value, int count);

/* `body` inside a %for for each binder of `over`. The one on `axis` goes `count` rows at a time. */
term *rows_loops(const term *over, int axis, int count, term *body);

#endif
