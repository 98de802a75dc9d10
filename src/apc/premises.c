#include "apc/premises.h"

#include "apc/addresses.h"
#include "infer/backchain.h"
#include "infer/types.h"
#include "infer/waist.h"
#include "pe/partial.h"

typedef struct {
    facts *known; /* outside the loops, with the conditions so far */
    const term *over;
    term *varying; /* the index of the strips, as a list */
    term_vector conditions;
} premises;

static facts *inside(const premises *p, facts *known)
{
    return facts_enter(known, p->over);
}

/* A condition that is false, or changes from trip to trip, is left out. */
static void assume(premises *p, term *condition)
{
    bool is_below_both = condition->head == W_LT && condition->items[2]->head == W_MIN;
    if (condition->head == W_AND || is_below_both) {
        FOR_OPERANDS (part, is_below_both ? condition->items[2] : condition)
            assume(p, is_below_both ? term_with(condition, 2, part) : part);
        return;
    }
    condition = pe_simplify(p->known, condition);
    if (!condition->count || waist_mentions_any(condition, waist_binders(p->over, BINDER_INDEX)))
        return;
    terms_add(&p->conditions, condition);
    p->known = facts_assume(p->known, condition);
}

/* A read of an array that may be empty stands in a loop of one trip or none. */
static void assume_trips(premises *p, term *t, term_table *seen)
{
    if (!t->count || !table_visit(seen, t))
        return;
    FOR_ITEMS (item, t)
        assume_trips(p, item, seen);
    if (t->head != W_REDUCE || t->items[LOOP_OVER]->count != 2)
        return;
    term *const *binder = t->items[LOOP_OVER]->items[1]->items;
    term *end = binder[BINDER_END];
    if (term_is_integer(binder[BINDER_FIRST], 0) && waist_is_closed(end) &&
        range_of(p->known, end).high == 1)
        assume(p, FORM(W_LT, term_integer(0), end));
}

/* Limits on sizes */

/* Gathers the integers that come from the index itself or lead to a scattered load. The result
   tells whether `t` comes from the index. */
static bool find_integers(const premises *p, term *t, bool is_place, term_table *seen,
                          term_vector *found)
{
    if (!waist_mentions_any(t, p->varying))
        return false;
    const term *verdict = table_get(&seen[is_place], t);
    if (verdict)
        return match_is_true(verdict);
    bool is_access = t->head == W_LOAD || t->head == W_STORE;
    bool is_steady = is_access && !address_is_scattered(inside(p, p->known), p->varying, t);
    bool is_low_bits = t->head == W_BIT_AND && t->items[2]->kind == TERM_INTEGER &&
                       t->items[2]->integer <= INT32_MAX;
    bool has_index = t == p->varying->items[0];
    FOR_ITEMS_FROM (item, t, is_steady || is_low_bits ? 3 : 0)
        has_index |= find_integers(p, item, is_place || t->head == W_LOAD, seen, found);
    has_index &= !is_access;
    if ((has_index || is_place) && (waist_is_primitive(t) || !t->count))
        for (int at = t->count ? waist_first_operand(t) : 0; at <= t->count; at++) {
            term *part = at < t->count ? t->items[at] : t;
            if (type_number(part) == W_I64)
                terms_add_new(found, part);
        }
    table_put(&seen[is_place], t, match_truth(has_index));
    return has_index;
}

static int count_wide(const premises *p, term *condition, const term *integers)
{
    facts *known = inside(p, facts_assume(p->known, condition));
    int count = 0;
    FOR_ITEMS (t, integers)
        count += !range_fits(range_of(known, t), W_I32);
    return count;
}

static term *within(term *variable, int64_t limit)
{
    return FORM(W_AND, FORM(W_LE, term_integer(-limit), variable),
                FORM(W_LE, variable, term_integer(limit)));
}

static bool mentions_array(term *t)
{
    FOR_ITEMS (variable, waist_free_variables(t))
        if (type_is_array(variable->type))
            return true;
    return false;
}

/* The integers that the caller can test, sizes or otherwise. Where a slice's bound is in the loop's
   head, it stands for the size. */
static term *testable(const premises *p, term *integers, bool wants_sizes)
{
    term_vector found = {0};
    term *ends = term_rest(term_last(p->over), BINDER_END);
    term_vector computed = {0};
    FOR_ITEMS (t, integers)
        if (!mentions_array(t))
            terms_add(&computed, t);
    integers = terms_list(&computed);
    FOR_ITEMS (variable, waist_free_variables(LIST(integers, ends))) {
        variable_role role = variable->notes->role;
        bool is_size = role == VARIABLE_SIZE || waist_mentions(ends, variable);
        if ((is_size || role == VARIABLE_VALUE) && is_size == wants_sizes &&
            type_widened(variable->type)->word == W_I64)
            terms_add(&found, variable);
    }
    FOR_OPERANDS (binder, p->over)
        if (wants_sizes && waist_mentions(integers, binder->items[BINDER_INDEX]) &&
            binder != term_last(p->over))
            terms_add_new(&found, binder->items[BINDER_END]);
    return terms_list(&found);
}

static term *all_within(const term *variables, int64_t limit)
{
    term_vector conditions = {0};
    FOR_ITEMS (variable, variables)
        terms_add(&conditions, within(variable, limit));
    return waist_all(terms_list(&conditions));
}

/* Takes the loosest of the packs' limits that leaves the fewest wide integers. */
static void assume_limits(premises *p, term *stores)
{
    term_vector found = {0};
    find_integers(p, stores, false, (term_table[2]){0}, &found);
    term *integers = terms_list(&found);
    int fewest = count_wide(p, term_integer(1), integers);
    const term *limits =
        fewest ? backchain_which(p->known->engine,
                                 QUESTION("size-limits", term_integer(p->over->count - 1)))
               : NULL;
    if (!limits)
        return;
    term *best = term_integer(1);
    FOR_ITEMS (limit, limits) {
        term *sizes = all_within(testable(p, integers, true), limit->integer);
        term *others = all_within(testable(p, integers, false), limits->items[0]->integer);
        FOR_ITEMS (condition, LIST(sizes, FORM(W_AND, sizes, others))) {
            int count = fewest ? count_wide(p, condition, integers) : 0;
            best = count < fewest ? condition : best;
            fewest = count < fewest ? count : fewest;
        }
    }
    assume(p, best);
}

static void find_position_limits(facts *known, term *t, term_table *seen, term_vector *conditions)
{
    if (!t->count || !table_visit(seen, t))
        return;
    FOR_ITEMS (item, t)
        find_position_limits(known, item, seen, conditions);
    if (t->head != W_REDUCE || term_find(type_of(t), term_word(W_I64)) < 0)
        return;
    const term *limits = backchain_which(known->engine, QUESTION("size-limits", term_integer(1)));
    FOR_OPERANDS (binder, t->items[LOOP_OVER])
        FOR_ITEMS_FROM (bound, binder, BINDER_FIRST)
            if (limits && waist_is_closed(bound) && !mentions_array(bound))
                terms_add_new(conditions, within(bound, limits->items[0]->integer));
}

term *premises_of_positions(facts *known, term *t)
{
    term_vector conditions = {0};
    find_position_limits(known, t, &(term_table){0}, &conditions);
    return waist_all(terms_list(&conditions));
}

term *premises_of(facts *known, const term *over, term *stores)
{
    premises p = {known, over, LIST(term_last(over)->items[BINDER_INDEX]), {0}};
    assume_trips(&p, stores, &(term_table){0});
    assume_limits(&p, stores);
    assume(&p, premises_of_positions(p.known, stores));
    FOR_ITEMS (load, address_scattered_loads(inside(&p, known), p.varying, stores, true)) {
        address place = address_of(p.known, p.varying, load);
        assume(&p, address_gather_condition(p.known, &place));
    }
    return waist_all(terms_list(&p.conditions));
}
