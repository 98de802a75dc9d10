#include "spec/literals.h"

#include "infer/types.h"
#include "spec/meaning.h"

/* Whether `t` holds a float that is not a literal. */
static bool has_settled_float(term *t)
{
    if (t->head != W_BRACKETS)
        return !t->is_literal && element_is_float(type_number(t));
    FOR_OPERANDS (item, t)
        if (has_settled_float(item))
            return true;
    return false;
}

static term *settle(void *type, term *t)
{
    if (t->head == W_BRACKETS)
        return term_map(t, settle, type);
    return t->is_literal ? term_float(t->real, ((const term *)type)->word) : t;
}

static bool is_peer(const operator_declaration *op, const term *call, int at)
{
    const operand *o = operator_operand(op, call, at);
    return o && o->kind <= OPERAND_TEMPLATE && call->items[at]->kind != TERM_SYMBOL;
}

typedef struct {
    engine *engine;
    const operator_declaration *op;
    const term *call;
    word type;
    int next; /* the position of the item in hand */
} settler;

static term *settle_operand(void *context, term *t)
{
    settler *s = context;
    int at = s->next++;
    if (at == 0 || !is_peer(s->op, s->call, at) || has_settled_float(t))
        return t;
    return meaning_check(s->engine, &(term_table){0}, settle(term_word(s->type), t));
}

term *literals_settle(engine *e, const operator_declaration *op, term *call)
{
    word beside = W_NONE;
    word written = W_NONE;
    for (int at = 1; at < call->count; at++) {
        if (!is_peer(op, call, at) || !element_is_float(type_number(call->items[at])))
            continue;
        word *widest = has_settled_float(call->items[at]) ? &beside : &written;
        if (type_number(call->items[at]) > *widest)
            *widest = type_number(call->items[at]);
    }
    return written ? term_map(call, settle_operand,
                              &(settler){e, op, call, beside ? beside : written, 0})
                   : call;
}
