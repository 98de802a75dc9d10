/* An interpreter for the waist. It works out each term once for each setting of its variables. */
#ifndef DSLGEN_EVAL_MACHINE_H
#define DSLGEN_EVAL_MACHINE_H

#include "eval/value.h"
#include "transform/engine.h"

typedef struct machine machine;

machine *machine_new(engine *e);

/* From now on an evaluation fails, and the machine is spent, once it has taken this many steps. A
   step is one operation, or one element of a new array. */
void machine_limit(machine *m, int64_t steps);
int64_t machine_steps_taken(const machine *m);
bool machine_is_spent(const machine *m);

/* Before any evaluation: makes the machine work out the doubt of each number. */
void machine_carry_doubts(machine *m);

void machine_set(machine *m, term *variable, value v);
value machine_evaluate(machine *m, term *t);

#endif
