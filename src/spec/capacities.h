/* Outputs whose first extent is `?`.

   Such an output's type has its capacity for that extent, and its definition fills no more rows
   than that. The kernel has a further parameter, (%capacity CAPACITY ROWS), where ROWS is a scalar
   that the body defines: the rows that the value has. The fields of a record share both. */
#ifndef DSLGEN_SPEC_CAPACITIES_H
#define DSLGEN_SPEC_CAPACITIES_H

#include "transform/engine.h"

enum { CAPACITY_VARIABLE = 1, CAPACITY_ROWS };

bool capacity_is_variable(const term *t);

/* The %capacity among `parameters` of the output with this name, which is added if it is new. */
term *capacity_declare(term_vector *parameters, const char *output);

/* What C calls the pointer to this output's count. */
const char *capacity_count_name(const char *output);

/* The %capacity among `parameters` whose variable is `extent`, or NULL. */
term *capacity_find(const term *parameters, const term *extent);

/* The statement that gives ROWS the first extent of `value`. */
term *capacity_define_rows(const term *capacity, term *value);

#endif
