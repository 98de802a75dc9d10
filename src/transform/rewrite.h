/* Rewriting strategies. Each visits a shared term once, and each is bounded by fuel. */
#ifndef DSLGEN_TRANSFORM_REWRITE_H
#define DSLGEN_TRANSFORM_REWRITE_H

#include "transform/rule.h"

/* Counts the rules that fire while one term is brought to rest. All zeros is a full tank. */
typedef struct {
    int nested;
    const rule *recent[8];
} fuel;

/* Call these around the rewriting of a rule's result. Running out names the rules that cycle. */
void fuel_burn(fuel *tank, const rule *fired);
void fuel_restore(fuel *tank);

/* Operands first, until no rule applies anywhere. What a deferred rule carries lands in the
   nearest ancestor with its destination's head, before the item that it came from. */
term *rewrite_bottom_up(engine *e, rule_set *rules, term *subject);

/* The whole first, so a rule for a large pattern wins over the rules for its parts. */
term *rewrite_top_down(engine *e, rule_set *rules, term *subject);

/* The root only, until no rule applies there. */
term *rewrite_root(engine *e, rule_set *rules, term *subject);

/* `result` as the replacement of `subject`: at its position if that is syntax. */
term *rewrite_replace(term *result, const term *subject);

#endif
