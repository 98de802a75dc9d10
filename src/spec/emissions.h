/* Iterates that keep values on their way, with (emit NAME [TYPE] X) and :every N.

   Each becomes a plain iterate with one more state for each NAME, which gains a row in each step.
   With :every, a step of that loop is an inner iterate of N steps, which holds no trace of the
   rows and so is designed like any other. packs/core/emissions.pack has the operators. */
#ifndef DSLGEN_SPEC_EMISSIONS_H
#define DSLGEN_SPEC_EMISSIONS_H

#include "sexpr/term.h"

/* An iterate, resolved. `types`, `starts` and `nexts` have an item for each state. */
typedef struct {
    term *index, *times, *until;
    term_vector states, types, starts, nexts, shown;
    const source_position *origin;
} iterate_parts;

/* (NAME TYPE X), where TYPE may be the word `none`. */
enum { EMISSION_NAME, EMISSION_TYPE, EMISSION_VALUE };

/* The call of the operator `iterate`. */
term *emissions_plain_loop(const iterate_parts *loop);

/* The final value of each state, and then the rows of each emission. `every` may be NULL. */
term *emissions_results(const iterate_parts *loop, term *every, const term *emissions);

#endif
