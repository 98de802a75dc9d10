#include "apc/totals.h"

#include "infer/backchain.h"
#include "infer/types.h"
#include "infer/waist.h"

/* In what follows `e` is NULL if every total is to be merged that can be. Otherwise the domain
   logic judges, and integers stay apart, each in the lanes that suit it. */
static void find_totals(const engine *e, term *t, term_table *seen, term_vector *totals)
{
    if (t->head == W_REDUCE &&
        (element_is_float(type_number(t)) || (!e && type_number(t) == W_I64)))
        terms_add_new(totals, t);
    else if (t->count && !waist_is_loop(t) && table_visit(seen, t))
        FOR_ITEMS (item, t)
            find_totals(e, item, seen, totals);
}

/* An item of `loop`, in the indices of `model`. */
static term *renamed(const term *loop, int item, const term *model)
{
    return waist_substitute(loop->items[item], waist_binders(loop->items[LOOP_OVER], BINDER_INDEX),
                            waist_binders(model->items[LOOP_OVER], BINDER_INDEX));
}

static bool is_worth_merging(engine *e, const term *first, const term *other)
{
    for (int end = BINDER_FIRST; end <= BINDER_END; end++)
        if (waist_binders(first->items[LOOP_OVER], end) !=
            waist_binders(other->items[LOOP_OVER], end))
            return false;
    if (renamed(other, REDUCE_TEST, first) != first->items[REDUCE_TEST])
        return false;
    if (!e)
        return true;
    term *own = first->items[REDUCE_VALUE];
    term *value = renamed(other, REDUCE_VALUE, first);
    int64_t shared = waist_size(own) + waist_size(value) + 1 - waist_size(LIST(own, value));
    return backchain_holds(e, QUESTION("totals-merged", term_integer(shared)));
}

static term *merged(const term *loops)
{
    term *first = loops->items[0];
    term_vector zeros = {0};
    term_vector values = {0};
    term_vector steps = {0};
    FOR_ITEMS (loop, loops) {
        terms_add(&zeros, loop->items[REDUCE_ZERO]);
        terms_add(&values, renamed(loop, REDUCE_VALUE, first));
    }
    term *zero = terms_form(W_TUPLE, &zeros);
    term *x = term_variable("x", VARIABLE_PARAMETER, type_of(zero));
    term *y = term_variable("y", VARIABLE_PARAMETER, type_of(zero));
    FOR_ITEMS (loop, loops) {
        term *k = term_integer(steps.count);
        terms_add(&steps, waist_apply(renamed(loop, REDUCE_COMBINE, first), FORM(W_FIELD, k, x),
                                      FORM(W_FIELD, k, y)));
    }
    return FORM(W_REDUCE, first->items[LOOP_OVER], first->items[REDUCE_TEST],
                FORM(W_FN, FORM(W_BIND, x, y), terms_form(W_TUPLE, &steps)), zero,
                terms_form(W_TUPLE, &values));
}

static term *replace_totals(void *results, term *t)
{
    term *result = table_get(results, t);
    return result
               ? result
               : table_put(results, t, waist_is_loop(t) ? t : term_map(t, replace_totals, results));
}

static term *merge_in(engine *e, term *value);

static term *merge_among(engine *e, term *value, const term *totals, bool merges_inner)
{
    term_table results = {0};
    for (int at = 0; at < totals->count; at++) {
        term_vector group = {0};
        for (int other = at; other < totals->count && !table_get(&results, totals->items[at]);
             other++)
            if (other == at || (!table_get(&results, totals->items[other]) &&
                                is_worth_merging(e, totals->items[at], totals->items[other])))
                terms_add(&group, totals->items[other]);
        term *loop = group.count > 1 ? merged(terms_list(&group)) : NULL;
        if (loop && merges_inner)
            loop = term_with(loop, REDUCE_VALUE, merge_in(e, loop->items[REDUCE_VALUE]));
        for (int k = 0; loop && k < group.count; k++)
            table_put(&results, group.items[k], FORM(W_FIELD, term_integer(k), loop));
    }
    return totals->count > 1 ? replace_totals(&results, value) : value;
}

static term *merge_in(engine *e, term *value)
{
    term_vector totals = {0};
    find_totals(e, value, &(term_table){0}, &totals);
    return merge_among(e, value, terms_list(&totals), !e);
}

term *totals_join_among(term *value, const term *loops)
{
    return merge_among(NULL, value, loops, false);
}

term *totals_join(term *value)
{
    return merge_in(NULL, value);
}

static term *merge_statement(void *known, term *statement)
{
    if (statement->head == W_REPEAT)
        return term_with(statement, 2, totals_merge(known, statement->items[2]));
    term *loop = statement->head == W_DEFINE ? statement->items[DEFINE_VALUE] : statement;
    if (loop->head != W_COLLECT)
        return statement;
    term *value = merge_in(((facts *)known)->engine, loop->items[COLLECT_VALUE]);
    return term_with(statement, DEFINE_VALUE, term_with(loop, COLLECT_VALUE, value));
}

term *totals_merge(facts *known, term *block)
{
    return term_map(block, merge_statement, known);
}
