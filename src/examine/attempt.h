/* Running a pack's code where it may well fail, on an engine that must go on working afterwards. */
#ifndef DSLGEN_EXAMINE_ATTEMPT_H
#define DSLGEN_EXAMINE_ATTEMPT_H

#include "infer/facts.h"
#include "transform/rule.h"

/* Like diag_catch, with `known` as its engine's facts meanwhile. */
const char *attempt(facts *known, void (*body)(void *), void *context);

typedef struct {
    term *result;      /* or NULL */
    const char *error; /* or NULL */
} outcome;

outcome attempt_change(facts *known, term *(*change)(engine *e, term *t), term *t);
outcome attempt_rule(facts *known, const rule *r, term *subject);

/* An error's message, without its place. */
const char *attempt_message(const char *error);

#endif
