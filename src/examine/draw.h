/* Random values for the free variables of a term, such that the facts hold. Many are at an edge:
   the ends of a range, the zeros, NaN and the infinities, and the term's own numbers. */
#ifndef DSLGEN_EXAMINE_DRAW_H
#define DSLGEN_EXAMINE_DRAW_H

#include "eval/machine.h"
#include "infer/facts.h"
#include "run/values.h"

typedef struct draw draw;

draw *draw_new(facts *known, term *subject, machine *m, values_source *source);

/* From now on the elements of arrays are small, as in the first rounds. */
void draw_keep_small(draw *d);

/* Whether there is more than one draw to make. */
bool draw_has_variables(const draw *d);

/* Sets the machine's variables; the first rounds are the easiest to read. Returns false if the
   values that it tried break the facts. Fails if the machine cannot tell. */
bool draw_next(draw *d, int round);

/* The latest values of the subject's own variables, each on a line that starts with `indent`. */
const char *draw_describe(const draw *d, const char *indent);

/* One number for a variable in this range. `near` lists numbers that deserve a try. */
scalar draw_number(values_source *source, word type, range r, const term *near);

/* Adds each number inside `t` that `numbers` lacks. */
void draw_add_numbers(term_vector *numbers, term *t);

/* Such as "x = 3 (i64 from 0 to 9)". */
const char *draw_describe_variable(const term *variable, const char *shown_value);

#endif
