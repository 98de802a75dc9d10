/* Trying the rules that rewrite a value to a value: whatever they fire on, the evaluator must find
   both sides equal. Results go into the ledger, and a wrong rule is reported once. */
#ifndef DSLGEN_EXAMINE_ALGEBRA_H
#define DSLGEN_EXAMINE_ALGEBRA_H

#include "examine/claim.h"
#include "examine/ledger.h"

/* On instances made from each rule's own pattern. */
void algebra_try_instances(ledger *l, uint64_t seed);

/* On some of the terms in the history of an engine that has generated a spec. */
void algebra_try_history(ledger *l, engine *e, uint64_t seed);

/* On one term that the rule has rewritten. */
void algebra_try_case(ledger *l, const rule *r, claim c, values_source *source);

#endif
