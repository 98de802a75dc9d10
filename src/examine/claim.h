/* A claim that two terms have one value wherever some facts hold, and a search for values that
   refute it. The reference evaluator is the judge. */
#ifndef DSLGEN_EXAMINE_CLAIM_H
#define DSLGEN_EXAMINE_CLAIM_H

#include "infer/facts.h"
#include "run/values.h"

typedef struct {
    facts *known;
    term *before, *after; /* in the spec language or the waist */
    bool is_loose;        /* equal numbers will do, whatever their types, and 0 equals -0 */
    bool is_of_reals;     /* so for a float result, arrays hold numbers too small to round */
} claim;

typedef enum { CLAIM_HOLDS, CLAIM_FAILS, CLAIM_UNDECIDED } verdict_kind;

typedef struct {
    verdict_kind kind;
    const char *text; /* if it fails, indented lines that show how; if undecided, why */
} verdict;

/* Types, shapes and bits must be the same, with the allowances of `dslgen check`: see
   run/judge.h. So floats may be regrouped unless the platform has (Float Strict). */
verdict claim_try(const claim *c, values_source *source, int rounds);

/* The first part of a waist term that the evaluator does not know, or NULL. Calls of operators are
   known. */
const term *claim_obstacle(const engine *e, term *t);

/* The first position at which `found` is not what the evaluator gave for `before`, or -1. */
int64_t claim_first_difference(term *before, const array *wanted, const array *found);

bool claim_is_strict(engine *e);

#endif
