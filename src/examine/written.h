/* Reading the terms of an example, which may follow statements of the spec language. */
#ifndef DSLGEN_EXAMINE_WRITTEN_H
#define DSLGEN_EXAMINE_WRITTEN_H

#include "infer/facts.h"

typedef struct {
    facts *known;    /* what the statements say of their inputs and sizes */
    term *variables; /* those inputs and sizes */
    term *values;    /* the expressions, checked */
} written_spec;

/* Runs the engine's first phases afresh. Errors point into the example. */
written_spec written_read(engine *e, const term *statements, const term *expressions);

/* An inner term, such as one of the waist. A name stands for the one of `variables` that has it, or
   for what a (%over (NAME FIRST END)...) or (%bind NAME...) around it binds. A bound name may be
   written (NAME TYPE), and is otherwise an integer. A float is f32, unless written (f64 1.5). */
term *written_term(const term *variables, term *syntax);

/* Whether two terms differ only in the names of new variables, and in letter case. */
bool written_are_alike(const term *variables, const term *made, const term *written);

#endif
