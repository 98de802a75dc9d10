/* Simplifying conjunctions and disjunctions by subsumption. */
#ifndef DSLGEN_INFER_SUBSUME_H
#define DSLGEN_INFER_SUBSUME_H

#include "infer/facts.h"

/* Drops each part of an %and that the other parts imply, and each part of an %or that implies
   them. Gives 0 or 1 where the parts contradict each other or cover every case. */
term *subsume(facts *known, term *condition);

#endif
