#include "apc/sweeps.h"

#include "apc/footprint.h"
#include "apc/obstacles.h"
#include "apc/remarks.h"
#include "apc/rows.h"
#include "infer/backchain.h"
#include "infer/types.h"
#include "infer/waist.h"
#include "pe/partial.h"

typedef struct {
    facts *known;
    const term *loop;
    term *states, *statements, *nexts;
    term *starts, *targets;
} sweep;

static int64_t no_halo(const sweep *s, remark_kind why)
{
    REMARK_AS(s->known->engine, why, term_cons(term_word(W_TUPLE), s->targets));
    return -1;
}

/* The rows around its own that one sweep needs; -1 if it is not just stencils on pictures. */
static int64_t halo_of(const sweep *s)
{
    term_vector changing = {0};
    terms_add_all(&changing, s->states, 0);
    int64_t halo = -1;
    FOR_ITEMS (statement, s->statements) {
        term *loop = statement->items[DEFINE_VALUE];
        if (!waist_mentions_any(loop, terms_list(&changing)))
            continue;
        terms_add_all(&changing, waist_fields(statement->items[DEFINE_TARGET]), 0);
        if (loop->kind == TERM_VARIABLE)
            continue;
        if (loop->head == W_WHILE)
            return no_halo(s, REMARK_SWEEP_HOLDS_LOOP);
        if (loop->head != W_COLLECT ||
            waist_mentions_any(loop->items[LOOP_OVER], terms_list(&changing)) ||
            rows_axis(s->known->engine, loop->items[LOOP_OVER]) < 0)
            return no_halo(s, loop->head == W_REDUCE ? REMARK_SWEEP_IS_WATCHED
                                                     : REMARK_SWEEP_IS_NO_STENCIL);
        footprint reads = footprint_of(s->known, loop->items[LOOP_OVER], loop->items[COLLECT_VALUE],
                                       terms_list(&changing));
        reach rows = footprint_along(&reads, 0);
        term *needed_if = waist_fields(statement->items[DEFINE_TARGET])->items[0]->notes->needed_if;
        if (!rows.is_known)
            return no_halo(s, obstacles_reduces(s->known, loop, terms_list(&changing))
                                  ? REMARK_SWEEP_IS_WATCHED
                                  : REMARK_SWEEP_STRAYS);
        if (needed_if && waist_mentions_any(needed_if, s->states))
            return no_halo(s, REMARK_SWEEP_IS_NO_STENCIL);
        halo = (halo < 0 ? 0 : halo) + rows.high - rows.low;
    }
    for (int k = 0; k < s->states->count; k++)
        if (!type_rank(s->states->items[k]) && waist_reads_array(s->nexts->items[k]))
            return no_halo(s, REMARK_SWEEP_IS_WATCHED);
    return halo;
}

/* Each state that is known as a number; for any other, the state itself. */
static term *known_numbers(const sweep *s, term *values)
{
    for (int at = 0; at < values->count; at++) {
        term *value = values->items[at];
        value = waist_free_variables(value)->count ? value : pe_simplify(s->known, value);
        values = term_with(values, at, term_is_number(value) ? value : s->states->items[at]);
    }
    return values;
}

/* How many sweeps there are; -1 if that is not known, or is very many. `*finals` gets what is known
   of the states after them. */
static int64_t count_of(const sweep *s, term **finals)
{
    enum { MOST_COUNTED = 1000 };
    *finals = known_numbers(s, s->starts);
    for (int64_t count = 0; count <= MOST_COUNTED; count++) {
        const term *goes_on =
            pe_simplify(s->known, waist_substitute(s->loop->items[WHILE_TEST], s->states, *finals));
        if (!term_is_integer(goes_on, 1))
            return term_is_integer(goes_on, 0) ? count : -1;
        *finals = known_numbers(s, waist_substitute(s->nexts, s->states, *finals));
    }
    return -1;
}

static term *without(const term *list, int at)
{
    term_vector items = {0};
    terms_add_all(&items, term_list(list->items, at), 0);
    terms_add_all(&items, list, at + 1);
    return terms_list(&items);
}

/* Once the count is known, the states that only the test needed can go. */
static void drop_counters(sweep *s, const term *finals, term_vector *statements)
{
    for (int at = s->states->count - 1; at >= 0; at--) {
        if (!term_is_number(finals->items[at]) ||
            waist_mentions(LIST(s->statements, without(s->nexts, at)), s->states->items[at]))
            continue;
        terms_add(statements, FORM(W_DEFINE, s->targets->items[at], finals->items[at]));
        term **lists[] = {&s->states, &s->starts, &s->nexts, &s->targets};
        for (size_t k = 0; k < sizeof lists / sizeof *lists; k++)
            *lists[k] = without(*lists[k], at);
    }
}

/* What no sweep changes is done once, ahead of them all. */
static void hoist_constants(sweep *s, term_vector *statements)
{
    term_vector changing = {0};
    term_vector steps = {0};
    terms_add_all(&changing, s->states, 0);
    FOR_ITEMS (statement, s->statements) {
        bool changes = waist_mentions_any(statement, terms_list(&changing));
        if (changes)
            terms_add_all(&changing, waist_fields(statement->items[DEFINE_TARGET]), 0);
        terms_add(changes ? &steps : statements, statement);
    }
    s->statements = terms_list(&steps);
}

static term *copy_of(const sweep *s, const term *variable)
{
    term *copy = term_variable(variable->text, VARIABLE_VALUE, variable->type);
    copy->origin = variable->origin ? variable->origin : s->loop->origin;
    copy->notes->needed_if = variable->notes->needed_if;
    return copy;
}

/* The statements of one more sweep, from these values of the states. Gives their next values. */
static term *add_steps(const sweep *s, term *values, term_vector *statements)
{
    term_vector old = {0};
    term_vector renewed = {0};
    terms_add_all(&old, s->states, 0);
    terms_add_all(&renewed, values, 0);
    FOR_ITEMS (statement, s->statements) {
        FOR_ITEMS (target, waist_fields(statement->items[DEFINE_TARGET])) {
            terms_add(&old, target);
            terms_add(&renewed, copy_of(s, target));
        }
        terms_add(statements, waist_substitute(statement, terms_list(&old), terms_list(&renewed)));
    }
    return pe_simplify(s->known,
                       waist_substitute(s->nexts, terms_list(&old), terms_list(&renewed)));
}

/* A stage that holds `next` if the sweep is due, and otherwise `value`. */
static term *add_state(const term *state, term *is_due, term *next, term *value,
                       term_vector *statements)
{
    if (term_is_number(next) && next == value)
        return next;
    term *over = waist_over(type_shape(next));
    term *indices = waist_binders(over, BINDER_INDEX);
    term *choice = FORM(W_IF, is_due, next, value);
    if (indices->count)
        choice = FORM(W_COLLECT, over,
                      FORM(W_IF, is_due, waist_get(next, indices), waist_get(value, indices)));
    term *held = term_variable(state->text, VARIABLE_VALUE, type_widened(type_of(next)));
    terms_add(statements, FORM(W_DEFINE, held, choice));
    return held;
}

/* Adds `count` sweeps, and gives the states after them. The first is due in any case. */
static term *add_sweeps(const sweep *s, term *values, int64_t count, bool are_all_due,
                        term_vector *statements)
{
    for (int64_t k = 0; k < count; k++) {
        term *is_due = k == 0 || are_all_due
                           ? term_integer(1)
                           : waist_substitute(s->loop->items[WHILE_TEST], s->states, values);
        const term *nexts = add_steps(s, values, statements);
        for (int at = 0; at < nexts->count; at++) {
            term *next = nexts->items[at];
            bool is_as_good = !type_rank(next) && term_is_integer(is_due, 1);
            values = term_with(values, at,
                               is_as_good ? next
                                          : add_state(s->states->items[at], is_due, next,
                                                      values->items[at], statements));
        }
    }
    return values;
}

static term *with_last(const term *list, term *item)
{
    term_vector items = {0};
    terms_add_all(&items, list, 0);
    terms_add(&items, item);
    return terms_list(&items);
}

static term *body_of(const sweep *s, int64_t sweeps, bool are_all_due, term *counter)
{
    term_vector body = {0};
    term *values = add_sweeps(s, s->states, sweeps, are_all_due, &body);
    terms_add(&body, term_cons(term_word(W_NEXT), counter ? with_last(values, counter) : values));
    return terms_form(W_DO, &body);
}

/* A loop of `trips` trips, each of `sweeps` sweeps. Gives the states after it. */
static term *add_loop(const sweep *s, term *values, int64_t trips, int64_t sweeps,
                      term_vector *statements)
{
    term *trip = term_variable("trip", VARIABLE_VALUE, term_word(W_I64));
    term *states = with_last(s->states, trip);
    term *next_trip = FORM(W_ADD, FORM(W_MIN, trip, term_integer(trips)), term_integer(1));
    term_vector results = {0};
    FOR_ITEMS (state, states)
        terms_add(&results, copy_of(s, state));
    REMARK(s->known->engine, SWEEPS_JOINED, terms_form(W_TUPLE, &results), term_integer(sweeps));
    terms_add(
        statements,
        FORM(W_DEFINE, terms_form(W_TUPLE, &results),
             FORM(W_WHILE, term_cons(term_word(W_BIND), states),
                  term_cons(term_word(W_TUPLE), with_last(values, term_integer(0))),
                  FORM(W_LT, trip, term_integer(trips)), body_of(s, sweeps, true, next_trip))));
    return term_list(results.items, s->states->count);
}

/* Getting into a loop and out of it each take a pass over memory, so those do some sweeps too. */
static void add_counted(const sweep *s, int64_t count, int64_t most, term_vector *statements)
{
    int64_t trips = count <= most + 2 ? 0 : (count - 2 + most - 1) / most;
    int64_t each = trips ? (count - 2) / trips : 0;
    if (trips && count - trips * each > 2 * most)
        trips = (count - 2) / each;
    int64_t rest = count - trips * each;
    term *values = add_sweeps(s, s->starts, rest / 2, true, statements);
    if (trips)
        values = add_loop(s, values, trips, each, statements);
    values = add_sweeps(s, values, rest - rest / 2, true, statements);
    for (int at = 0; at < s->targets->count; at++)
        terms_add(statements, FORM(W_DEFINE, s->targets->items[at], values->items[at]));
}

static void add_iteration(facts *known, term *target, term *loop, term_vector *statements)
{
    term *body = sweeps_join(known, loop->items[WHILE_BODY]);
    loop = term_with(loop, WHILE_BODY, body);
    sweep s = {known,
               loop,
               term_rest(loop->items[WHILE_STATES], 1),
               term_rest(term_list(body->items, body->count - 1), 1),
               term_rest(term_last(body), 1),
               term_rest(loop->items[WHILE_STARTS], 1),
               waist_fields(target)};
    term *finals = NULL;
    int64_t halo = halo_of(&s);
    int64_t count = halo < 0 ? 0 : count_of(&s, &finals);
    term *most = count
                     ? backchain_which(known->engine,
                                       QUESTION("sweeps-together", term_integer(count),
                                                term_integer(halo), term_integer(waist_size(body))))
                     : NULL;
    if (!most || most->kind != TERM_INTEGER || most->integer < 2) {
        if (count)
            REMARK(known->engine, SWEEP_TOO_LARGE, target, term_integer(waist_size(body)),
                   term_integer(halo));
        terms_add(statements, FORM(W_DEFINE, target, loop));
        return;
    }
    hoist_constants(&s, statements);
    if (count > 0) {
        drop_counters(&s, finals, statements);
        add_counted(&s, count, most->integer, statements);
        return;
    }
    REMARK(known->engine, SWEEPS_JOINED, target, most);
    terms_add(statements,
              FORM(W_DEFINE, target,
                   term_with(loop, WHILE_BODY, body_of(&s, most->integer, false, NULL))));
}

term *sweeps_join(facts *known, term *block)
{
    term_vector statements = {0};
    FOR_OPERANDS (statement, block) {
        if (statement->head == W_DEFINE && statement->items[DEFINE_VALUE]->head == W_WHILE)
            add_iteration(known, statement->items[DEFINE_TARGET], statement->items[DEFINE_VALUE],
                          &statements);
        else
            terms_add(&statements, statement);
    }
    return terms_form(W_DO, &statements);
}
