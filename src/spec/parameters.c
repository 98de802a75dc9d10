#include "spec/parameters.h"

#include "infer/facts.h"
#include "infer/types.h"
#include "infer/waist.h"
#include "sexpr/printer.h"
#include "spec/capacities.h"
#include "spec/meaning.h"
#include "spec/parameter_types.h"
#include "spec/shown.h"
#include "spec/statements.h"
#include "transform/form.h"

/* The value that a spec sees, once `leaf` has given what each array of `type` stores. */
static term *as_read(parameter_list *list, parameter_type *type, const term *name,
                     term *(*leaf)(const parameter_type *))
{
    term_vector fields = {0};
    terms_add(&fields, term_symbol("record"));
    for (int i = 0; i < type->fields.count; i++) {
        parameter_type *field = type->fields.items[i];
        terms_add(&fields,
                  FORM(W_LIST, term_string(field->name->text), as_read(list, field, name, leaf)));
    }
    return resolve_applied(list->scope, type->read,
                           type->fields.count ? terms_list(&fields) : leaf(type), name);
}

/* Declarations */

static term *declare_size(void *context, term *name)
{
    parameter_list *list = context;
    if (term_is_symbol(name, "?"))
        diag_fail(name->origin, "? can stand only for the whole first extent of an output; "
                                "here, give the size a name");
    const spec_name *known = scope_lookup(list->scope, name);
    if (known)
        return known->value;
    term *size = term_variable(name->text, VARIABLE_SIZE, term_word(W_I64));
    size->notes->bounds = LIST(term_integer(0), term_integer(LARGEST_EXTENT));
    terms_add(&list->sizes, FORM(W_SIZE, size));
    return scope_bind(list->scope, name, size)->value;
}

static term *resolve_list(const spec_scope *scope, const term *syntax)
{
    term_vector items = {0};
    FOR_ITEMS (item, syntax)
        terms_add(&items, resolve_expression(scope, item));
    return terms_form(W_LIST, &items);
}

static term *resolve_shape(parameter_list *list, term *shape, const char *output)
{
    spec_scope in_shape = *list->scope;
    in_shape.declare = declare_size;
    in_shape.context = list;
    if (output && shape->count && term_is_symbol(shape->items[0], "?"))
        shape = term_with(shape, 0,
                          capacity_declare(&list->declared, output)->items[CAPACITY_VARIABLE]);
    return resolve_list(&in_shape, shape);
}

static void need_new_name(const parameter_list *list, const term *variable)
{
    FOR_ITEMS (other, terms_list(&list->declared))
        if (other->head != W_CAPACITY &&
            (variable->notes->record || other->items[1]->notes->record) &&
            text_equal(other->items[DECLARED_VARIABLE]->text, variable->text))
            diag_fail(variable->origin, "there is already a parameter called %s", variable->text);
}

static void declare_leaf(parameter_list *list, parameter_type *type, const char *name,
                         const term *form)
{
    bool is_input = term_is_form(form, "input");
    term *shape = type->shape;
    if (shape->count > HIGHEST_RANK)
        diag_fail(shape->origin ? shape->origin : form->origin, "an array may have at most %d axes",
                  HIGHEST_RANK);
    term *extents = resolve_shape(list, shape, is_input ? NULL : name);
    term *variable = type->variable = term_variable(name, VARIABLE_VALUE, NULL);
    variable->origin = form->items[1]->origin;
    variable->notes->is_input = is_input;
    variable->notes->is_output = variable->notes->pinned = !is_input;
    variable->notes->record = type->name ? form->items[1]->text : NULL;
    variable->notes->notation = type->notation;
    need_new_name(list, variable);
    term *range = is_input && type->range ? type->range : term_list(NULL, 0);
    type->declaration = FORM(is_input ? W_INPUT : W_OUTPUT, variable,
                             term_string(shape->count ? print_term(shape) : ""), type->stored,
                             extents, resolve_list(list->scope, range));
    terms_add(&list->declared, type->declaration);
    for (int end = 0; end < range->count && !shape->count; end++) {
        term *fact = LIST(term_symbol(end ? "<=" : ">="),
                          type->read || type->name ? variable : form->items[1], range->items[end]);
        terms_add(&list->late_facts, term_at(fact, range->origin ? range->origin : form->origin));
    }
}

static void declare_leaves(parameter_list *list, parameter_type *type, const char *name,
                           const term *form)
{
    if (!type->fields.count)
        declare_leaf(list, type, name, form);
    for (int i = 0; i < type->fields.count; i++)
        declare_leaves(list, type->fields.items[i],
                       text_format("%s.%s", name, type->fields.items[i]->name->text), form);
}

static void note_structure(parameter_type *type, term *notation)
{
    if (type->variable)
        type->variable->notes->structure = notation;
    for (int i = 0; i < type->fields.count; i++)
        note_structure(type->fields.items[i], notation);
}

static term *stored_input(const parameter_type *leaf)
{
    return leaf->stored->word == W_BOOL ? LIST(leaf->stored, leaf->variable) : leaf->variable;
}

void parameters_declare(parameter_list *list, const term *form)
{
    bool is_input = term_is_form(form, "input");
    term *operands = form_operands(form, is_input ? ":range" : "");
    form_need(operands->count == 2 || operands->count == 3, form,
              is_input ? "(input NAME TYPE [SHAPE] [:range (LOW HIGH)])"
                       : "(output NAME TYPE [SHAPE])");
    term *name = operands->items[0];
    term *shape = operands->count == 3 ? operands->items[2] : term_list(NULL, 0);
    parameter_type *type = parameter_types_find(list->scope, operands->items[1], shape);
    parameter_types_narrow(type, form_option(form, ":range", NULL));
    form_need(name == form->items[1] && name->kind == TERM_SYMBOL, name,
              name->kind == TERM_FLOAT ? "a name; this is a number, as pi, inf and nan are"
                                       : "a name");
    if (type->fields.count)
        resolve_shape(list, shape, is_input ? NULL : name->text); /* its sizes come first */
    declare_leaves(list, type, name->text, form);
    if (type->fields.count)
        note_structure(type, type->notation);

    term *value = is_input ? as_read(list, type, name, stored_input) : NULL;
    spec_name *bound = scope_bind_once(list->scope, name, value);
    if (!is_input) {
        bound->output =
            type->variable ? type->variable : term_variable(name->text, VARIABLE_VALUE, NULL);
        bound->stored = type->write || type->fields.count ? NULL : type->stored;
        table_put(&list->types, bound->output, type);
    }
}

/* Definitions */

static void define_leaf(parameter_list *list, parameter_type *type, term *value, const term *form,
                        term_vector *body)
{
    const source_position *text = form->items[2]->origin;
    term *store = LIST(term_symbol("="), type->variable, value);
    terms_add(body, FORM(W_DEFINE, type->variable, term_at(store, text)));
    const term *shape = type->declaration->items[DECLARED_SHAPE];
    term *stored = type->variable;
    term *capacity =
        shape->count > 1 ? capacity_find(terms_list(&list->declared), shape->items[1]) : NULL;
    if (capacity) {
        /* The output may not have room for all the rows, so later statements read the value. */
        stored = term_at(LIST(type->stored, value), text);
        if (terms_add_new(&list->counted, capacity))
            terms_add(body, capacity_define_rows(capacity, value));
    }
    type->defined = shape->count > 1 ? stored : FORM(W_GET, stored);
    type->variable->origin = form->origin;
    shown_add(list->scope->engine, body, term_symbol(type->variable->text), form, stored);
}

static void define_leaves(parameter_list *list, parameter_type *type, term *value, const term *form,
                          term_vector *body)
{
    value = resolve_applied(list->scope, type->write, value, form->items[2]);
    if (!type->fields.count)
        define_leaf(list, type, value, form, body);
    for (int i = 0; i < type->fields.count; i++) {
        parameter_type *field = type->fields.items[i];
        term *part = LIST(term_symbol("field"), value, term_string(field->name->text));
        define_leaves(list, field, term_at(part, form->items[2]->origin), form, body);
    }
}

static term *stored_output(const parameter_type *leaf)
{
    return leaf->defined;
}

void parameters_define(parameter_list *list, spec_name *output, const term *form, term_vector *body)
{
    parameter_type *type = table_get(&list->types, output->output);
    define_leaves(list, type, resolve_expression(list->scope, form->items[2]), form, body);
    output->value = as_read(list, type, form->items[1], stored_output);
    output->name = form->items[1];
}

/* Unread fields */

static bool shows_unread(engine *e, term *statement)
{
    if (statement->head == W_SHOWN)
        FOR_ITEMS (variable, waist_free_variables(meaning_open(e, statement)))
            if (variable->notes->is_unread)
                return true;
    return false;
}

/* What is shown only to a debugger does not count, and so is not shown. */
static term *mark_unread(void *context, term *kernel)
{
    engine *e = context;
    term_vector fields = {0}, working = {0}, kept = {0};
    FOR_OPERANDS (form, kernel->count ? kernel->items[KERNEL_PARAMETERS] : kernel)
        if (form->head == W_INPUT && form->items[1]->notes->record && type_rank(form->items[1]))
            terms_add(&fields, form->items[1]);
    if (!fields.count)
        return kernel;
    e->facts = facts_of_kernel(e, kernel);
    FOR_OPERANDS (statement, kernel->items[KERNEL_BODY])
        if (statement->head != W_SHOWN)
            terms_add(&working, meaning_open(e, statement));
    FOR_ITEMS (field, terms_list(&fields))
        field->notes->is_unread = !waist_mentions(terms_list(&working), field);
    FOR_OPERANDS (statement, kernel->items[KERNEL_BODY])
        if (!shows_unread(e, statement))
            terms_add(&kept, statement);
    return term_with(kernel, KERNEL_BODY, terms_form(W_DO, &kept));
}

term *parameters_find_unread(engine *e, term *program)
{
    return term_map(program, mark_unread, e);
}
