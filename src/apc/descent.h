/* Descents: a loop that goes down a column, or a strip of columns, and keeps in variables whatever
   the rows below will need again. A 5 x 5 window then sums one new row at each step, not five.

   What is kept is found by comparing the body with itself a row or two further down, so it serves
   sums, minima and sorted rows alike, in scalars or in vectors. */
#ifndef DSLGEN_APC_DESCENT_H
#define DSLGEN_APC_DESCENT_H

#include "infer/facts.h"

/* The statement that does `stores` for the rows from `first` up to `end`, which must be some of
   those of `binder`. `inside` are the facts of one row. The stores read nothing that they write. */
term *descent_loop(facts *inside, const term *binder, term *first, term *end, term *stores);

/* The list of what such a loop would still compute of `value` for each row. `*kept` gets the number
   of variables. */
term *descent_work(facts *inside, const term *binder, term *value, int *kept);

#endif
