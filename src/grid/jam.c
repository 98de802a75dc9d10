#include "grid/jam.h"

#include "apc/layout.h"
#include "apc/routine.h"
#include "grid/kernel.h"
#include "infer/types.h"
#include "infer/waist.h"

static void find_outermost(term *t, term_table *seen, term_vector *reductions)
{
    if (!t->count || !table_visit(seen, t))
        return;
    if (t->head == W_REDUCE)
        terms_add(reductions, t);
    else
        FOR_ITEMS (item, t)
            find_outermost(item, seen, reductions);
}

static term *reductions_in(term *t)
{
    term_vector reductions = {0};
    find_outermost(t, &(term_table){0}, &reductions);
    return terms_list(&reductions);
}

static term *bounds_of(const term *reduction)
{
    const term *over = reduction->items[LOOP_OVER];
    return LIST(waist_binders(over, BINDER_FIRST), waist_binders(over, BINDER_END));
}

static term *indices_of(const term *reduction)
{
    return waist_binders(reduction->items[LOOP_OVER], BINDER_INDEX);
}

static bool is_plain(term *reduction)
{
    return type_of(reduction)->head != W_TUPLE_OF &&
           !waist_holds(term_rest(reduction, LOOP_OVER), W_REDUCE) &&
           !waist_mentions_any(bounds_of(reduction), indices_of(reduction));
}

bool jam_is_possible(term *value, const term *indices)
{
    const term *reductions = reductions_in(value);
    FOR_ITEMS (reduction, reductions)
        if (!is_plain(reduction) || waist_mentions_any(bounds_of(reduction), indices) ||
            waist_mentions_any(reduction->items[REDUCE_ZERO], indices))
            return false;
    return reductions->count > 0;
}

/* One loop for all of `group`. Adds a variable for each to `totals`. */
static void jam(facts *known, bundler *bundles, const term *group, term_vector *totals,
                term_vector *statements)
{
    const term *leader = group->items[0];
    facts *inside = facts_enter(known, leader->items[LOOP_OVER]);
    term_vector terms = {0}, steps = {0};
    FOR_ITEMS (reduction, group) {
        range r = range_of(known, reduction);
        word type = type_number(reduction);
        term *total = kernel_register(reduction->label ? reduction->label : "total",
                                      type == W_I64 && range_fits(r, W_I32) ? W_I32 : type,
                                      range_as_bounds(r, type));
        term *trip = waist_substitute(term_rest(reduction, REDUCE_TEST), indices_of(reduction),
                                      indices_of(leader));
        term *value = kernel_held(inside, &terms, "term", term_last(trip));
        term *next = FORM(W_IF, trip->items[0], waist_apply(trip->items[1], total, value), total);
        terms_add(statements,
                  FORM(W_DEFINE, total, layout_loads(known, reduction->items[REDUCE_ZERO])));
        terms_add(&steps, FORM(W_SET, total, layout_loads(inside, next)));
        terms_add(totals, total);
    }
    terms_add_all(&terms, terms_list(&steps), 0);
    terms_add(statements, routine_loops(layout_loads(known, leader->items[LOOP_OVER]),
                                        bundles_form(bundles, inside, terms_form(W_DO, &terms))));
}

term *jam_reductions(facts *known, bundler *bundles, term *values, term_vector *statements)
{
    term *all = reductions_in(values);
    term_vector jammed = {0}, totals = {0};
    FOR_ITEMS (leader, all) {
        term_vector group = {0};
        FOR_ITEMS (other, all)
            if (!terms_have(&jammed, other) && is_plain(other) &&
                bounds_of(other) == bounds_of(leader))
                terms_add(&group, other);
        if (group.count < 2)
            continue;
        jam(known, bundles, terms_list(&group), &totals, statements);
        terms_add_all(&jammed, terms_list(&group), 0);
    }
    return waist_replace(values, terms_list(&jammed), terms_list(&totals));
}
