/* The block of statements that `distribute` is writing, and the loops around it. What is the same
   in every trip of a loop, a copy or a plan, is put before that loop. */
#ifndef DSLGEN_CLUSTER_DISTRIBUTOR_H
#define DSLGEN_CLUSTER_DISTRIBUTOR_H

#include "infer/facts.h"

typedef struct distributor distributor;

struct distributor {
    facts *known;
    distributor *outer;     /* NULL for a kernel's body */
    term *changed;          /* the variables that this loop defines or changes */
    term *guard;            /* of the statement in hand; or NULL */
    term *reader;           /* its target, for remarks; or NULL */
    term_vector statements; /* so far */
    term_vector gathers;    /* those among them whose copies are still right */
    term_vector recuts;     /* likewise */
};

/* Starts the body of a %repeat. */
distributor distributor_enter(distributor *outer, const term *loop);

/* Adds a statement, under the guard in hand. */
void distributor_add(distributor *d, term *statement);

/* Says that these variables have new values, so that copies of them are stale. */
void distributor_forget(distributor *d, const term *variables);

/* The outermost of `d` and those around it at whose present end `t`, and the shapes of the arrays
   in `shaped`, already have the values that they have here. */
distributor *distributor_earliest(distributor *d, term *t, const term *shaped);

/* Whether `t` keeps its value in all the loops from `d` out to the block `outer`. */
bool distributor_is_steady(const distributor *d, const distributor *outer, term *t);

/* An array that holds, on every rank, the rows from `low` up to `high` of a split one. */
term *distributor_copy(distributor *d, term *array, term *low, term *high);

/* A copy of a split array that is split along that other axis. */
term *distributor_recut(distributor *d, term *array, int axis);

/* `t`, with a whole copy in the place of each split array. */
term *distributor_on_copies(distributor *d, term *t);

#endif
