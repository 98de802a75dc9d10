#include "spec/locals.h"

#include "spec/iteration.h"
#include "spec/mistakes.h"
#include "spec/records.h"
#include "spec/shown.h"
#include "transform/form.h"

void locals_give_name(spec_scope *scope, const term *statement, term *name, term *value,
                      term_vector *named)
{
    value = scope_bind_once(scope, name, FORM(W_NAMED, name->plain, value))->value;
    terms_add(named, value);
    shown_add(scope->engine, named, name, statement, value);
}

static void name_value(spec_scope *scope, const term *form, term_vector *named)
{
    if (form->count != 3)
        mistakes_malformed_definition(scope->engine, form);
    term *name = form->items[1];
    term *value = resolve_expression(scope, form->items[2]);
    bool is_sugars_own = name->kind == TERM_SYMBOL && name->text[0] == ' ';
    if (is_sugars_own)
        scope_bind(scope, name, value);
    else
        locals_give_name(scope, form, name, value, named);
}

term *locals_as_definition(term *form)
{
    if (!term_is_form(form, "recurrence"))
        return form;
    return term_at(LIST(term_symbol("="), form->count > 1 ? form->items[1] : form, form),
                   form->origin);
}

static void define_function(spec_scope *scope, const term *form)
{
    form_need(form->count >= 3 && form->items[1]->count, form,
              "(define (NAME PARAMETER...) STATEMENT... VALUE)");
    spec_name *function = scope_bind_once(scope, form->items[1]->items[0], NULL);
    spec_scope inside = *scope;
    term_vector parameters = {0};
    FOR_OPERANDS (name, form->items[1]) {
        spec_name *parameter = scope_bind(&inside, name, NULL);
        if (term_find(term_rest(form->items[1], 1), name) < parameters.count)
            diag_fail(name->origin, "%s has two parameters called %s", function->name->text,
                      name->text);
        parameter->value = term_variable(name->text, VARIABLE_PARAMETER, NULL);
        terms_add(&parameters, parameter->value);
    }
    function->parameters = terms_list(&parameters);
    for (int at = 2; at < form->count - 1; at++)
        if (!locals_resolve(&inside, form->items[at], &(term_vector){0}))
            diag_fail(form->items[at]->origin,
                      "before its value, a define may hold only statements that name things");
    function->value = resolve_expression(&inside, term_last(form));
}

/* A statement may be sugar for (%statements STATEMENT...). */
static bool resolve_sugared(spec_scope *scope, term *form, term_vector *named)
{
    const term *statements = resolve_sugar(scope->engine, form);
    if (statements->head != W_STATEMENTS)
        return false;
    FOR_OPERANDS (statement, statements)
        if (!locals_resolve(scope, statement, named))
            return false;
    return true;
}

bool locals_resolve(spec_scope *scope, term *form, term_vector *named)
{
    if (term_is_form(form, "=")) {
        name_value(scope, form, named);
    } else if (term_is_form(form, "recurrence")) {
        name_value(scope, locals_as_definition(form), named);
    } else if (term_is_form(form, "iterate")) {
        FOR_ITEMS (final, iteration_resolve(scope, form))
            locals_give_name(scope, form, final->items[0], final->items[1], named);
    } else if (term_is_form(form, "emit")) {
        diag_fail(form->origin, "emit can stand only among the statements of an iterate");
    } else if (term_is_form(form, "define")) {
        define_function(scope, form);
    } else if (term_is_form(form, "record")) {
        records_declare(scope, form);
    } else if (term_is_form(form, "border")) {
        form_need(form->count == 2, form, "(border MODE)");
        scope->border = resolve_border(scope, form->items[1]);
    } else if (term_is_form(form, "precision")) {
        form_need(form->count == 2, form, "(precision f32) or (precision f64)");
        scope->precision = resolve_precision(form->items[1]);
    } else {
        return resolve_sugared(scope, form, named);
    }
    return true;
}

/* Included files */

static bool mentions_any(const term *syntax, const term_vector *names)
{
    FOR_ITEMS (item, syntax)
        if (mentions_any(item, names))
            return true;
    return terms_have(names, syntax);
}

term *locals_first_border(void)
{
    return FORM(W_BORDER, term_symbol("clamp"));
}

void locals_include(spec_scope *scope, const term *included)
{
    spec_scope inside = {
        .engine = scope->engine, .border = locals_first_border(), .precision = scope->precision};
    term_vector private_names = {0};
    FOR_OPERANDS (form, included) {
        bool is_private = term_is_form(form, "input") || term_is_form(form, "output") ||
                          (!term_is_form(form, "define") && !term_is_form(form, "record") &&
                           mentions_any(form, &private_names));
        if (form->head == W_INCLUDED)
            locals_include(&inside, form);
        else if (is_private && form->count > 1)
            terms_add(&private_names, form->items[1]);
        else
            locals_resolve(&inside, form, &(term_vector){0});
    }
    for (const spec_name *function = inside.names; function; function = function->earlier) {
        const spec_name *known = scope_lookup(scope, function->name);
        if (function->record)
            records_include(scope, function);
        else if (function->parameters && !(known && known->name == function->name))
            scope_bind_once(scope, function->name, function->value)->parameters =
                function->parameters;
    }
}
