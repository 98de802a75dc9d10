/* The design of a %scatter, or of several that are one loop; see waist_scatters.

   Threads share the first axis of the target, if that follows a binder. Where each index brings a
   row of values, the row is done in vectors. Everything else goes in order. */
#ifndef DSLGEN_APC_SCATTERS_H
#define DSLGEN_APC_SCATTERS_H

#include "apc/slices.h"

/* A pack gives a scatter runs only if each is worth a thread. */
enum { SCATTERS_RUN_COST = 1000000 };

term *scatters_design(facts *known, term *target, term *loop);

/* The call that does one slice of those runs. */
term *scatters_slice(const slicing *s, term *target, term *loop);

/* The call that runs the whole loop on one thread. */
term *scatters_call(facts *known, term *target, term *loop);

/* Its scalar loops over `over`, which is some of its binders. `known` says that the others' indices
   are defined. */
term *scatters_loops(facts *known, term *target, term *loop, term *over);

#endif
