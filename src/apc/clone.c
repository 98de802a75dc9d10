#include "apc/clone.h"

#include "apc/describe.h"
#include "apc/fuse.h"
#include "apc/instructions.h"
#include "apc/layout.h"
#include "apc/order.h"
#include "apc/partition.h"
#include "apc/routine.h"
#include "apc/strips.h"
#include "apc/tiles.h"
#include "infer/waist.h"
#include "pe/partial.h"
#include "pe/sums.h"
#include "transform/phase.h"
#include "transform/rewrite.h"

cloner clone_start(facts *known, const term *nest)
{
    term *guard = partition_has_trips(known, nest->items[NEST_OVER]);
    return (cloner){.known = facts_assume(known, guard),
                    .nest = nest,
                    .guard = guard,
                    .name = waist_fields(nest->items[NEST_TARGET])->items[0]->text};
}

const term *clone_constraint(const term *partition, word kind)
{
    FOR_ITEMS_FROM (constraint, partition, PARTITION_CONSTRAINTS)
        if (constraint->head == kind)
            return constraint;
    return NULL;
}

term *clone_bound(const char *prefix, const term *index)
{
    term *bound =
        term_variable(text_format("%s_%s", prefix, index->text), VARIABLE_INDEX, term_word(W_I64));
    bound->notes->bounds = index->notes->bounds;
    return bound;
}

/* The stores of the body, simplified for `over`. The index of a one-trip loop becomes its value,
   and `loops` gets the binders that remain. */
static term *clone_stores(const cloner *c, facts *known, const term *over, term_vector *loops)
{
    term *indices = waist_binders(over, BINDER_INDEX);
    term *places = indices;
    for (int axis = 0; axis < indices->count; axis++) {
        term *binder = over->items[axis + 1];
        term *first = binder->items[BINDER_FIRST];
        term *last = FORM(W_SUB, binder->items[BINDER_END], term_integer(1));
        if (partition_is_thin(known, binder))
            places = term_with(places, axis, first->count ? pe_simplify(known, last) : first);
        else
            terms_add(loops, binder);
    }
    facts *inside = facts_enter(known, terms_form(W_OVER, loops));
    term *value =
        pe_simplify(inside, waist_substitute(c->nest->items[NEST_VALUE], indices, places));
    engine *e = known->engine;
    e->facts = inside;
    value = rewrite_bottom_up(e, phase_rules(e, term_symbol("clone")), sums_regroup(value));
    return layout_stores(inside, c->nest->items[NEST_TARGET], places, value);
}

/* One unspecialised routine serves every partition that is not worth a clone. */
static term *general_call(cloner *c, const term *over)
{
    const term *whole = c->nest->items[NEST_OVER];
    engine *e = c->known->engine;
    term_vector bounds = {0};
    term_vector values = {0};
    term_vector binders = {0};
    facts *known = c->known;
    for (int axis = 1; axis < whole->count; axis++) {
        term *binder = whole->items[axis];
        if (!partition_is_short(e, binder)) {
            term *first = clone_bound("first", binder->items[BINDER_INDEX]);
            term *end = clone_bound("end", binder->items[BINDER_INDEX]);
            known = facts_assume(known, FORM(W_AND, FORM(W_LT, first, end),
                                             FORM(W_LE, end, binder->items[BINDER_END])));
            binder = LIST(binder->items[BINDER_INDEX], first, end);
            terms_add_all(&bounds, binder, BINDER_FIRST);
            terms_add_all(&values, over->items[axis], BINDER_FIRST);
        }
        terms_add(&binders, binder);
    }
    if (!c->general_call) {
        term_vector loops = {0};
        term *stores = clone_stores(c, known, terms_form(W_OVER, &binders), &loops);
        c->general_bounds = terms_list(&bounds);
        c->general_call =
            routine_call(known, text_format("%s border", c->name),
                         text_format("%s: any box of it, with every border test.", c->name), NULL,
                         routine_loops(terms_form(W_OVER, &loops), stores));
    }
    return waist_substitute(c->general_call, c->general_bounds, terms_list(&values));
}

/* The vector routine for a loop that plain strips would serve badly, or else `scalar`; NULL for
   any other loop. `stores` are those of one element. */
static term *special_call(const cloner *c, facts *known, term *set, term *loops, term *stores,
                          term *scalar, const char *name, const char *comment)
{
    strips s = {0};
    const char *how =
        waist_mentions_any(c->nest->items[NEST_VALUE], waist_fields(c->nest->items[NEST_TARGET]))
            ? NULL
            : tiles_design(known, set, loops, stores, &s);
    if (!how)
        return NULL;
    term *vector =
        routine_call(facts_assume(known, s.is_wide_enough), text_format("%s %s", name, set->text),
                     text_format("%s\n%s", comment, how), set, s.loops);
    term *test = instructions_available(known->engine, set);
    return FORM(W_WHEN,
                term_is_integer(s.is_wide_enough, 1) ? test : FORM(W_AND, s.is_wide_enough, test),
                vector, scalar);
}

/* The scalar routine, and where the partition has strips a vector one that is preferred. */
static term *clone_call(const cloner *c, facts *known, const term *partition, const term *over)
{
    const char *part = partition->items[PARTITION_NAME]->text;
    const char *name = text_format("%s %s", c->name, part);
    const char *comment = describe_partition(c->known, c->name, part, c->nest->items[NEST_OVER],
                                             partition->items[PARTITION_OVER]);
    term_vector binders = {0};
    term *stores = clone_stores(c, known, over, &binders);
    term *loops = terms_form(W_OVER, &binders);
    if (!waist_mentions_any(c->nest->items[NEST_VALUE], waist_fields(c->nest->items[NEST_TARGET])))
        strips_separate_channels(known, &loops, &stores);
    term *scalar = routine_call(known, name, comment, NULL, routine_loops(loops, stores));
    const term *constraint = clone_constraint(partition, W_STRIPS);
    term *special = constraint ? special_call(c, known, constraint->items[1], loops, stores, scalar,
                                              name, comment)
                               : NULL;
    if (special)
        return special;
    strips s;
    term *value = pe_simplify(facts_enter(known, over), c->nest->items[NEST_VALUE]);
    if (!constraint || !order_frees_rows(known, c->nest->items[NEST_TARGET], over, value) ||
        !strips_design(known, constraint->items[1], loops, stores, &s))
        return scalar;
    term *set = constraint->items[1];
    term *vector =
        routine_call(facts_assume(known, s.is_wide_enough), text_format("%s %s", name, set->text),
                     text_format("%s\nThis does %d elements at a time, so a row needs that many.",
                                 comment, s.width),
                     set, s.loops);
    term *test = instructions_available(known->engine, set);
    return FORM(W_WHEN,
                term_is_integer(s.is_wide_enough, 1) ? test : FORM(W_AND, s.is_wide_enough, test),
                vector, scalar);
}

/* `over` is the partition's, perhaps narrowed. It is done if `test` holds. */
static term *clone_where(cloner *c, facts *known, term *test, const term *partition,
                         const term *over)
{
    term *guard =
        pe_simplify(known, FORM(W_AND, test, partition_has_trips(facts_assume(known, test), over)));
    if (term_is_integer(guard, 0))
        return LIST(term_word(W_DO));
    known = facts_assume(facts_assume(known, test), guard);
    return routine_when(guard, clone_constraint(partition, W_GENERAL)
                                   ? general_call(c, over)
                                   : clone_call(c, known, partition, over));
}

term *clone_whole(cloner *c, const term *partition)
{
    return clone_where(c, c->known, term_integer(1), partition, partition->items[PARTITION_OVER]);
}

/* The same for what lies within `span`, which is (FIRST END), on one axis. */
static term *clone_within(cloner *c, facts *known, term *test, const term *partition, term *over,
                          int axis, term *span)
{
    term *const *binder = over->items[axis + 1]->items;
    term *index = binder[BINDER_INDEX];
    term *ends = pe_simplify(known, LIST(FORM(W_MAX, span->items[0], binder[BINDER_FIRST]),
                                         FORM(W_MIN, span->items[1], binder[BINDER_END])));
    if (ends == span)
        return clone_where(c, known, test, partition,
                           term_with(over, axis + 1, term_cons(index, span)));
    term *first = clone_bound("first", index);
    term *end = clone_bound("end", index);
    known = facts_assume(known, FORM(W_AND, FORM(W_LE, binder[BINDER_FIRST], first),
                                     FORM(W_LE, end, binder[BINDER_END])));
    term *call = clone_where(c, known, FORM(W_AND, test, FORM(W_LT, first, end)), partition,
                             term_with(over, axis + 1, LIST(index, first, end)));
    return waist_substitute(call, LIST(first, end), ends);
}

term *clone_slice(cloner *c, facts *known, const term *partition, int axis, term *first, term *end)
{
    return clone_within(c, known, term_integer(1), partition, partition->items[PARTITION_OVER],
                        axis, LIST(first, end));
}

term *clone_row(cloner *c, term *row, term *columns)
{
    term *height = c->nest->items[NEST_OVER]->items[1]->items[BINDER_END];
    facts *known = facts_assume(c->known, FORM(W_LT, row, height));
    term_vector calls = {0};
    for (int at = NEST_PARTITIONS; at < c->nest->count; at++) {
        const term *partition = c->nest->items[at];
        term *over = partition->items[PARTITION_OVER];
        term *const *binder = over->items[1]->items;
        term *test =
            FORM(W_AND, FORM(W_LE, binder[BINDER_FIRST], row), FORM(W_LT, row, binder[BINDER_END]));
        over = waist_substitute(over, LIST(binder[BINDER_INDEX]), LIST(row));
        over =
            term_with(over, 1, LIST(binder[BINDER_INDEX], row, FORM(W_ADD, row, term_integer(1))));
        terms_add(&calls, columns ? clone_within(c, known, test, partition, over, 1, columns)
                                  : clone_where(c, known, test, partition, over));
    }
    return routine_call(
        known, text_format("%s one row", c->name),
        text_format("%s: %sthe row %s.", c->name, columns ? "part of " : "", row->text), NULL,
        terms_form(W_DO, &calls));
}

term *clone_cost(const cloner *c, int axis)
{
    const term *over = c->nest->items[NEST_OVER];
    term *value = c->nest->items[NEST_VALUE];
    for (int at = NEST_PARTITIONS; at < c->nest->count; at++)
        if (clone_constraint(c->nest->items[at], W_SLICES))
            value = pe_simplify(facts_enter(c->known, c->nest->items[at]->items[PARTITION_OVER]),
                                c->nest->items[NEST_VALUE]);
    term *cost = term_float((double)fuse_cost(c->known->engine, value) + 1, W_F64);
    for (int other = 1; other < over->count; other++)
        if (other != axis + 1)
            cost = FORM(W_MUL, cost,
                        FORM(W_CONVERT, term_word(W_F64), over->items[other]->items[BINDER_END]));
    return pe_simplify(c->known, cost);
}
