#include "spec/statements.h"

#include "infer/element.h"
#include "infer/types.h"
#include "infer/waist.h"
#include "sexpr/printer.h"
#include "spec/capacities.h"
#include "spec/locals.h"
#include "spec/mistakes.h"
#include "spec/pack_types.h"
#include "spec/shown.h"
#include "transform/form.h"
#include "transform/rule.h"

typedef struct {
    spec_scope scope;
    term_vector parameters, sizes, facts, body;
    term_vector late_facts; /* syntax: a fact may name a size before any shape does */
    term_vector counted;    /* the capacities whose rows are defined */
    term_table types;       /* a parameter -> its parameter_type */
    term *statement;        /* the one in hand */
} kernel_builder;

/* Declarations */

static term *declare_size(void *context, term *name)
{
    kernel_builder *k = context;
    if (term_is_symbol(name, "?"))
        diag_fail(name->origin, "? can stand only for the whole first extent of an output; "
                                "here, give the size a name");
    const spec_name *known = scope_lookup(&k->scope, name);
    if (known)
        return known->value;
    term *size = term_variable(name->text, VARIABLE_SIZE, term_word(W_I64));
    size->notes->bounds = LIST(term_integer(0), term_integer(LARGEST_EXTENT));
    terms_add(&k->sizes, FORM(W_SIZE, size));
    return scope_bind(&k->scope, name, size)->value;
}

static term *resolve_list(const spec_scope *scope, const term *syntax)
{
    term_vector items = {0};
    FOR_ITEMS (item, syntax)
        terms_add(&items, resolve_expression(scope, item));
    return terms_form(W_LIST, &items);
}

/* The value that a spec sees in what is stored. */
static term *as_read(const spec_scope *scope, const parameter_type *type, term *stored,
                     const term *name)
{
    spec_scope inside = *scope;
    scope_bind(&inside, term_symbol(" stored"), stored);
    return type->read
               ? resolve_expression(&inside,
                                    term_at(LIST(type->read, term_symbol(" stored")), name->origin))
               : stored;
}

static void declare_parameter(kernel_builder *k, const term *form)
{
    bool is_input = term_is_form(form, "input");
    term *operands = form_operands(form, is_input ? ":range" : "");
    form_need(operands->count == 2 || operands->count == 3, form,
              is_input ? "(input NAME TYPE [SHAPE] [:range (LOW HIGH)])"
                       : "(output NAME TYPE [SHAPE])");
    term *name = operands->items[0];
    const parameter_type *declared = pack_types_find(k->scope.engine, operands->items[1]);
    term *type = declared->stored->plain;
    term *shape = operands->count == 3 ? operands->items[2] : term_list(NULL, 0);
    form_need(shape->kind == TERM_LIST && shape->head != W_BRACKETS, shape,
              "a shape such as (m n)");
    term_vector axes = {0};
    terms_add_all(&axes, shape, 0);
    terms_add_all(&axes, declared->axes, 0);
    shape = term_at(terms_list(&axes), shape->origin ? shape->origin : form->origin);
    if (shape->count > HIGHEST_RANK)
        diag_fail(shape->origin, "an array may have at most %d axes", HIGHEST_RANK);
    spec_scope in_shape = k->scope;
    in_shape.declare = declare_size;
    in_shape.context = k;
    term *open = shape;
    if (!is_input && shape->count && term_is_symbol(shape->items[0], "?") &&
        name->kind == TERM_SYMBOL)
        open = term_with(shape, 0,
                         capacity_declare(&k->parameters, name->text)->items[CAPACITY_VARIABLE]);
    term *extents = resolve_list(&in_shape, open);
    term *range = form_option(form, ":range", is_input ? declared->range : NULL);
    form_need(!range || (range->count == 2 && !range->head), range, "a range (LOW HIGH)");

    spec_name *bound = scope_bind_once(&k->scope, name, NULL);
    term *variable = term_variable(name->text, VARIABLE_VALUE, NULL);
    variable->origin = name->origin;
    variable->notes->is_input = is_input;
    variable->notes->is_output = variable->notes->pinned = !is_input;
    if (is_input)
        bound->value = as_read(&k->scope, declared,
                               type->word == W_BOOL ? LIST(type, variable) : variable, name);
    else
        bound->output = variable;
    table_put(&k->types, variable, (void *)declared);
    term *limits = resolve_list(&k->scope, range ? range : term_list(NULL, 0));
    terms_add(&k->parameters,
              FORM(is_input ? W_INPUT : W_OUTPUT, variable,
                   term_string(shape->count ? print_term(shape) : ""), type, extents, limits));
    for (int end = 0; range && !shape->count && end < 2; end++) {
        term *fact = LIST(term_symbol(end ? "<=" : ">="), declared->read ? variable : name,
                          range->items[end]);
        terms_add(&k->late_facts, term_at(fact, range->origin));
    }
}

static const term *declared_shape(const kernel_builder *k, const term *variable)
{
    int at = 0;
    while (k->parameters.items[at]->items[DECLARED_VARIABLE] != variable)
        at++;
    return k->parameters.items[at]->items[DECLARED_SHAPE];
}

static void define_output(kernel_builder *k, spec_name *output, const term *form)
{
    const parameter_type *type = table_get(&k->types, output->output);
    term *text = form->items[2];
    term *value = resolve_expression(
        &k->scope, type->write ? term_at(LIST(type->write, text), text->origin) : text);
    term *store = LIST(term_symbol("="), output->output, value);
    terms_add(&k->body, FORM(W_DEFINE, output->output, term_at(store, form->items[2]->origin)));
    const term *shape = declared_shape(k, output->output);
    term *stored = output->output;
    term *capacity =
        shape->count > 1 ? capacity_find(terms_list(&k->parameters), shape->items[1]) : NULL;
    if (capacity) {
        /* The output may not have room for all the rows, so later statements read the value. */
        stored = term_at(LIST(type->stored->plain, value), text->origin);
        if (terms_add_new(&k->counted, capacity))
            terms_add(&k->body, capacity_define_rows(capacity, value));
    }
    output->value =
        as_read(&k->scope, type, shape->count > 1 ? stored : FORM(W_GET, stored), form->items[1]);
    output->name = form->items[1];
    output->output->origin = form->origin;
    shown_add(k->scope.engine, &k->body, form->items[1], form, stored);
}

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

static void resolve_statement(void *context)
{
    kernel_builder *k = context;
    term *form = locals_as_definition(resolve_sugar(k->scope.engine, k->statement));
    spec_name *target = form->count == 3 ? scope_lookup(&k->scope, form->items[1]) : NULL;
    if (term_is_form(form, "=") && target && target->output && !target->value)
        define_output(k, target, form);
    else if (term_is_form(form, "input") || term_is_form(form, "output"))
        declare_parameter(k, form);
    else if (term_is_form(form, "facts"))
        terms_add_all(&k->late_facts, form, 1);
    else if (form->head == W_INCLUDED)
        locals_include(&k->scope, form);
    else if (form->head == W_OBJECT)
        declare_object(k, form);
    else if (form->head == W_COMPONENT)
        define_component(k, form);
    else if (!locals_resolve(&k->scope, form, &k->body))
        mistakes_unknown_statement(form);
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
            pack_types_is_stored_as(e, form->items[2], W_F64))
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
    bool all_hold = resolve_statements(&k, statements);
    FOR_ITEMS (fact, terms_list(&k.late_facts))
        terms_add(&k.facts,
                  FORM(W_FACT, resolve_expression(&k.scope, fact), term_string(print_term(fact))));
    k.statement = term_at(statements, where);
    if (all_hold)
        engine_attempt(e, check_outputs, &k);
    terms_add_all(&k.parameters, terms_list(&k.sizes), 0);
    return FORM(W_KERNEL, term_string(e->chosen_name ? e->chosen_name : name),
                terms_form(W_LIST, &k.parameters), terms_form(W_LIST, &k.facts),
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
