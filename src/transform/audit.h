/* Finds the faults of rules that compile. Each message gives the pack's file and line and the
   rule's name. */
#ifndef DSLGEN_TRANSFORM_AUDIT_H
#define DSLGEN_TRANSFORM_AUDIT_H

#include "transform/rule.h"

/* Once all packs are loaded. Fails at a rule that nothing applies, that an earlier one shadows,
   that is part of a cycle, that takes or gives something outside its phase's grammar, or whose pack
   does not say which version of an internal grammar it is for. The shipped packs are tested before
   they ship, so they are passed over unless `shipped_too`. */
void audit_rules(engine *e, bool shipped_too);

/* What a rule computes is known only when it fires. This checks that. */
void audit_result(engine *e, const rule *r, term *subject, term *result);

#endif
