#include "spec/iteration.h"

#include "infer/element.h"
#include "sexpr/printer.h"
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

static term *only_shown(const term_vector *named)
{
    term_vector shown = {0};
    FOR_ITEMS (statement, terms_list(named))
        if (statement->head == W_SHOWN)
            terms_add(&shown, statement);
    return terms_form(W_LIST, &shown);
}

/* (%list (%list SHOWN...) STOP NEXT...) */
static term *resolve_step(spec_scope *scope, const term *form, const term *operands)
{
    const term *states = operands->items[0];
    term_vector named = {0};
    show_parameters(scope, form, states, &named);
    FOR_OPERANDS (statement, operands) {
        if (defines_next(statement))
            define_next(scope, states, statement, &named);
        else if (!locals_resolve(scope, statement, &named))
            diag_fail(statement->origin,
                      "expected a statement of the loop's body, such as (= (next u) ...)");
    }
    term *until = form_option(form, ":until", term_integer(0));
    term_vector results = {0};
    bool is_stable = term_is_symbol(until, "stable") && !scope_lookup(scope, until);
    terms_add(&results, only_shown(&named));
    terms_add(&results, is_stable ? until->folded : resolve_expression(scope, until));
    FOR_ITEMS (state, states) {
        term *name = state->items[0];
        if (!scope_lookup(scope, name)->next)
            diag_fail(name->origin, "the loop never defines (next %s)", name->text);
        terms_add(&results, scope_lookup(scope, name)->next);
    }
    return terms_form(W_LIST, &results);
}

term *iteration_resolve(const spec_scope *outer, const term *form)
{
    const term *operands = form_operands(form, ":times :until :index");
    form_need(operands->count && operands->items[0]->count, form,
              "(iterate ((STATE START)...) :times N STATEMENT...)");
    term *times = form_option(form, ":times", NULL);
    if (!times && !form_option(form, ":until", NULL))
        diag_fail(form->origin, "iterate needs :times or :until, or it would never stop");
    spec_scope scope = *outer;
    term *index = form_option(form, ":index", NULL);
    term_vector parameters = {0};
    term_vector types = {0};
    term_vector starts = {0};
    terms_add(&parameters, index ? bind_parameter(&scope, index)
                                 : term_variable("step", VARIABLE_PARAMETER, NULL));
    FOR_ITEMS (state, operands->items[0]) {
        form_need(state->count == 2 || state->count == 3, state,
                  "(STATE START) or (STATE TYPE START)");
        terms_add(&starts, resolve_expression(outer, term_last(state)));
        terms_add(&parameters, bind_parameter(&scope, state->items[0]));
        scope.names->stored = state->count == 3 ? resolve_type(state->items[1]) : NULL;
        terms_add(&types, scope.names->stored ? scope.names->stored : term_symbol("none"));
    }
    term_vector call = {0};
    terms_add_all(&call,
                  LIST(term_symbol("iterate"),
                       lambda(&parameters, resolve_step(&scope, form, operands)),
                       times ? resolve_expression(outer, times) : term_integer(INT64_MAX),
                       terms_form(W_LIST, &types)),
                  0);
    terms_add_all(&call, terms_list(&starts), 0);
    term *loop = term_at(terms_list(&call), form->origin);
    term_vector finals = {0};
    FOR_ITEMS (state, operands->items[0])
        terms_add(&finals, LIST(state->items[0], FORM(W_FIELD, term_integer(finals.count), loop)));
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
