/* Finds the faults of rules that compile. Each message gives the pack's file and line and the
   rule's name. */
#ifndef DSLGEN_TRANSFORM_AUDIT_H
#define DSLGEN_TRANSFORM_AUDIT_H

#include "transform/rule.h"

/* Once all packs are loaded. Fails at a rule that nothing applies, that an earlier one shadows,
   that is part of a cycle, that takes or gives something outside its phase's grammar, or whose pack
   does not say which version of an internal grammar it is for. The shipped packs are passed over
   unless `shipped_too`, as when `dslgen test` is run on one. */
void audit_rules(engine *e, bool shipped_too);

/* What a rule computes is known only when it fires. This checks that. */
void audit_result(engine *e, const rule *r, term *subject, term *result);

/* Records that a user's rule has fired. */
void audit_suspect(engine *e, const rule *r);

/* Notes for an error that has just ended a phase. They name that phase if it is a user's, and
   the users' rules that had changed the program. */
const char *audit_blame(const engine *e);

#endif
