/* Totals of runs, in vectors. Where each element of a loop totals a long run of integers, and the
   order cannot change that total, the lanes go along the run. Each has a total of its own; those
   are combined at the end, and then the terms that filled no whole strip. */
#ifndef DSLGEN_APC_RUNS_H
#define DSLGEN_APC_RUNS_H

#include "apc/strips.h"

/* Fills `s` and gives a sentence on it; NULL if `stores` hold no such total. */
const char *runs_design(facts *known, const term *set_name, term *over, term *stores, strips *s);

#endif
