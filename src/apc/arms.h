/* The pass `guard-arms`: a loop that is needed only in one arm of a choice runs only when that arm
   is taken, if the test is one number that is known by then.

   Its statement becomes (%when TEST STATEMENT). Both arms of a %if may be evaluated, so the %nest
   that chooses becomes two such statements, one for each arm, and nothing reads what was not
   filled. A number that is not needed is left at zero, and an iteration takes no step. */
#ifndef DSLGEN_APC_ARMS_H
#define DSLGEN_APC_ARMS_H

#include "infer/facts.h"

term *arms_guard(facts *known, term *block);

/* The statement inside such a %when, or `statement` itself. */
term *arms_unguarded(term *statement);

#endif
