/* Trying rules whose result is C, which the evaluator cannot run. Their instances become the
   outputs of kernels, which are generated, compiled and compared with the evaluator. */
#ifndef DSLGEN_EXAMINE_COMPILED_H
#define DSLGEN_EXAMINE_COMPILED_H

#include "examine/claim.h"
#include "examine/ledger.h"

typedef struct {
    standing *standing;
    claim claim;
    verdict verdict;
} compiled_case;

typedef VECTOR(compiled_case) compiled_cases;

/* Whether its first term is arithmetic on a few numbers, with no facts about them but their ranges.
 */
bool compiled_can_take(const claim *c);

/* Why not even the least program for this platform runs on this machine, or NULL. */
const char *compiled_why_not_here(const setting *where);

/* Gives each case its verdict, which is undecided if its rule took no part. Returns NULL, or the
   error that stopped them all. */
const char *compiled_try(const setting *where, compiled_cases *cases, uint64_t seed);

#endif
