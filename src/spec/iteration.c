#include "spec/iteration.h"

#include "infer/element.h"
#include "sexpr/printer.h"
#include "spec/emissions.h"
#include "spec/locals.h"
#include "spec/shown.h"
#include "transform/form.h"

static term *bind_parameter(spec_scope *scope, term *name)
{
    spec_name *bound = scope_bind_once(scope, name, NULL);
    return bound->value = term_variable(name->text, VARIABLE_PARAMETER, NULL);
}

static term *lambda(const term_vector *parameters, term *body)
{
    return FORM(W_LAMBDA, terms_form(W_BIND, parameters), body);
}

/* Iteration */

static bool defines_next(const term *statement)
{
    return term_is_form(statement, "=") && statement->count == 3 &&
           term_is_form(statement->items[1], "next");
}

static void define_next(spec_scope *scope, const term *states, const term *statement,
                        term_vector *named)
{
    const term *target = statement->items[1];
    bool is_state = false;
    FOR_ITEMS (state, states)
        is_state |= target->count == 2 && term_equal(state->items[0], target->items[1]);
    if (!is_state)
        diag_fail(target->origin, "expected (next STATE), for a state of this iterate");
    spec_name *state = scope_lookup(scope, target->items[1]);
    if (state->next)
        diag_fail(target->origin, "%s is already defined", print_term(target));
    term *value = resolve_expression(scope, statement->items[2]);
    state->next = state->stored ? term_at(LIST(state->stored, value), value->origin) : value;
    shown_add(scope->engine, named, target, statement, state->next);
}

/* The states and the index are shown as a step starts. */
static void show_parameters(const spec_scope *scope, const term *form, const term *states,
                            term_vector *named)
{
    term *index = form_option(form, ":index", NULL);
    if (index)
        shown_add(scope->engine, named, index, form, scope_lookup(scope, index)->value);
    FOR_ITEMS (state, states)
        shown_add(scope->engine, named, state->items[0], form,
                  scope_lookup(scope, state->items[0])->value);
}

/* An output gives its own type, if the spec names none. */
static term *resolve_emission(const spec_scope *scope, const term *statement)
{
    form_need((statement->count == 3 || statement->count == 4) &&
                  statement->items[1]->kind == TERM_SYMBOL,
              statement, "(emit NAME [TYPE] VALUE)");
    const spec_name *output = scope_lookup(scope, statement->items[1]);
    term *type = statement->count == 4                        ? resolve_type(statement->items[2])
                 : output && output->output && output->stored ? output->stored
                                                              : term_symbol("none");
    return LIST(statement->items[1], type, resolve_expression(scope, term_last(statement)));
}

/* Fills in the loop's step, and gives its emissions. */
static term *resolve_step(spec_scope *scope, const term *form, const term *operands,
                          iterate_parts *loop)
{
    const term *states = operands->items[0];
    term_vector named = {0};
    term_vector emissions = {0};
    show_parameters(scope, form, states, &named);
    FOR_OPERANDS (statement, operands) {
        if (defines_next(statement))
            define_next(scope, states, statement, &named);
        else if (term_is_form(statement, "emit"))
            terms_add(&emissions, resolve_emission(scope, statement));
        else if (!locals_resolve(scope, statement, &named))
            diag_fail(statement->origin,
                      "expected a statement of the loop's body, such as (= (next u) ...)");
    }
    term *until = form_option(form, ":until", term_integer(0));
    bool is_stable = term_is_symbol(until, "stable") && !scope_lookup(scope, until);
    loop->until = is_stable ? until->folded : resolve_expression(scope, until);
    FOR_ITEMS (statement, terms_list(&named))
        if (statement->head == W_SHOWN)
            terms_add(&loop->shown, statement);
    FOR_ITEMS (state, states) {
        term *name = state->items[0];
        if (!scope_lookup(scope, name)->next)
            diag_fail(name->origin, "the loop never defines (next %s)", name->text);
        terms_add(&loop->nexts, scope_lookup(scope, name)->next);
    }
    return terms_list(&emissions);
}

/* The final value of each state, and then the rows of each emission. */
static term *results_of(const spec_scope *outer, const term *form, const iterate_parts *loop,
                        const term *emissions)
{
    term *every = form_option(form, ":every", NULL);
    if (every && !emissions->count)
        diag_fail(every->origin, ":every says how often to emit, but the loop has no (emit ...)");
    if (emissions->count && !form_option(form, ":times", NULL))
        diag_fail(form->origin, "an iterate that emits needs :times, which bounds the rows");
    if (emissions->count)
        return emissions_results(loop, every ? resolve_expression(outer, every) : NULL, emissions);
    term *call = emissions_plain_loop(loop);
    term_vector results = {0};
    for (int k = 0; k < loop->states.count; k++)
        terms_add(&results, FORM(W_FIELD, term_integer(k), call));
    return terms_list(&results);
}

term *iteration_resolve(const spec_scope *outer, const term *form)
{
    const term *operands = form_operands(form, ":times :until :index :every");
    form_need(operands->count && operands->items[0]->count, form,
              "(iterate ((STATE START)...) :times N STATEMENT...)");
    term *times = form_option(form, ":times", NULL);
    if (!times && !form_option(form, ":until", NULL))
        diag_fail(form->origin, "iterate needs :times or :until, or it would never stop");
    spec_scope scope = *outer;
    term *index = form_option(form, ":index", NULL);
    iterate_parts loop = {.origin = form->origin};
    loop.index =
        index ? bind_parameter(&scope, index) : term_variable("step", VARIABLE_PARAMETER, NULL);
    term_vector names = {0};
    FOR_ITEMS (state, operands->items[0]) {
        form_need(state->count == 2 || state->count == 3, state,
                  "(STATE START) or (STATE TYPE START)");
        terms_add(&names, state->items[0]);
        terms_add(&loop.starts, resolve_expression(outer, term_last(state)));
        terms_add(&loop.states, bind_parameter(&scope, state->items[0]));
        scope.names->stored = state->count == 3 ? resolve_type(state->items[1]) : NULL;
        terms_add(&loop.types, scope.names->stored ? scope.names->stored : term_symbol("none"));
    }
    const term *emissions = resolve_step(&scope, form, operands, &loop);
    loop.times = times ? resolve_expression(outer, times) : term_integer(INT64_MAX);
    FOR_ITEMS (emission, emissions)
        terms_add(&names, emission->items[EMISSION_NAME]);
    term_vector finals = {0};
    FOR_ITEMS (result, results_of(outer, form, &loop, emissions))
        terms_add(&finals, LIST(terms_list(&names)->items[finals.count], result));
    return terms_list(&finals);
}

/* Recurrence */

term *recurrence_resolve(const spec_scope *outer, const term *form)
{
    const term *operands = form_operands(form, ":outside");
    form_need(operands->count == 4 && operands->items[2]->count, form,
              "(recurrence NAME TYPE (BINDER...) VALUE [:outside V])");
    spec_scope scope = *outer;
    spec_name *self = scope_bind(&scope, operands->items[0], NULL);
    self->value = term_variable(self->name->text, VARIABLE_PARAMETER, NULL);
    self->is_recurrence = true;
    term_vector parameters = {0};
    term_vector ranges = {0};
    terms_add(&parameters, self->value);
    FOR_ITEMS (binder, operands->items[2]) {
        bool is_down = binder->count && term_is_symbol(term_last(binder), ":down");
        term *upwards =
            is_down ? term_at(term_list(binder->items, binder->count - 1), binder->origin) : binder;
        const term *bounds = resolve_bounds(outer, upwards);
        terms_add(&ranges, FORM(W_LIST, bounds->items[0], bounds->items[1], term_integer(is_down)));
        spec_name *index = scope_bind(&scope, binder->items[0], NULL);
        index->value = term_variable(index->name->text, VARIABLE_PARAMETER, NULL);
        terms_add(&parameters, index->value);
    }
    return LIST(term_symbol("recurrence"),
                lambda(&parameters, resolve_expression(&scope, operands->items[3])),
                resolve_type(operands->items[1]), terms_form(W_LIST, &ranges),
                resolve_expression(outer, form_option(form, ":outside", term_integer(0))));
}
