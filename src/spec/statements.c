#include "spec/statements.h"

#include "infer/element.h"
#include "infer/types.h"
#include "infer/waist.h"
#include "sexpr/printer.h"
#include "spec/iteration.h"
#include "spec/locals.h"
#include "spec/mistakes.h"
#include "spec/parameter_types.h"
#include "spec/parameters.h"
#include "transform/form.h"
#include "transform/rule.h"

typedef struct {
    spec_scope scope;
    parameter_list parameters;
    term_vector facts, body;
    term *statement; /* the one in hand */
} kernel_builder;

/* Templates */

/* (%object NAME (EXTENT...)): something whose components stand in for its elements. */
static void declare_object(kernel_builder *k, const term *form)
{
    term *type =
        term_with(type_array(term_word(W_I64), form->items[2]->plain), 0, term_word(W_OBJECT_OF));
    spec_name *bound = scope_bind_once(&k->scope, form->items[1], NULL);
    bound->value = term_variable(bound->name->text, VARIABLE_VALUE, type);
}

typedef struct {
    term_vector names, variables;
} placeholders;

static term *declare_placeholder(void *context, term *name)
{
    placeholders *p = context;
    if (!match_is_variable(name))
        return NULL;
    if (terms_add_new(&p->names, name))
        terms_add(&p->variables, term_variable(name->text, VARIABLE_PARAMETER, NULL));
    return p->variables.items[term_find(terms_list(&p->names), name)];
}

/* (%component NAME OBJECT (PATTERN...) BODY) becomes a method-transform. */
static void define_component(kernel_builder *k, const term *form)
{
    engine *e = k->scope.engine;
    term *object = resolve_expression(&k->scope, form->items[2])->plain;
    if (object->kind != TERM_VARIABLE || !object->type || object->type->head != W_OBJECT_OF)
        diag_fail(form->items[2]->origin, "%s is not a declared template, so it has no components",
                  print_term(form->items[2]));
    term *key = LIST(form->items[1], object, form->items[3]);
    if (engine_find(e, "component", key))
        diag_fail(form->items[2]->origin, "%s has the component %s already", object->text,
                  form->items[1]->text);
    engine_register(e, "component", key, key);
    placeholders p = {0};
    spec_scope inside = k->scope;
    inside.declare = declare_placeholder;
    inside.context = &p;
    term *body = resolve_expression(&inside, form->items[4]);
    rules_add_method(
        e, term_at(form->items[1]->plain, form->origin), term_cons(object, form->items[3]),
        FORM(W_BRACES, term_symbol("substitute"), FORM(W_BRACES, term_symbol("quote"), body),
             terms_list(&p.variables), terms_list(&p.names)));
}

/* Kernels */

static bool awaits_value(const spec_name *name)
{
    return name && name->output && !name->value;
}

/* What a loop emits may be an output. */
static void resolve_iterate(kernel_builder *k, const term *form)
{
    FOR_ITEMS (final, iteration_resolve(&k->scope, form)) {
        term *name = final->items[0];
        spec_name *target = scope_lookup(&k->scope, name);
        if (!awaits_value(target)) {
            locals_give_name(&k->scope, form, name, final->items[1], &k->body);
            continue;
        }
        term *rows = term_at(term_symbol(" rows"), name->origin);
        scope_bind(&k->scope, rows, final->items[1]);
        parameters_define(&k->parameters, target,
                          term_at(LIST(term_symbol("="), name, rows), form->origin), &k->body);
    }
}

static void resolve_statement(void *context);

/* What one statement is sugar for. */
static void resolve_sugared(kernel_builder *k, const term *statements)
{
    FOR_OPERANDS (statement, statements) {
        k->statement = statement;
        resolve_statement(k);
    }
}

static void resolve_statement(void *context)
{
    kernel_builder *k = context;
    term *form = locals_as_definition(resolve_sugar(k->scope.engine, k->statement));
    spec_name *target = form->count == 3 ? scope_lookup(&k->scope, form->items[1]) : NULL;
    if (form->head == W_STATEMENTS)
        resolve_sugared(k, form);
    else if (term_is_form(form, "=") && awaits_value(target))
        parameters_define(&k->parameters, target, form, &k->body);
    else if (term_is_form(form, "iterate"))
        resolve_iterate(k, form);
    else if (term_is_form(form, "input") || term_is_form(form, "output"))
        parameters_declare(&k->parameters, form);
    else if (term_is_form(form, "facts"))
        terms_add_all(&k->parameters.late_facts, form, 1);
    else if (form->head == W_INCLUDED)
        locals_include(&k->scope, form);
    else if (form->head == W_OBJECT)
        declare_object(k, form);
    else if (form->head == W_COMPONENT)
        define_component(k, form);
    else if (!locals_resolve(&k->scope, form, &k->body))
        mistakes_unknown_statement(k->scope.engine, form);
}

/* Gives false if a statement failed. Text outside parentheses gets one error for its line. */
static bool resolve_statements(kernel_builder *k, const term *statements)
{
    bool all_hold = true;
    const term *stray = NULL;
    FOR_OPERANDS (form, statements) {
        spec_name *before = k->scope.names;
        k->statement = form;
        bool follows_stray =
            stray && form->origin && source_share_line(stray->origin, form->origin);
        if (!follows_stray && engine_attempt(k->scope.engine, resolve_statement, k))
            continue;
        all_hold = false;
        stray = follows_stray || (form->kind != TERM_LIST && form->origin) ? form : NULL;
        k->scope.names = before;
        mistakes_excuse_names(&k->scope, form);
    }
    return all_hold;
}

static void check_outputs(void *context)
{
    const kernel_builder *k = context;
    bool has_output = false;
    for (const spec_name *known = k->scope.names; known; known = known->earlier) {
        has_output |= known->output != NULL;
        if (known->output && !known->value)
            diag_fail(known->name->origin, "the output %s is never defined; add (= %s ...)",
                      known->name->text, known->name->text);
    }
    if (!has_output)
        diag_fail(k->statement->origin,
                  "there is no (output ...) here, so there is nothing to compute");
}

static term *first_precision(const engine *e, const term *statements)
{
    FOR_OPERANDS (form, statements)
        if ((term_is_form(form, "input") || term_is_form(form, "output")) && form->count > 2 &&
            parameter_types_holds_f64(e, statements, form->items[2]))
            return term_word(W_F64);
    return term_word(W_F32);
}

static term *resolve_kernel(engine *e, const char *name, const term_vector *forms,
                            const source_position *where)
{
    term *statements = resolve_sugar(e, term_at(terms_form(W_STATEMENTS, forms), where));
    kernel_builder k = {.scope = {.engine = e,
                                  .border = locals_first_border(),
                                  .precision = first_precision(e, statements),
                                  .goes_on = true}};
    k.parameters.scope = &k.scope;
    bool all_hold = resolve_statements(&k, statements);
    FOR_ITEMS (fact, terms_list(&k.parameters.late_facts))
        terms_add(&k.facts,
                  FORM(W_FACT, resolve_expression(&k.scope, fact), term_string(print_term(fact))));
    k.statement = term_at(statements, where);
    if (all_hold)
        engine_attempt(e, check_outputs, &k);
    terms_add_all(&k.parameters.declared, terms_list(&k.parameters.sizes), 0);
    return FORM(W_KERNEL, term_string(e->chosen_name ? e->chosen_name : name),
                terms_form(W_LIST, &k.parameters.declared), terms_form(W_LIST, &k.facts),
                terms_form(W_DO, &k.body));
}

static term *resolve_kernels(engine *e, const term *statements)
{
    term_vector outside = {0};
    term_vector kernels = {0};
    term_vector names = {0};
    const term *unclaimed = NULL;
    FOR_OPERANDS (form, statements) {
        if (!term_is_form(form, "kernel")) {
            terms_add(&outside, form);
            unclaimed = unclaimed ? unclaimed : form;
            continue;
        }
        form_need(form->count > 1 && form->items[1]->kind == TERM_SYMBOL, form,
                  "(kernel NAME STATEMENT...)");
        if (!terms_add_new(&names, form->items[1]))
            diag_fail(form->items[1]->origin, "there is already a kernel called %s",
                      form->items[1]->text);
        term_vector all = {0};
        terms_add_all(&all, terms_list(&outside), 0);
        terms_add_all(&all, form, 2);
        terms_add(&kernels, resolve_kernel(e, form->items[1]->text, &all, form->origin));
        unclaimed = NULL;
    }
    if (kernels.count && unclaimed)
        diag_fail(unclaimed->origin, "no kernel follows this statement, so it belongs to none");
    if (!kernels.count)
        terms_add(&kernels, resolve_kernel(e, e->kernel_name, &outside, statements->origin));
    return terms_form(W_PROGRAM, &kernels);
}

typedef struct {
    engine *engine;
    term *program;
} attempt;

static void attempt_kernels(void *context)
{
    attempt *a = context;
    a->program = resolve_kernels(a->engine, a->program);
}

term *statements_resolve(engine *e, term *statements)
{
    attempt a = {e, statements};
    if (!engine_attempt(e, attempt_kernels, &a))
        diag_report(&e->errors);
    return a.program;
}
