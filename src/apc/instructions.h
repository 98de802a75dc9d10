/* Instruction sets, as packs describe them, and the choice of instructions.

   The vectoriser speaks a neutral vocabulary, laid out in packs/targets/vectors.pack. An
   instruction's pattern in that vocabulary is its meaning. An operation that a set has no
   instruction for is rewritten into simpler ones by the rules in `vector-fallbacks`. */
#ifndef DSLGEN_APC_INSTRUCTIONS_H
#define DSLGEN_APC_INSTRUCTIONS_H

#include "transform/rule.h"

typedef struct instruction_set {
    int bits;
    const struct instruction_set *base; /* NULL, or the set that has what this one leaves unsaid */
    const char *suffix; /* tells its functions from those of an earlier set of the same width */
    term *attribute;    /* what a function needs in front of it to use the set */
    term *test;         /* the C function that tells whether this processor has it */
    term *registers;    /* ((LANE "C type")...); the last serves every lane not named before it */
    rule_set instructions;
    rule_set all_rules; /* those, then its base's, then the fallbacks; empty until it is used */
    term_table supported;
} instruction_set;

extern const declarer instruction_declarers[];

instruction_set *instructions_of(engine *e, const term *name);

/* The run-time test for the set, as a condition. */
term *instructions_available(engine *e, const term *name);

const char *instructions_register_type(const instruction_set *set, const term *lane);

/* Whether the set can do this operation. Its vector operands should be `register`. Every set can
   do vmath, which is a formula in its other operations. */
bool instructions_support(engine *e, instruction_set *set, term *operation);

/* `t` with every vector operation replaced by (%c ...). */
term *instructions_select(engine *e, instruction_set *set, term *t);

/* The names of the platform's sets, the best first. */
term *instructions_in_order(engine *e);

#endif
