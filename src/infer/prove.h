/* Proving conditions from facts. What cannot be proved is never taken as true. */
#ifndef DSLGEN_INFER_PROVE_H
#define DSLGEN_INFER_PROVE_H

#include "infer/facts.h"

bool prove(facts *known, term *condition);
bool prove_false(facts *known, term *condition);

/* The condition that holds exactly when this one does not. */
term *prove_opposite(term *condition);

#endif
