/* Calls of operators in packs. A pack writes them as a spec does, but they must match, and become,
   the calls of a checked program, which are written out in full. */
#ifndef DSLGEN_SPEC_CALLS_H
#define DSLGEN_SPEC_CALLS_H

#include "spec/operator.h"

/* The template with its lists and borders as a checked program spells them. */
term *calls_spell(engine *e, term *template_text);

/* The same for the operands of one call of `op`, which a function or a splice may have made. */
term *calls_spell_operands(const engine *e, const operator_declaration *op, term *call);

/* A rule's declaration with the calls in its pattern and its result spelt so, and given every
   option. An option that the pattern leaves out must have its default; a border or a precision is
   then ?border or ?precision, which the result inherits. A call with a segment in it stays. */
term *calls_complete(engine *e, term *declaration);

/* The same for the default of the option `o`. Fails if it is not of the option's kind. */
term *calls_spell_default(engine *e, const operand *o, term *syntax);

/* After audit_rules, and as it does: fails at what is plainly wrong in an operator's meaning. */
void calls_check_meanings(engine *e, bool shipped_too);

#endif
