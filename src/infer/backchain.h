/* Domain logic: Horn clauses from packs, run by backchaining.

   (clause HEAD GOAL...) says that HEAD holds if every GOAL does. A goal is a list that some head
   unifies with, (not GOAL), (is PATTERN VALUE), or a {call} that must not give false. */
#ifndef DSLGEN_INFER_BACKCHAIN_H
#define DSLGEN_INFER_BACKCHAIN_H

#include "transform/engine.h"

extern const declarer backchain_declarers[];

/* Adds a clause with no goals. */
void backchain_assert(engine *e, term *fact);

bool backchain_holds(engine *e, term *wanted);

/* The first value that makes `wanted` hold when it is added as the last item; NULL if none does. */
term *backchain_which(engine *e, term *wanted);

/* A list of `wanted` with its VARIABLE_UNKNOWNs filled in, in each way that holds. */
term *backchain_all(engine *e, term *wanted);

/* A number that the packs must give: (PREDICATE N). */
int64_t backchain_number(engine *e, const char *predicate);

#define QUESTION(predicate, ...) LIST(term_symbol(predicate), __VA_ARGS__)

#endif
