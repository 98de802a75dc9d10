/* Conditions on the contents of arrays.

   (%valid X CONDITION "WHAT") is X, but the call fails unless CONDITION, a single number, is true.
   (%valid X CONDITION "WHAT" N) also says that CONDITION puts each element of X from 0 to N - 1.
   A check is made wherever it stands, even in an arm that is not taken.

   The checks of a kernel move to checkers, which run first, so a failure leaves the outputs
   untouched. A check whose condition holds others goes to a later checker than they do. Whoever
   makes a check has the parameter (%check VERDICT "WHAT"), and defines that scalar. */
#ifndef DSLGEN_SPEC_CHECKS_H
#define DSLGEN_SPEC_CHECKS_H

#include "transform/engine.h"

enum { CHECK_VERDICT = 1, CHECK_WHAT };

/* The distinct %valid in `t`, each after those inside it. */
term *checks_in(term *t);

/* The error for inputs that break this check of the kernel with that name. */
_Noreturn void checks_fail(const char *kernel, const term *check);
#define CHECKS_FAILURE " are not valid: "

/* `t` with the definition of each output of the kernel in the place of that output, and with
   nothing for a debugger. Fails at
   `where` unless it then depends only on the kernel's arguments. */
term *checks_standing_alone(const term *kernel, term *t, const term *where);

/* The kernel at `position` with no %valid or %prepared left. It makes the checks in `others` too.
   Its checkers are added to `program`. A preparer keeps for itself those that would have a checker
   repeat much of its work. */
term *checks_move_out(engine *e, term *kernel, int position, const term *others,
                      term_vector *program);

#endif
