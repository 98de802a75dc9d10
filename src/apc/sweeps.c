#include "apc/sweeps.h"

#include "apc/footprint.h"
#include "apc/rows.h"
#include "infer/backchain.h"
#include "infer/types.h"
#include "infer/waist.h"
#include "pe/partial.h"

typedef struct {
    facts *known;
    const term *loop;
    term *states, *statements, *nexts;
} sweep;

/* The rows around its own that one sweep needs; -1 if it is not just stencils on pictures. */
static int64_t halo_of(const sweep *s)
{
    term_vector changing = {0};
    terms_add_all(&changing, s->states, 0);
    int64_t halo = 0;
    FOR_ITEMS (statement, s->statements) {
        term *loop = statement->items[DEFINE_VALUE];
        if (!waist_mentions_any(loop, terms_list(&changing)))
            continue;
        terms_add_all(&changing, waist_fields(statement->items[DEFINE_TARGET]), 0);
        if (loop->kind == TERM_VARIABLE)
            continue;
        if (loop->head != W_COLLECT || rows_axis(s->known->engine, loop->items[LOOP_OVER]) < 0)
            return -1;
        footprint reads = footprint_of(s->known, loop->items[LOOP_OVER], loop->items[COLLECT_VALUE],
                                       terms_list(&changing));
        reach rows = footprint_along(&reads, 0);
        if (!rows.is_known)
            return -1;
        halo += rows.high - rows.low;
    }
    for (int k = 0; k < s->states->count; k++)
        if (!type_rank(s->states->items[k]) && waist_reads_array(s->nexts->items[k]))
            return -1;
    return halo;
}

/* How many sweeps there are; -1 if that is not known, or is very many. */
static int64_t count_of(const sweep *s)
{
    enum { MOST_COUNTED = 1000 };
    term *values = term_rest(s->loop->items[WHILE_STARTS], 1);
    for (int64_t count = 0; count <= MOST_COUNTED; count++) {
        const term *goes_on =
            pe_simplify(s->known, waist_substitute(s->loop->items[WHILE_TEST], s->states, values));
        if (!term_is_integer(goes_on, 1))
            return term_is_integer(goes_on, 0) ? count : -1;
        values = pe_simplify(s->known, waist_substitute(s->nexts, s->states, values));
    }
    return -1;
}

/* The statements of one more sweep, from these values of the states. Gives their next values. */
static term *add_sweep(const sweep *s, term *values, term_vector *statements)
{
    term_vector old = {0};
    term_vector renewed = {0};
    terms_add_all(&old, s->states, 0);
    terms_add_all(&renewed, values, 0);
    FOR_ITEMS (statement, s->statements) {
        if (!waist_mentions_any(statement, terms_list(&old))) {
            terms_add_new(statements, statement);
            continue;
        }
        FOR_ITEMS (target, waist_fields(statement->items[DEFINE_TARGET])) {
            term *copy = term_variable(target->text, VARIABLE_VALUE, target->type);
            term *needed_if = target->notes->needed_if;
            copy->notes->needed_if =
                needed_if ? waist_substitute(needed_if, terms_list(&old), terms_list(&renewed))
                          : NULL;
            terms_add(&old, target);
            terms_add(&renewed, copy);
        }
        terms_add(statements, waist_substitute(statement, terms_list(&old), terms_list(&renewed)));
    }
    return waist_substitute(s->nexts, terms_list(&old), terms_list(&renewed));
}

/* A stage that holds `next` if the sweep is due, and otherwise `value`. */
static term *add_state(const term *state, term *is_due, term *next, term *value,
                       term_vector *statements)
{
    term *over = waist_over(type_shape(next));
    term *indices = waist_binders(over, BINDER_INDEX);
    term *held = term_variable(state->text, VARIABLE_VALUE, type_widened(type_of(next)));
    term *choice =
        indices->count
            ? FORM(W_COLLECT, over,
                   FORM(W_IF, is_due, waist_get(next, indices), waist_get(value, indices)))
            : FORM(W_IF, is_due, next, value);
    if (!indices->count && term_is_integer(is_due, 1))
        return next;
    terms_add(statements, FORM(W_DEFINE, held, choice));
    return held;
}

static term *joined(const sweep *s, int64_t sweeps, bool are_all_due)
{
    term_vector statements = {0};
    term *values = s->states;
    facts *inside = facts_assume(s->known, s->loop->items[WHILE_TEST]);
    for (int64_t k = 0; k < sweeps; k++) {
        term *test = waist_substitute(s->loop->items[WHILE_TEST], s->states, values);
        term *is_due = k == 0 || are_all_due ? term_integer(1) : test;
        if (are_all_due)
            inside = facts_assume(inside, pe_simplify(inside, test));
        term *nexts = pe_simplify(inside, add_sweep(s, values, &statements));
        for (int at = 0; at < nexts->count; at++)
            values = term_with(values, at,
                               add_state(s->states->items[at], is_due, nexts->items[at],
                                         values->items[at], &statements));
    }
    terms_add(&statements, term_cons(term_word(W_NEXT), values));
    return term_with((term *)s->loop, WHILE_BODY, terms_form(W_DO, &statements));
}

static term *join_in(void *context, term *statement)
{
    term *loop = statement->head == W_DEFINE ? statement->items[DEFINE_VALUE] : statement;
    if (loop->head != W_WHILE)
        return statement;
    facts *known = context;
    term *body = sweeps_join(known, loop->items[WHILE_BODY]);
    loop = term_with(loop, WHILE_BODY, body);
    sweep s = {known, loop, term_rest(loop->items[WHILE_STATES], 1),
               term_rest(term_list(body->items, body->count - 1), 1),
               term_rest(term_last(body), 1)};
    int64_t halo = halo_of(&s);
    int64_t count = halo < 0 ? 0 : count_of(&s);
    const term *sweeps =
        count ? backchain_which(known->engine,
                                QUESTION("sweeps-together", term_integer(count), term_integer(halo),
                                         term_integer(waist_size(body))))
              : NULL;
    if (sweeps && sweeps->kind == TERM_INTEGER && sweeps->integer > 1)
        loop = joined(&s, sweeps->integer, count > 0 && count % sweeps->integer == 0);
    return term_with(statement, DEFINE_VALUE, loop);
}

term *sweeps_join(facts *known, term *block)
{
    return term_map(block, join_in, known);
}
