/* An interpreter for the waist. It works out each term once for each setting of its variables. */
#ifndef DSLGEN_EVAL_MACHINE_H
#define DSLGEN_EVAL_MACHINE_H

#include "eval/array.h"
#include "transform/engine.h"

/* An array of tuples is held as a tuple of arrays. */
typedef union value {
    scalar number;
    array *array;
    union value *fields;
} value;

typedef struct machine machine;

machine *machine_new(engine *e);

/* From now on an evaluation fails, and the machine is spent, once it has taken this many steps. A
   step is one operation, or one element of a new array. */
void machine_limit(machine *m, int64_t steps);
bool machine_is_spent(const machine *m);

void machine_set(machine *m, term *variable, value v);
value machine_evaluate(machine *m, term *t);

#endif
