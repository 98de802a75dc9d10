#include "apc/dead.h"

#include "infer/types.h"
#include "infer/waist.h"
#include "pe/partial.h"

typedef struct {
    facts *known;
    term_table needed; /* variables */
} sweeper;

static void need(sweeper *s, term *t)
{
    FOR_ITEMS (variable, waist_free_variables(t)) {
        if (!table_visit(&s->needed, variable))
            continue;
        if (variable->type)
            need(s, variable->type);
        if (variable->notes->needed_if)
            need(s, variable->notes->needed_if);
    }
}

static bool is_needed(const sweeper *s, const term *variable)
{
    return variable->notes->pinned || variable->notes->is_input || table_get(&s->needed, variable);
}

/* The form with only those operands that are `live`. */
static term *those(const term *form, const bool *live)
{
    term_vector kept = {0};
    for (int at = 0; at < form->count; at++)
        if (!at || live[at - 1])
            terms_add(&kept, form->items[at]);
    return terms_list(&kept);
}

/* The same for a %tuple, which gives way to its field if only one is left. */
static term *fields(const term *tuple, const bool *live)
{
    term *fewer = those(tuple, live);
    return fewer->count == 2 ? fewer->items[1] : fewer;
}

static term *sweep_block(sweeper *s, const term *block);

/* A state is live if the loop's result, its test or a live state needs it. */
static term *sweep_while(sweeper *s, term *loop, bool *live)
{
    const term *states = loop->items[WHILE_STATES];
    term *body = loop->items[WHILE_BODY];
    need(s, loop->items[WHILE_TEST]);
    for (bool has_grown = true; has_grown;) {
        term *whole = loop->items[WHILE_BODY];
        body = sweep_block(s, term_with(whole, whole->count - 1, those(term_last(whole), live)));
        has_grown = false;
        for (int k = 0; k + 1 < states->count; k++)
            if (!live[k] && is_needed(s, states->items[k + 1]))
                has_grown = live[k] = true;
    }
    loop = term_with(loop, WHILE_STARTS, those(loop->items[WHILE_STARTS], live));
    return term_with(term_with(loop, WHILE_STATES, those(states, live)), WHILE_BODY, body);
}

/* A tuple of new variables, one for each field of `parameter`. */
static term *taken_apart(const term *parameter)
{
    term_vector parts = {0};
    FOR_OPERANDS (type, parameter->type)
        terms_add(&parts, term_variable(parameter->text, VARIABLE_PARAMETER, type));
    return terms_form(W_TUPLE, &parts);
}

/* `t` with a new parameter, which has only the live fields, in the place of `parts`. */
static term *put_together(term *t, term *parts, const bool *live, term **parameter)
{
    term *kept = fields(parts, live);
    *parameter = term_variable(parts->items[1]->text, VARIABLE_PARAMETER, type_of(kept));
    term_vector values = {0};
    FOR_ITEMS (part, waist_fields(kept))
        terms_add(&values, part == kept ? *parameter
                                        : FORM(W_FIELD, term_integer(values.count), *parameter));
    return waist_substitute(t, waist_fields(kept), terms_list(&values));
}

/* A running total is live if a live one is worked out from it. */
static term *sweep_reduction(const sweeper *s, term *loop, bool *live)
{
    const term *combine = loop->items[REDUCE_COMBINE];
    term *left = taken_apart(combine->items[1]->items[1]);
    term *right = taken_apart(combine->items[1]->items[2]);
    term *steps = pe_simplify(s->known, waist_apply(combine, left, right));
    if (steps->head != W_TUPLE)
        return NULL;
    for (bool has_grown = true; has_grown;) {
        has_grown = false;
        for (int at = 1; at < steps->count; at++)
            if (!live[at - 1] &&
                waist_mentions_any(those(steps, live), LIST(left->items[at], right->items[at])))
                has_grown = live[at - 1] = true;
    }
    if (those(steps, live) == steps)
        return NULL;
    term *x = NULL;
    term *y = NULL;
    steps = put_together(put_together(fields(steps, live), left, live, &x), right, live, &y);
    loop = term_with(loop, REDUCE_COMBINE, FORM(W_FN, FORM(W_BIND, x, y), steps));
    loop = term_with(loop, REDUCE_ZERO, fields(loop->items[REDUCE_ZERO], live));
    return term_with(loop, REDUCE_VALUE, fields(loop->items[REDUCE_VALUE], live));
}

/* The loop for the live fields, to which it may add; NULL if they cannot be had alone. */
static term *sweep_fields(sweeper *s, term *loop, bool *live)
{
    if (loop->head == W_WHILE)
        return sweep_while(s, loop, live);
    if (loop->head == W_TUPLE)
        return fields(loop, live);
    if (loop->head == W_REDUCE && loop->items[REDUCE_ZERO]->head == W_TUPLE &&
        loop->items[REDUCE_VALUE]->head == W_TUPLE)
        return sweep_reduction(s, loop, live);
    int at = loop->head == W_COLLECT ? COLLECT_VALUE : loop->head == W_FILTER ? FILTER_VALUE : 0;
    return at && loop->items[at]->head == W_TUPLE
               ? term_with(loop, at, fields(loop->items[at], live))
               : NULL;
}

/* NULL if nothing of it is needed. */
static term *sweep_definition(sweeper *s, term *statement)
{
    term *targets = waist_fields(statement->items[DEFINE_TARGET]);
    term *value = statement->items[DEFINE_VALUE];
    bool *live = NEW_ARRAY(bool, targets->count);
    int live_count = 0;
    for (int k = 0; k < targets->count; k++) {
        live[k] = is_needed(s, targets->items[k]);
        live_count += live[k];
    }
    if (!live_count)
        return NULL;
    bool has_states = value->head == W_WHILE;
    term *less = has_states || live_count < targets->count ? sweep_fields(s, value, live) : NULL;
    if (!less)
        return statement;
    targets = (has_states ? those : fields)(statement->items[DEFINE_TARGET], live);
    return term_with(term_with(statement, DEFINE_TARGET, targets), DEFINE_VALUE, less);
}

static term *sweep_block(sweeper *s, const term *block)
{
    term **kept = NEW_ARRAY(term *, block->count);
    int first = block->count;
    for (int at = block->count - 1; at > 0; at--) {
        term *statement = block->items[at];
        statement = statement->head == W_DEFINE ? sweep_definition(s, statement) : statement;
        if (!statement)
            continue;
        need(s, statement);
        kept[--first] = statement;
    }
    kept[--first] = block->items[0];
    return term_list(kept + first, block->count - first);
}

term *dead_drop(facts *known, term *block)
{
    return sweep_block(&(sweeper){.known = known}, block);
}
