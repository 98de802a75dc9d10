#include "spec/rowwise.h"

#include "infer/types.h"
#include "infer/waist.h"
#include "spec/meaning.h"
#include "spec/operator.h"

typedef struct {
    engine *engine;
    const term *head;
    term *key;
    term_table done;
    bool has_failed;
} mover;

/* The positions, as a list of integers; or false. */
static term *row_operands(engine *e, const operator_declaration *op, term *call)
{
    if (!op->is_pointwise)
        return CALL(e, "row-operands", call);
    term_vector positions = {0};
    for (int at = 1; at < call->count; at++) {
        const operand *o = operator_operand(op, call, at);
        if (o && o->kind <= OPERAND_TEST)
            terms_add(&positions, term_integer(at));
    }
    return terms_list(&positions);
}

static term *source_of(mover *m, term *t)
{
    if (m->has_failed || !type_rank(t))
        return t;
    term *result = table_get(&m->done, t);
    if (result)
        return result;
    const operator_declaration *op = operator_of(m->engine, t);
    if (op && term_equal(op->name, m->head) && t->count > 2) {
        m->has_failed = m->key && m->key != t->items[1];
        m->key = t->items[1];
        return t->items[2];
    }
    const term *positions = op ? row_operands(m->engine, op, t) : match_truth(false);
    m->has_failed = !match_is_true(positions);
    result = t;
    FOR_ITEMS (position, positions) {
        int at = (int)position->integer;
        result = term_with(result, at, source_of(m, t->items[at]));
    }
    return table_put(&m->done, t, result);
}

static bool holds_call(term *t, const term *head, term_table *seen)
{
    if (!t->count || !table_visit(seen, t))
        return false;
    FOR_ITEMS (item, t)
        if (holds_call(item, head, seen))
            return true;
    return term_equal(t->items[0], head);
}

term *rowwise_source(engine *e, term *arguments)
{
    mover m = {.engine = e, .head = arguments->items[0]};
    term *values = term_rest(arguments, 1);
    if (!holds_call(values, m.head, &(term_table){0}))
        return match_truth(false);
    /* In the body of a function, the parameters have no types until it is applied. */
    FOR_ITEMS (variable, waist_free_variables(values))
        if (!variable->type)
            return match_truth(false);
    term_vector sources = {0};
    FOR_ITEMS (value, values)
        terms_add(&sources, source_of(&m, meaning_check(e, &(term_table){0}, value)));
    return m.key && !m.has_failed ? term_cons(m.key, terms_list(&sources)) : match_truth(false);
}
