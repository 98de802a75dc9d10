#include "spec/records.h"

#include "spec/parameter_types.h"
#include "transform/form.h"

#include <string.h>

const record_declaration *records_find(const spec_scope *scope, const term *name)
{
    for (const spec_name *known = scope->names; known; known = known->earlier)
        if (known->record && term_equal(known->name, name))
            return known->record;
    return NULL;
}

term *records_resolve_name(const term *syntax)
{
    form_need(syntax->kind == TERM_SYMBOL && !term_is_keyword(syntax) && !strchr(syntax->text, '.'),
              syntax, "the name of a field, with no dot in it");
    return term_at(term_string(syntax->text), syntax->origin);
}

term *records_resolve_field(const spec_scope *scope, term *syntax)
{
    if (syntax->kind == TERM_SYMBOL) {
        const char *dot = strrchr(syntax->text, '.');
        syntax = LIST(dot && dot[1] ? term_symbol(dot + 1) : syntax, syntax);
    }
    form_need(syntax->count == 2 && !syntax->head, syntax, "a field, (NAME VALUE)");
    term *name = records_resolve_name(syntax->items[0]);
    return FORM(
        W_LIST, name,
        FORM(W_NAMED, syntax->items[0]->plain, resolve_expression(scope, syntax->items[1])));
}

/* Declarations */

/* Its operands are the fields in order, each cast to its type. */
static void define_constructor(spec_name *bound, const parameter_type *type)
{
    spec_scope inside = bound->record->home;
    term_vector parameters = {0}, fields = {0};
    terms_add(&fields, term_symbol("record"));
    for (int i = 0; i < type->fields.count; i++) {
        const parameter_type *field = type->fields.items[i];
        term *value = term_variable(field->name->text, VARIABLE_PARAMETER, NULL);
        terms_add(&parameters, value);
        terms_add(&fields, FORM(W_LIST, term_string(field->name->text),
                                resolve_applied(&inside, field->cast, value, field->name)));
    }
    bound->parameters = terms_list(&parameters);
    bound->value = terms_list(&fields);
}

void records_declare(spec_scope *scope, const term *form)
{
    form_need(form->count > 2 && form->items[1]->kind == TERM_SYMBOL, form,
              "(record NAME (FIELD TYPE)...)");
    term *name = form->items[1];
    if (parameter_types_has(scope, name))
        diag_fail(name->origin, "there is already a type called %s", name->text);
    record_declaration *record = NEW(record_declaration);
    *record = (record_declaration){term_rest(form, 2), *scope};
    spec_name *bound = scope_bind(scope, name, NULL);
    bound->record = record;
    define_constructor(bound, parameter_types_find(scope, name, term_list(NULL, 0)));
}

void records_include(spec_scope *scope, const spec_name *bound)
{
    const record_declaration *known = records_find(scope, bound->name);
    if (known && !term_equal(known->fields, bound->record->fields))
        diag_fail(bound->name->origin, "there is already a type called %s", bound->name->text);
    if (known)
        return;
    spec_name *copy = scope_bind(scope, bound->name, bound->value);
    copy->parameters = bound->parameters;
    copy->record = bound->record;
}

/* Names */

term *records_resolve_with(const spec_scope *outer, const term *form)
{
    form_need(form->count == 3, form, "(with RECORD VALUE)");
    spec_scope scope = *outer;
    scope_bind(&scope, term_symbol(" with"), resolve_expression(outer, form->items[1]))->is_opened =
        true;
    return resolve_expression(&scope, form->items[2]);
}

static term *resolve_dotted(const spec_scope *scope, const term *name, const char *dot)
{
    term *record = term_symbol(text_copy(name->text, (size_t)(dot - name->text)));
    return LIST(term_symbol("field"), resolve_expression(scope, term_at(record, name->origin)),
                term_string(dot + 1));
}

/* Which fields a record has is known only when it is checked, so the choice is left until then. */
term *records_resolve_path(const spec_scope *scope, term *name)
{
    const spec_name *bound = scope_lookup(scope, name);
    const char *dot = strrchr(name->text, '.');
    if (!bound && dot && dot > name->text && dot[1] && !term_is_keyword(name))
        return resolve_dotted(scope, name, dot);
    term_vector records = {0};
    for (const spec_name *known = scope->names; known != bound; known = known->earlier)
        if (known->is_opened)
            terms_add(&records, known->value);
    if (!records.count || term_is_keyword(name))
        return NULL;
    bool has_value =
        bound && bound->value && !bound->parameters && !bound->is_recurrence && !bound->is_excused;
    term *otherwise = has_value ? FORM(W_LIST, bound->value) : LIST(term_word(W_LIST));
    return term_cons(
        term_symbol("field-or"),
        term_cons(term_string(name->text), term_cons(otherwise, terms_list(&records))));
}
