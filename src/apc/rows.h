/* Rows computed together: a strip does the same columns of a few rows, which share whatever their
   windows have in common. */
#ifndef DSLGEN_APC_ROWS_H
#define DSLGEN_APC_ROWS_H

#include "infer/facts.h"

/* The axis that counts a picture's rows: the last long one but one. -1 if there is none. */
int rows_axis(engine *e, const term *over);

/* How many rows of a loop are worth computing together, by the packs' (rows-together N) and
   (worth-sharing APART TOGETHER); 1 if none are. */
int rows_worth_joining(facts *known, const term *over, term *value);

/* The list of (PLACES VALUE) for `count` rows from the present one, the last first. A row past the
   loop's end reads only what the rows before it do, and has the place of the final row, whose own
   store comes later and puts it right. NULL if that cannot be made sure of. */
term *rows_together(facts *known, const term *over, term *places, term *value, int count);

/* `body` inside a %for for each binder of `over`. The one on `axis` goes `count` rows at a time. */
term *rows_loops(const term *over, int axis, int count, term *body);

#endif
