#include "examine/compiled.h"

#include "eval/evaluate.h"
#include "examine/attempt.h"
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

/* A compiler takes far longer over one large function than over several small ones. */
enum { CASES_A_KERNEL = 16, ELEMENTS = 1500 };

/* Its signature has INPUT_COUNT inputs, an output for each case, and their length. */
typedef struct {
    compiled_case *cases;
    int count;
    driver_code code;
} bundle;

typedef struct {
    const setting *setting;
    VECTOR(bundle) bundles;
    values_source source;
} batch;

bool compiled_can_take(const claim *c)
{
    const term *variables = waist_free_variables(c->before);
    FOR_ITEMS (variable, variables)
        if (variable->type->count)
            return false;
    if (!variables->count || variables->count > MOST_VARIABLES || c->known->conditions.count)
        return false;
    /* The bits of a NaN that an operation gives are anyone's choice. */
    if (waist_holds(c->before, W_BITS))
        return c->before == FORM(W_BITS, variables->items[0]);
    return !waist_holds(c->before, W_OVER) && !waist_holds(c->before, W_TUPLE) &&
           !waist_reads_array(c->before);
}

/* The kernels */

static const char *spec_text(const batch *b)
{
    text_buffer text = {0};
    for (int i = 0; i < INPUT_COUNT; i++)
        text_add_format(&text, "(input x%d %s (n))\n", i, element_name(W_I64 + i / MOST_VARIABLES));
    for (int k = 0; k < b->bundles.count; k++) {
        text_add_format(&text, "(kernel cases%d", k);
        for (int i = 0; i < b->bundles.items[k].count; i++)
            text_add_format(&text, "\n  (output y%d %s (n)) (= y%d 0)", i,
                            element_name(type_number(b->bundles.items[k].cases[i].claim.before)),
                            i);
        text_add(&text, ")\n");
    }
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

static term *kernel_of(const bundle *own, term *declared)
{
    const term *parameters = declared->items[KERNEL_PARAMETERS];
    term_vector body = {0};
    for (int i = 0; i < own->count; i++)
        terms_add(&body, definition_of(&own->cases[i].claim, parameters,
                                       parameters->items[1 + INPUT_COUNT + i]->items[1]));
    return term_with(declared, KERNEL_BODY, terms_form(W_DO, &body));
}

/* No spec can say these terms, so they enter as what the phases before `lower` gave. */
static void generate_kernels(batch *b)
{
    generate_request request = settings_request(b->setting, spec_text(b));
    generator *g = generator_new(&request);
    engine *e = generator_signature(g, 0)->engine;
    term *program = generator_phase_result(g, "check");
    for (int k = 0; k < b->bundles.count; k++)
        program = term_with(program, k + 1, kernel_of(&b->bundles.items[k], program->items[k + 1]));
    for (int i = 0; !term_is_symbol(e->phases.items[i]->name, "lower"); i++)
        e->phases.items[i]->result = program;
    for (int k = 0; k < b->bundles.count; k++) {
        driver_code *code = &b->bundles.items[k].code;
        *code = driver_code_of(g, k);
        code->kernel = signature_of(e, program->items[k + 1]);
        code->next = k + 1 < b->bundles.count ? &b->bundles.items[k + 1].code : NULL;
    }
}

/* Their calls */

static array **draw_arguments(const bundle *b, values_source *source)
{
    term_vector numbers = {0};
    for (int i = 0; i < b->count; i++)
        draw_add_numbers(&numbers, b->cases[i].claim.before);
    const term *near = terms_list(&numbers);
    array **arguments = NEW_ARRAY(array *, b->code.kernel->parameters.count);
    for (int i = 0; i < INPUT_COUNT; i++) {
        word type = b->code.kernel->parameters.items[i].type;
        arguments[i] = array_new(type, 1, &(int64_t){ELEMENTS});
        for (int at = 0; at < ELEMENTS; at++)
            array_set(arguments[i], at, draw_number(source, type, range_of_type(type), near));
    }
    bind_arguments(b->code.kernel, arguments);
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

static bool took_part(const bundle *b, const standing *s)
{
    const engine *e = b->code.kernel->engine;
    for (int i = 0; i < e->rules.count; i++)
        if (e->rules.items[i]->name->plain == s->rule->name->plain && *e->rules.items[i]->firings)
            return true;
    return false;
}

static void call_and_compare(const driver *d, int number, const bundle *b, values_source *source)
{
    array **wanted = draw_arguments(b, source),
          **found = NEW_ARRAY(array *, b->code.kernel->parameters.count);
    for (int i = 0; i < INPUT_COUNT; i++)
        found[i] = wanted[i];
    bind_arguments(b->code.kernel, found);
    evaluate_to_judge(b->code.kernel, wanted, INT64_MAX);
    driver_call(d, number, found);
    for (int i = 0; i < b->count; i++) {
        compiled_case *c = &b->cases[i];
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

static void call_each(const driver *d, void *context)
{
    batch *b = context;
    for (int k = 0; k < b->bundles.count; k++)
        call_and_compare(d, k, &b->bundles.items[k], &b->source);
}

static void run_batch(void *context)
{
    batch *b = context;
    generate_kernels(b);
    driver_with(&b->bundles.items[0].code, call_each, b);
}

static void try_out(const driver *d, void *context)
{
    (void)context;
    driver_try_out(d);
}

static void run_least_program(void *context)
{
    generate_request request = settings_request(context, settings_least_spec);
    driver_with(driver_code_of_all(generator_new(&request)), try_out, NULL);
}

const char *compiled_why_not_here(const setting *where)
{
    const char *error = diag_catch(run_least_program, (void *)where);
    return error ? attempt_message(error) : NULL;
}

const char *compiled_try(const setting *where, compiled_cases *cases, uint64_t seed)
{
    batch b = {.setting = where, .source = {seed}};
    for (int first = 0; first < cases->count; first += CASES_A_KERNEL) {
        int left = cases->count - first;
        PUSH(b.bundles, ((bundle){cases->items + first,
                                  .count = left < CASES_A_KERNEL ? left : CASES_A_KERNEL}));
    }
    return cases->count ? diag_catch(run_batch, &b) : NULL;
}
