#include "apc/scalars.h"

#include "infer/types.h"
#include "infer/waist.h"
#include "pe/partial.h"

typedef struct {
    facts *known;
    term_table done, names, fixed;
    term_vector definitions;
} namer;

static bool is_rounded_input(term *t)
{
    if (t->head != W_CONVERT || type_number(t) != W_I64 || type_number(t->items[2]) == W_I64)
        return false;
    FOR_ITEMS (variable, waist_free_variables(t))
        if (!variable->notes->is_input || type_is_array(variable->type))
            return false;
    return waist_free_variables(t)->count > 0;
}

/* What the shape of an input or output holds must stay as the signature has it. */
static void fix_parts(namer *n, term *t)
{
    if (is_rounded_input(t))
        table_visit(&n->fixed, pe_simplify(n->known, t));
    FOR_ITEMS (item, t)
        fix_parts(n, item);
}

static void fix_shapes(namer *n, term *t, term_table *seen)
{
    if (!table_visit(seen, t))
        return;
    if (t->kind == TERM_VARIABLE && t->type && (t->notes->is_input || t->notes->is_output))
        fix_parts(n, t->type);
    FOR_ITEMS (item, t)
        fix_shapes(n, item, seen);
}

static term *variable_for(namer *n, term *value, const char *label)
{
    term *variable = table_get(&n->names, value);
    if (variable)
        return variable;
    const char *input = waist_free_variables(value)->items[0]->text;
    variable = term_variable(label ? label : text_format("from-%s", input), VARIABLE_VALUE,
                             term_word(W_I64));
    variable->notes->is_input = true;
    variable->notes->bounds = range_as_bounds(range_of(n->known, value), W_I64);
    terms_add(&n->definitions, FORM(W_DEFINE, variable, value));
    return table_put(&n->names, value, variable);
}

static term *named(void *context, term *t)
{
    namer *n = context;
    term *result = t->count || t->kind == TERM_VARIABLE ? table_get(&n->done, t) : t;
    if (result)
        return result;
    if (t->kind == TERM_VARIABLE && t->type)
        t->type = named(n, t->type);
    term *value = is_rounded_input(t) ? pe_simplify(n->known, t) : NULL;
    if (value && is_rounded_input(value) && !table_get(&n->fixed, value))
        return table_put(&n->done, t, variable_for(n, value, t->label));
    return table_put(&n->done, t, value ? t : term_map(t, named, n));
}

term *scalars_name(facts *known, term *block)
{
    namer n = {.known = known};
    fix_shapes(&n, block, &(term_table){0});
    block = named(&n, block);
    terms_add_all(&n.definitions, block, 1);
    return terms_form(W_DO, &n.definitions);
}

bool scalars_is_definition(const term *statement)
{
    const term *target = statement->head == W_DEFINE ? statement->items[DEFINE_TARGET] : statement;
    return target->kind == TERM_VARIABLE && target->notes->is_input;
}
