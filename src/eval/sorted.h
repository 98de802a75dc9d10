/* The meaning of %order. */
#ifndef DSLGEN_EVAL_SORTED_H
#define DSLGEN_EVAL_SORTED_H

#include "eval/array.h"

/* The numbers of the rows of `keys`, which are integers, with each `length` of them in order. Rows
   compare element by element, and equal ones keep their order. */
array *sorted_rows(const array *keys, int64_t length);

#endif
