/* Running the :example clauses of a pack. Each is (STATEMENT... BEFORE AFTER), where the statements
   are those of a spec, and mostly declare inputs. docs/testing-packs.md describes each kind. */
#ifndef DSLGEN_EXAMINE_EXAMPLES_H
#define DSLGEN_EXAMINE_EXAMPLES_H

#include "examine/ledger.h"

/* Reports those that fail, and returns how many hold. The terms of a rule's example are one of its
   instances too. */
int examples_run(ledger *l, uint64_t seed);

#endif
