#include "spec/check.h"

#include "infer/prove.h"
#include "infer/range.h"
#include "infer/scalar.h"
#include "infer/types.h"
#include "infer/waist.h"
#include "pe/partial.h"
#include "spec/capacities.h"
#include "spec/compounds.h"
#include "spec/extents.h"
#include "spec/handles.h"
#include "spec/meaning.h"
#include "spec/mistakes.h"
#include "spec/parameters.h"
#include "spec/shapes.h"
#include "spec/shown.h"
#include "spec/statements.h"
#include "spec/warnings.h"

typedef struct {
    engine *engine;
    term_table checked;
    term_table first_fields; /* a capacity -> the first definition of an output that has it */
    term_vector parameters, sizes, body;
    term *kernel, *statement; /* the one in hand */
} kernel_checker;

static void need_known_on_entry(const term *syntax, const char *what)
{
    FOR_ITEMS (variable, waist_free_variables(syntax->plain))
        if (mistakes_is_broken(variable))
            diag_fail_again();
        else if (variable->notes->pinned || !variable->type || type_is_array(variable->type))
            diag_fail(syntax->origin, "%s may depend only on sizes and scalar inputs, not on %s",
                      what, variable->text);
}

static term *known_on_entry(engine *e, term *checked, const term *syntax, const char *what)
{
    term *value = meaning_extent(e, checked);
    if (waist_reads_array(value))
        diag_fail(syntax->origin, "%s cannot look up an array; choose with if or cond", what);
    if (waist_holds(value, W_VALID) || waist_holds(value, W_PREPARED))
        diag_fail(syntax->origin, "%s cannot be checked or prepared; state it among the facts",
                  what);
    return value;
}

static term *check_extent(kernel_checker *k, term *syntax)
{
    need_known_on_entry(syntax, "an extent");
    term *extent = meaning_check(k->engine, &k->checked, syntax);
    if (type_number(extent) != W_I64 || type_rank(extent))
        diag_fail(syntax->origin, "an extent must be one integer, but this is %s",
                  compounds_describe(k->engine, extent));
    extent = known_on_entry(k->engine, extent, syntax, "an extent");
    range r = range_of(k->engine->facts, extent);
    if (r.high < 0 || r.low > LARGEST_EXTENT)
        diag_fail(syntax->origin, "an extent must be from 0 to 2^48");
    return extent;
}

static term *check_promise(kernel_checker *k, const term *limits, word type)
{
    scalar ends[2];
    for (int end = 0; end < 2; end++) {
        term *syntax = limits->items[end + 1];
        term *limit = meaning_extent(k->engine, meaning_check(k->engine, &k->checked, syntax));
        if (!term_is_number(limit))
            diag_fail(syntax->origin, "the range of an array must be two constants");
        ends[end] = element_convert(scalar_of(limit), type_number(limit), type);
    }
    if (element_is_float(type) ? ends[0].real > ends[1].real : ends[0].integer > ends[1].integer)
        diag_fail(limits->items[1]->origin, "this range is empty");
    return LIST(scalar_term(ends[0], type), scalar_term(ends[1], type));
}

static void check_parameter(kernel_checker *k, term *form)
{
    if (form->count <= DECLARED_TYPE) {
        terms_add(form->head == W_SIZE ? &k->sizes : &k->parameters, form);
        return;
    }
    term *variable = form->items[DECLARED_VARIABLE];
    term *element = form->items[DECLARED_TYPE];
    term_vector extents = {0};
    FOR_OPERANDS (syntax, form->items[DECLARED_SHAPE])
        terms_add(&extents, check_extent(k, syntax));
    bool is_by_value = form->head == W_INPUT && !extents.count;
    variable->type = is_by_value ? element : type_array(element, terms_list(&extents));
    if (extents.count && form->items[DECLARED_RANGE]->count > 1)
        variable->notes->promise = check_promise(k, form->items[DECLARED_RANGE], element->word);
    terms_add(&k->parameters, term_list(form->items, DECLARED_TYPE));
}

static term *check_fact(void *context, term *fact)
{
    kernel_checker *k = context;
    engine *e = k->engine;
    if (!fact->count || fact->plain == fact)
        return fact;
    term *syntax = fact->items[1];
    need_known_on_entry(syntax, "a fact");
    term *test =
        meaning_check(e, &k->checked, term_at(LIST(term_word(W_BOOL), syntax), syntax->origin));
    if (type_rank(test))
        diag_fail(syntax->origin, "a fact must be one condition, not an array of them");
    test = known_on_entry(e, test, syntax, "a fact");
    if (prove_false(e->facts, test))
        diag_fail(syntax->origin, "this fact can never hold");
    e->facts = facts_assume(e->facts, test);
    return term_with(fact, 1, test)->plain;
}

static bool is_data_dependent(engine *e, term *extent)
{
    FOR_ITEMS (variable, waist_free_variables(extent))
        if (variable->notes->pinned || type_is_array(variable->type))
            return true;
    return waist_reads_array(meaning_extent(e, extent));
}

/* Makes an intermediate value an output too, in the narrowest type that holds it. */
static term *keep(kernel_checker *k, const term *name, term *value)
{
    engine *e = k->engine;
    if (value->head == W_COMPOUND)
        diag_fail(engine_origin(e, k->statement->items[2]),
                  "only numbers can be saved, but %s is %s%s", name->text,
                  compounds_describe(e, value), CALL(e, "advice", value)->text);
    word type = type_number(value);
    if (type == W_I64) {
        range r = range_of(e->facts, meaning_open(e, value));
        type = range_fits(r, W_U8) ? W_U8 : range_fits(r, W_U16) ? W_U16 : range_narrowest(r, 8);
    }
    term *shape = type_shape(value);
    if (shape->count && is_data_dependent(e, shape->items[0])) {
        const term *capacity = capacity_declare(&k->parameters, name->text);
        terms_add(&k->body, meaning_check(e, &k->checked, capacity_define_rows(capacity, value)));
        shape = term_with(shape, 0, capacity->items[CAPACITY_VARIABLE]);
    }
    need_known_on_entry(term_at(shape, name->origin), "the shape of a saved value");
    known_on_entry(e, shape, name, "the shape of a saved value");
    term *output = term_variable(name->text, VARIABLE_VALUE, type_array(term_word(type), shape));
    output->notes->is_output = output->notes->pinned = true;
    terms_add(&k->parameters,
              FORM(W_OUTPUT, output, term_string(shape->count ? shapes_show(shape) : "")));
    return FORM(W_DEFINE, output,
                meaning_check(e, &k->checked, LIST(term_symbol("="), output, value)));
}

/* Of a backdrop, the parts are kept, as "NAME PART". */
static void note_named(kernel_checker *k, term *name, term *value)
{
    engine *e = k->engine;
    term *parts = value->head == W_COMPOUND ? CALL(e, "backdrop-parts", value) : NULL;
    bool is_backdrop = parts && parts->count;
    if (is_backdrop)
        terms_add(&e->backdrops, LIST(e->kernel, name));
    if (!terms_have(&e->kept_names, name))
        return;
    if (!is_backdrop) {
        terms_add(&k->body, keep(k, name, value));
        return;
    }
    FOR_ITEMS (part, parts) {
        term *own = term_symbol(text_format("%s %s", name->text, part->items[0]->text));
        terms_add(&k->body, keep(k, own, meaning_check(e, &k->checked, part->items[1])));
    }
}

static void check_declarations(void *context)
{
    kernel_checker *k = context;
    engine *e = k->engine;
    e->facts = facts_new(e);
    FOR_OPERANDS (parameter, k->kernel->items[KERNEL_PARAMETERS])
        check_parameter(k, parameter);
    k->kernel =
        term_with(k->kernel, KERNEL_FACTS, term_map(k->kernel->items[KERNEL_FACTS], check_fact, k));
    e->facts = facts_of_kernel(e, k->kernel->plain);
}

/* Outputs with one capacity have one count. */
static void check_rows(kernel_checker *k, const term *syntax, term *definition)
{
    term *output = definition->items[DEFINE_TARGET];
    if (output->kind != TERM_VARIABLE || !output->notes->is_output || !type_rank(output) ||
        !capacity_is_variable(type_shape(output)->items[0]))
        return;
    const term *first = table_get(&k->first_fields, type_shape(output)->items[0]);
    if (!first) {
        table_put(&k->first_fields, type_shape(output)->items[0], definition);
        return;
    }
    const term *a = type_shape(first->items[DEFINE_VALUE]->items[2]);
    const term *b = type_shape(definition->items[DEFINE_VALUE]->items[2]);
    if (!shapes_start_alike(k->engine, LIST(a->items[0]), b))
        diag_fail(syntax->items[DEFINE_VALUE]->origin,
                  "%s and %s share one count, but their shapes %s and %s do not provably start "
                  "alike",
                  first->items[DEFINE_TARGET]->text, output->text, shapes_show(a), shapes_show(b));
}

static void check_statement(void *context)
{
    kernel_checker *k = context;
    term *checked = meaning_check(k->engine, &k->checked, k->statement);
    if (k->statement->head == W_DEFINE && k->statement->plain != k->statement)
        check_rows(k, k->statement, checked);
    if (checked->head == W_SHOWN && compounds_among(checked))
        terms_add_all(&k->body, compounds_shown(k->engine, checked), 0);
    else if (k->statement->head != W_NAMED)
        terms_add(&k->body, checked);
    else
        note_named(k, k->statement->items[1], checked);
}

/* A statement that uses a faulty one meets the same error, which is listed once. */
static term *check_kernel(void *context, term *kernel)
{
    engine *e = context;
    kernel_checker k = {.engine = e, .kernel = kernel};
    e->kernel = kernel->count ? kernel->items[KERNEL_NAME]->plain : NULL;
    if (!kernel->count || !engine_attempt(e, check_declarations, &k))
        return kernel;
    FOR_OPERANDS (statement, kernel->items[KERNEL_BODY]) {
        k.statement = statement;
        engine_attempt(e, check_statement, &k);
    }
    terms_add_all(&k.parameters, terms_list(&k.sizes), 0);
    kernel = term_with(k.kernel, KERNEL_PARAMETERS, terms_form(W_LIST, &k.parameters));
    return term_with(kernel, KERNEL_BODY, terms_form(W_DO, &k.body))->plain;
}

static term *check_types(engine *e, term *program)
{
    program = term_map(program, check_kernel, e)->plain;
    diag_report(&e->errors);
    return program;
}

static term *lower_body(facts *known, term *body)
{
    return meaning_lower(known->engine, body);
}

static term *lower_operators(engine *e, term *program)
{
    return pe_each_kernel(e, program, lower_body);
}

static term *open_body(facts *known, term *body)
{
    return meaning_open(known->engine, body);
}

static term *open_operators(engine *e, term *program)
{
    return pe_each_kernel(e, program, open_body);
}

PE_KERNEL_PASS(restate_extents, extents_restate)

const pass spec_passes[] = {
    {"resolve-names", statements_resolve},
    {"check-types", check_types},
    {"find-unread-fields", parameters_find_unread},
    {"warn", warnings_report},
    {"lower-operators", lower_operators},
    {"split-kernels", handles_split_kernels},
    {"restate-extents", restate_extents},
    {"show-locals", shown_locals},
    {"open-operators", open_operators},
    {0},
};
