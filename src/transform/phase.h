/* Phases: the ordered list that a pack gives, each with its rules, its steps and its grammar. */
#ifndef DSLGEN_TRANSFORM_PHASE_H
#define DSLGEN_TRANSFORM_PHASE_H

#include "transform/rule.h"

struct phase {
    term *name;
    rule_set *rules;
    term *steps;           /* names of passes */
    term *grammar;         /* the name of what it gives, or NULL */
    bool follows_grammar;  /* it gives what the phase before does, even once that is revised */
    bool has_own_strategy; /* a step other than `rewrite` applies its rules */
    bool is_of_reals;      /* its rules are identities of real numbers, but not of floats */
    term *result;          /* once it has run */
};

extern const declarer phase_declarers[];

/* The rules of a phase, or of a rule set that passes apply on demand. */
rule_set *phase_rules(engine *e, const term *name);

/* Whether anything would apply a rule there. */
bool phase_applies_rules(const engine *e, const term *name);

/* The grammars of what its rules take and give. Their packs are written for the first. It is an
   empty list for rules that work on the user's own text. */
term *phase_grammars(engine *e, const term *name);

/* The name of the phase whose result the evaluator runs: `check`, or else the last that is of
   reals. No bound on errors would cover what they do to floats. */
const char *phase_of_reference(const engine *e);

/* Whether a rule is in such a phase. */
bool phase_has_rule_of_reals(const engine *e, const rule *r);

/* Runs the phases up to the named one, starting from `input`, and gives its result. A phase that
   has run is not run again. */
term *phases_run(engine *e, term *input, const char *last);

/* The program that a phase gave, or that it took; NULL if there is no such phase. */
term *phases_program_at(const engine *e, const char *name, bool is_before);

#endif
