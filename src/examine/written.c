#include "examine/written.h"

#include "infer/waist.h"
#include "transform/pack.h"
#include "transform/phase.h"

written_spec written_read(engine *e, const term *statements, const term *expressions)
{
    term_vector forms = {0};
    FOR_ITEMS (statement, statements) {
        if (term_is_form(statement, "use"))
            pack_declare(e, statement);
        else
            terms_add(&forms, statement);
    }
    e->kept_names.count = 0;
    FOR_ITEMS (expression, expressions) {
        /* No name in the example can have a space in it. */
        term *name = term_symbol(text_format("value %d", e->kept_names.count));
        terms_add(&e->kept_names, name);
        terms_add(&forms,
                  term_at(LIST(term_symbol("="), term_at(name, expression->origin), expression),
                          expression->origin));
    }
    term *unused = term_symbol("an output");
    terms_add(&forms, LIST(term_symbol("output"), unused, term_word(W_U8)));
    terms_add(&forms, LIST(term_symbol("="), unused, term_integer(0)));
    for (int i = 0; i < e->phases.count; i++)
        e->phases.items[i]->result = NULL;
    const term *kernel = term_last(phases_run(e, terms_form(W_STATEMENTS, &forms), "check"));

    term_vector variables = {0}, values = {0};
    FOR_OPERANDS (parameter, kernel->items[KERNEL_PARAMETERS])
        if (parameter->head != W_OUTPUT)
            terms_add(&variables, parameter->items[1]);
    FOR_OPERANDS (definition, kernel->items[KERNEL_BODY]) {
        const term *target = definition->items[DEFINE_TARGET];
        if (terms_have(&e->kept_names, term_symbol(target->text)))
            terms_add(&values, definition->items[DEFINE_VALUE]->items[2]);
        else if (target->notes->is_output && !text_equal(target->text, unused->text))
            diag_fail(target->origin, "an example has no outputs");
    }
    return (written_spec){facts_of_kernel(e, kernel), terms_list(&variables), terms_list(&values)};
}

/* Inner terms. The context is the variables in scope, innermost last. */

static term *resolve(void *context, term *syntax);

static term *bind_index(void *context, term *binder)
{
    if (!binder->count || binder->items[0]->kind != TERM_SYMBOL)
        return binder->plain;
    term *bounds = resolve(context, term_rest(binder, 1));
    term *index = term_variable(binder->items[0]->text, VARIABLE_INDEX, term_word(W_I64));
    terms_add(context, index);
    return term_cons(index, bounds);
}

static term *bind_parameter(void *context, term *syntax)
{
    const term *name = syntax->count == 2 ? syntax->items[0] : syntax;
    if (name->word == W_BIND || name->kind != TERM_SYMBOL)
        return syntax->plain;
    term *type = syntax->count ? resolve(context, syntax->items[1]) : term_word(W_I64);
    term *parameter = term_variable(name->text, VARIABLE_PARAMETER, type);
    terms_add(context, parameter);
    return parameter;
}

/* What an item binds stays in scope for the items after it. */
static term *resolve_item(void *context, term *item)
{
    if (item->head == W_OVER || item->head == W_BIND)
        return term_map(item, item->head == W_OVER ? bind_index : bind_parameter, context)->plain;
    return resolve(context, item);
}

static term *resolve(void *context, term *syntax)
{
    term_vector *scope = context;
    if (syntax->kind == TERM_FLOAT)
        return term_float(syntax->real, W_F32);
    if (syntax->head == W_F64 && syntax->count == 2 && syntax->items[1]->kind == TERM_FLOAT)
        return term_float(syntax->items[1]->real, W_F64);
    for (int i = scope->count - 1; i >= 0 && syntax->kind == TERM_SYMBOL; i--)
        if (text_equal(scope->items[i]->text, syntax->text))
            return scope->items[i];
    int outer_count = scope->count;
    term *resolved = term_map(syntax, resolve_item, scope)->plain;
    scope->count = outer_count;
    return resolved;
}

term *written_term(const term *variables, term *syntax)
{
    term_vector scope = {0};
    terms_add_all(&scope, variables, 0);
    return resolve(&scope, syntax);
}

/* Comparing */

typedef struct {
    const term *declared;
    term_table written_for, made_for;
} renaming;

static bool are_renamed(renaming *r, const term *made, const term *written)
{
    if (!table_get(&r->written_for, made) && !table_get(&r->made_for, written)) {
        table_put(&r->written_for, made, (void *)written);
        table_put(&r->made_for, written, (void *)made);
    }
    return table_get(&r->written_for, made) == written;
}

static bool are_alike(renaming *r, const term *made, const term *written)
{
    if (made == written)
        return true;
    if (made->kind == TERM_VARIABLE)
        return term_find(r->declared, made) < 0 && term_find(r->declared, written) < 0 &&
               (written->kind == TERM_VARIABLE || written->kind == TERM_SYMBOL) &&
               are_renamed(r, made, written);
    if (made->kind != written->kind || made->count != written->count)
        return false;
    if (made->kind == TERM_SYMBOL)
        return made->folded == written->folded;
    if (made->kind == TERM_FLOAT)
        return (made->is_literal || written->is_literal) &&
               term_float(made->real, W_F32) == term_float(written->real, W_F32);
    for (int i = 0; i < made->count; i++)
        if (!are_alike(r, made->items[i], written->items[i]))
            return false;
    return made->kind == TERM_LIST;
}

bool written_are_alike(const term *variables, const term *made, const term *written)
{
    return are_alike(&(renaming){.declared = variables}, made->plain, written->plain);
}
