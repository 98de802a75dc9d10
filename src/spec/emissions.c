#include "spec/emissions.h"

#include "infer/waist.h"

#define OPERATOR(name, ...) LIST(term_symbol(name), __VA_ARGS__)

static term *field_of(term *loop, int k)
{
    return FORM(W_FIELD, term_integer(k), loop);
}

static bool is_none(const term *type)
{
    return term_is_symbol(type, "none");
}

static term *stored_as(term *type, term *value)
{
    return is_none(type) ? value : term_at(LIST(type, value), value->origin);
}

term *emissions_plain_loop(const iterate_parts *loop)
{
    term *parameters = term_cons(loop->index, terms_list(&loop->states));
    term *step = term_cons(terms_form(W_LIST, &loop->shown),
                           term_cons(loop->until, terms_list(&loop->nexts)));
    term_vector call = {0};
    terms_add_all(&call,
                  OPERATOR("iterate",
                           FORM(W_LAMBDA, term_cons(term_word(W_BIND), parameters),
                                term_cons(term_word(W_LIST), step)),
                           loop->times, terms_form(W_LIST, &loop->types)),
                  0);
    terms_add_all(&call, terms_list(&loop->starts), 0);
    return term_at(terms_list(&call), loop->origin);
}

static term *at_index(const iterate_parts *loop, term *value, term *index)
{
    return waist_substitute(value, LIST(loop->index), LIST(index));
}

static term_vector each_at_index(const iterate_parts *loop, const term_vector *values, term *index)
{
    term_vector changed = {0};
    FOR_ITEMS (value, terms_list(values))
        terms_add(&changed, at_index(loop, value, index));
    return changed;
}

static term *new_parameter(const char *name)
{
    return term_variable(name, VARIABLE_PARAMETER, NULL);
}

static term *step_number(const iterate_parts *loop, term *every, term *run, term *within)
{
    return term_at(OPERATOR("iterate:step-number", every, run, within), loop->origin);
}

/* The loop whose step is `every` steps of this one. After its states, a loop's result has the count
   of its steps and whether its test stopped it. */
static iterate_parts in_runs(const iterate_parts *loop, term *every)
{
    iterate_parts outer = {.index = new_parameter("run"), .origin = loop->origin};
    iterate_parts inner = *loop;
    inner.index = new_parameter("step");
    term *number = step_number(loop, every, outer.index, inner.index);
    inner.times =
        term_at(OPERATOR("iterate:run-length", loop->times, every, outer.index), loop->origin);
    inner.until = at_index(loop, loop->until, number);
    inner.nexts = each_at_index(loop, &loop->nexts, number);
    inner.shown = each_at_index(loop, &loop->shown, number);
    FOR_ITEMS (state, terms_list(&loop->states))
        terms_add(&outer.states, new_parameter(state->text));
    inner.starts = (term_vector){0};
    terms_add_all(&inner.starts, terms_list(&outer.states), 0);

    term *run = emissions_plain_loop(&inner);
    for (int k = 0; k < loop->states.count; k++)
        terms_add(&outer.nexts, field_of(run, k));
    terms_add_all(&outer.types, terms_list(&loop->types), 0);
    terms_add_all(&outer.starts, terms_list(&loop->starts), 0);
    outer.times = term_at(OPERATOR("iterate:runs", loop->times, every), loop->origin);
    outer.until =
        term_is_integer(loop->until, 0) ? loop->until : field_of(run, loop->states.count + 1);
    return outer;
}

/* `value` as in the first step, which gives the shape of a row. */
static term *at_start(const iterate_parts *loop, term *value)
{
    term_vector starts = {0};
    for (int k = 0; k < loop->starts.count; k++)
        terms_add(&starts, stored_as(loop->types.items[k], loop->starts.items[k]));
    return waist_substitute(at_index(loop, value, term_integer(0)), terms_list(&loop->states),
                            terms_list(&starts));
}

term *emissions_results(const iterate_parts *loop, term *every, const term *emissions)
{
    /* The rows change in each step, so they must not be in a loop that waits to be stable. */
    if (!every && term_is_symbol(loop->until, "stable"))
        every = term_integer(1);
    int states = loop->states.count;
    iterate_parts outer = every ? in_runs(loop, every) : *loop;
    term *number = every ? step_number(loop, every, outer.index, term_integer(0)) : loop->index;
    term *own_states = terms_list(&loop->states), *outer_states = terms_list(&outer.states);
    FOR_ITEMS (emission, emissions) {
        term *type = emission->items[EMISSION_TYPE];
        term *value = stored_as(type, emission->items[EMISSION_VALUE]);
        term *rows = new_parameter(emission->items[EMISSION_NAME]->text);
        term *row = waist_substitute(at_index(loop, value, number), own_states, outer_states);
        terms_add(&outer.states, rows);
        terms_add(&outer.types, type);
        terms_add(&outer.starts,
                  term_at(OPERATOR("iterate:no-rows", outer.times, at_start(loop, value)),
                          value->origin));
        terms_add(&outer.nexts,
                  term_at(OPERATOR("iterate:with-row", rows, outer.index, row), value->origin));
    }
    term *whole = emissions_plain_loop(&outer);
    term_vector results = {0};
    for (int k = 0; k < outer.states.count; k++) {
        term *result = field_of(whole, k);
        if (k >= states && !term_is_integer(loop->until, 0))
            result = OPERATOR("iterate:first-rows", result, field_of(whole, outer.states.count));
        terms_add(&results, term_at(result, loop->origin));
    }
    return terms_list(&results);
}
