/* Operations made to fit a rule's pattern, from the signatures in signatures.pack. Their operands
   are numbers, variables and other operations. The matcher has the last word on whether one fits:
   guards and the like are left to it. */
#ifndef DSLGEN_TESTS_INSTRUCTIONS_SAMPLES_H
#define DSLGEN_TESTS_INSTRUCTIONS_SAMPLES_H

#include "lanes.h"
#include "transform/rule.h"

typedef struct {
    engine *engine;
    dice dice;
    term_table variables; /* (NUMBER TYPE) -> the variable, so that equal samples are one term */
} sampler;

/* Loads the signatures into the engine. */
void samples_load(engine *e, const char *path);

/* The signatures of an operation; none if it is not in the vocabulary. */
term *samples_signatures(const engine *e, const term *name);

/* The names of the operations that the rule's pattern can have at its root; or anywhere. */
term *samples_names(const engine *e, const rule *r, bool is_root_only);

/* Different operations with this signature that may match the rule. */
term *samples_of(sampler *s, const rule *r, const term *signature);

/* `host` with one of its registers replaced by something that one of the operands in the rule's
   pattern may match; or NULL. */
term *samples_inside(sampler *s, const rule *r, term *host);

/* Adds the variables of an operation, each once. */
void samples_add_variables(term_vector *variables, term *operation);

#endif
