#include "examine/compiled.h"

#include "eval/evaluate.h"
#include "examine/draw.h"
#include "examine/settings.h"
#include "infer/scalar.h"
#include "infer/types.h"
#include "infer/waist.h"
#include "run/bind.h"
#include "run/driver.h"
#include "run/literal.h"
#include "sexpr/printer.h"
#include "transform/phase.h"

enum { MOST_VARIABLES = 3, NUMBER_TYPES = 3, INPUT_COUNT = NUMBER_TYPES * MOST_VARIABLES };
enum { ELEMENTS = 1500 };

typedef struct {
    const setting *setting;
    compiled_cases *cases;
    values_source source;
    const signature *kernel; /* INPUT_COUNT inputs, an output for each case, and their length */
} batch;

bool compiled_can_take(const claim *c)
{
    const term *variables = waist_free_variables(c->before);
    FOR_ITEMS (variable, variables)
        if (variable->type->count)
            return false;
    return variables->count && variables->count <= MOST_VARIABLES && !c->known->conditions.count &&
           !type_of(c->before)->count && !waist_holds(c->before, W_OVER) &&
           !waist_holds(c->before, W_TUPLE) && !waist_reads_array(c->before);
}

/* The kernel */

static const char *spec_text(const compiled_cases *cases)
{
    text_buffer text = {0};
    for (int i = 0; i < INPUT_COUNT; i++)
        text_add_format(&text, "(input x%d %s (n))\n", i, element_name(W_I64 + i / MOST_VARIABLES));
    for (int i = 0; i < cases->count; i++)
        text_add_format(&text, "(output y%d %s (n)) (= y%d 0)\n", i,
                        element_name(type_number(cases->items[i].claim.before)), i);
    return text_of(&text);
}

static int input_for(const claim *c, term *variable)
{
    return (int)(type_number(variable) - W_I64) * MOST_VARIABLES +
           term_find(waist_free_variables(c->before), variable);
}

/* An integer is clamped to its variable's range, which the generator then knows. */
static term *in_range(const claim *c, term *variable, term *number)
{
    range r = range_of(c->known, variable);
    if (type_number(variable) != W_I64)
        return number;
    return FORM(W_MIN, FORM(W_MAX, number, term_integer(r.low)), term_integer(r.high));
}

static term *definition_of(const claim *c, const term *parameters, term *output)
{
    term *over = waist_over(type_shape(output));
    term_vector values = {0};
    FOR_ITEMS (variable, waist_free_variables(c->before)) {
        term *input = parameters->items[1 + input_for(c, variable)]->items[1];
        terms_add(&values,
                  in_range(c, variable, waist_get(input, waist_binders(over, BINDER_INDEX))));
    }
    term *value = waist_substitute(c->before, waist_free_variables(c->before), terms_list(&values));
    return FORM(W_DEFINE, output, FORM(W_COLLECT, over, value));
}

/* No spec can say these terms, so they enter as what the phases before `lower` gave. */
static void replace_program(batch *b, generator *g)
{
    engine *e = generator_signature(g, 0)->engine;
    term *kernel = term_last(generator_phase_result(g, "check"));
    const term *parameters = kernel->items[KERNEL_PARAMETERS];
    term_vector body = {0};
    for (int i = 0; i < b->cases->count; i++)
        terms_add(&body, definition_of(&b->cases->items[i].claim, parameters,
                                       parameters->items[1 + INPUT_COUNT + i]->items[1]));
    kernel = term_with(kernel, KERNEL_BODY, terms_form(W_DO, &body));
    for (int i = 0; !term_is_symbol(e->phases.items[i]->name, "lower"); i++)
        e->phases.items[i]->result = FORM(W_PROGRAM, kernel);
    b->kernel = signature_of(e, kernel);
}

/* Its call */

static array **draw_arguments(batch *b)
{
    term_vector numbers = {0};
    for (int i = 0; i < b->cases->count; i++)
        draw_add_numbers(&numbers, b->cases->items[i].claim.before);
    const term *near = terms_list(&numbers);
    array **arguments = NEW_ARRAY(array *, b->kernel->parameters.count);
    for (int i = 0; i < INPUT_COUNT; i++) {
        word type = b->kernel->parameters.items[i].type;
        arguments[i] = array_new(type, 1, &(int64_t){ELEMENTS});
        for (int at = 0; at < ELEMENTS; at++)
            array_set(arguments[i], at, draw_number(&b->source, type, range_of_type(type), near));
    }
    bind_arguments(b->kernel, arguments);
    return arguments;
}

static const char *describe_inputs(const claim *c, array *const *arguments, int64_t at)
{
    text_buffer text = {0};
    FOR_ITEMS (variable, waist_free_variables(c->before)) {
        word type = type_number(variable);
        term *drawn = scalar_term(array_get(arguments[input_for(c, variable)], at), type);
        value used = machine_evaluate(machine_new(c->known->engine), in_range(c, variable, drawn));
        text_add_format(
            &text, "  with %s\n",
            draw_describe_variable(variable, print_term(scalar_term(used.number, type))));
    }
    return text_of(&text);
}

static bool took_part(const batch *b, const standing *s)
{
    const engine *e = b->kernel->engine;
    for (int i = 0; i < e->rules.count; i++)
        if (e->rules.items[i]->name->plain == s->rule->name->plain && *e->rules.items[i]->firings)
            return true;
    return false;
}

static void call_and_compare(const driver *d, void *context)
{
    batch *b = context;
    array **wanted = draw_arguments(b), **found = NEW_ARRAY(array *, b->kernel->parameters.count);
    for (int i = 0; i < INPUT_COUNT; i++)
        found[i] = wanted[i];
    bind_arguments(b->kernel, found);
    evaluate_to_judge(b->kernel, wanted, INT64_MAX);
    driver_call(d, 0, found);
    for (int i = 0; i < b->cases->count; i++) {
        compiled_case *c = &b->cases->items[i];
        const array *right = wanted[INPUT_COUNT + i], *made = found[INPUT_COUNT + i];
        int64_t at = claim_first_difference(c->claim.before, right, made);
        c->verdict.kind = !took_part(b, c->standing) ? CLAIM_UNDECIDED
                          : at < 0                   ? CLAIM_HOLDS
                                                     : CLAIM_FAILS;
        if (at >= 0)
            c->verdict.text =
                text_format("%s  the first is  %s\n  the second is %s\n",
                            describe_inputs(&c->claim, wanted, at), literal_of_element(right, at),
                            literal_of_element(made, at));
    }
}

static void run_batch(void *context)
{
    batch *b = context;
    generate_request request = settings_request(b->setting, spec_text(b->cases));
    generator *g = generator_new(&request);
    replace_program(b, g);
    driver_code code = driver_code_of(g, 0);
    code.kernel = b->kernel;
    driver_with(&code, call_and_compare, b);
}

const char *compiled_try(const setting *where, compiled_cases *cases, uint64_t seed)
{
    return diag_catch(run_batch, &(batch){where, cases, {seed}, NULL});
}
