#include "apc/clone.h"

#include "apc/across.h"
#include "apc/descent.h"
#include "apc/describe.h"
#include "apc/fuse.h"
#include "apc/instructions.h"
#include "apc/layout.h"
#include "apc/neighbours.h"
#include "apc/networks.h"
#include "apc/order.h"
#include "apc/partition.h"
#include "apc/prefixes.h"
#include "apc/routine.h"
#include "apc/rows.h"
#include "apc/runs.h"
#include "apc/slices.h"
#include "apc/strips.h"
#include "apc/tiles.h"
#include "infer/ragged.h"
#include "infer/waist.h"
#include "pe/partial.h"
#include "pe/sums.h"
#include "transform/phase.h"
#include "transform/rewrite.h"

cloner clone_start(facts *known, const term *nest)
{
    return clone_start_within(known, nest, NULL);
}

cloner clone_start_within(facts *known, const term *nest, const span *part)
{
    term *guard = partition_guard(known, nest->items[NEST_TARGET],
                                  slices_within(known, nest->items[NEST_OVER], part));
    return (cloner){.known = facts_assume(known, guard),
                    .nest = nest,
                    .part = part,
                    .guard = guard,
                    .most_rows = INT64_MAX,
                    .name = waist_fields(nest->items[NEST_TARGET])->items[0]->text};
}

const term *clone_constraint(const term *partition, word kind)
{
    FOR_ITEMS_FROM (constraint, partition, PARTITION_CONSTRAINTS)
        if (constraint->head == kind)
            return constraint;
    return NULL;
}

void clone_remark_slices(const cloner *c, remark_kind how, int axis)
{
    REMARK_AS(c->known->engine, how, c->nest->items[NEST_TARGET],
              c->nest->items[NEST_OVER]->items[axis + 1]->items[BINDER_INDEX]);
}

term *clone_bound(const char *prefix, const term *index)
{
    term *bound =
        term_variable(text_format("%s_%s", prefix, index->text), VARIABLE_INDEX, term_word(W_I64));
    bound->notes->bounds = index->notes->bounds;
    return bound;
}

/* The body, simplified for some part of the loop. The index of a one-trip loop has become its
   value, and `loops` has the binders that remain. */
typedef struct {
    term *loops, *places, *value;
} body;

static body body_within(const cloner *c, facts *known, const term *over)
{
    term *indices = waist_binders(over, BINDER_INDEX);
    term *places = indices;
    term_vector loops = {0};
    for (int axis = 0; axis < indices->count; axis++) {
        term *binder = over->items[axis + 1];
        term *first = binder->items[BINDER_FIRST];
        term *last = FORM(W_SUB, binder->items[BINDER_END], term_integer(1));
        if (partition_is_thin(known, binder))
            places = term_with(places, axis, first->count ? pe_simplify(known, last) : first);
        else
            terms_add(&loops, binder);
    }
    engine *e = known->engine;
    e->facts = facts_enter(known, terms_form(W_OVER, &loops));
    term *value =
        pe_simplify(e->facts, waist_substitute(c->nest->items[NEST_VALUE], indices, places));
    value = rewrite_bottom_up(e, phase_rules(e, term_symbol("clone")), value);
    return (body){terms_form(W_OVER, &loops), places, neighbours_prefetched(e, value)};
}

/* Its stores, for so many rows at a time. `*loops` gets the binders around them. */
static term *stores_of(const cloner *c, facts *known, const body *b, int rows, term **loops)
{
    term *target = c->nest->items[NEST_TARGET];
    term *all = rows > 1 ? rows_together(known, b->loops, b->places, b->value, rows)
                         : LIST(LIST(b->places, b->value));
    term_vector values = {0};
    FOR_ITEMS (row, all)
        terms_add(&values, row->items[1]);
    const term *regrouped = sums_regroup(terms_list(&values));
    term_vector stores = {0};
    for (int k = 0; k < rows; k++)
        terms_add_all(&stores,
                      layout_stores(facts_enter(known, b->loops), target, all->items[k]->items[0],
                                    regrouped->items[k]),
                      1);
    *loops = b->loops;
    all = terms_form(W_DO, &stores);
    if (!waist_mentions_any(b->value, waist_fields(target)))
        strips_separate_channels(known, loops, &all);
    return all;
}

/* Which of the body's loops counts rows that may be computed together; -1 if none does. A ring is
   filled along its first axis, and a loop that reads itself goes a row at a time. */
static int shared_axis(const cloner *c, engine *e, const body *b)
{
    const term *whole = c->nest->items[NEST_OVER];
    int axis = rows_axis(e, whole);
    if (axis < 0 || (c->most_rows < INT64_MAX && axis != 0) ||
        waist_mentions_any(b->value, waist_fields(c->nest->items[NEST_TARGET])))
        return -1;
    return term_find(waist_binders(b->loops, BINDER_INDEX),
                     whole->items[axis + 1]->items[BINDER_INDEX]);
}

static term *scalar_loops(const cloner *c, facts *known, const body *b)
{
    term *loops;
    term *stores = stores_of(c, known, b, 1, &loops);
    return routine_loops(loops, stores);
}

/* Vectors make the sides of a picture a large share of its time, so those go down their columns. */
static term *side_loops(const cloner *c, facts *known, const body *b)
{
    int axis = shared_axis(c, known->engine, b);
    if (!rows_repay_descent(known, b->loops, axis, b->value))
        return scalar_loops(c, known, b);
    term *loops;
    term *stores = networks_open(stores_of(c, known, b, 1, &loops));
    term *rows = loops->items[axis + 1];
    term_vector others = {0};
    FOR_OPERANDS (binder, loops)
        if (binder != rows)
            terms_add(&others, binder);
    return routine_loops(terms_form(W_OVER, &others),
                         descent_loop(facts_enter(known, loops), rows, rows->items[BINDER_FIRST],
                                      rows->items[BINDER_END], stores));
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
        body b = body_within(c, known, terms_form(W_OVER, &binders));
        c->general_bounds = terms_list(&bounds);
        c->general_call =
            routine_call(known, text_format("%s border", c->name),
                         text_format("%s: any box of it, with every border test.", c->name), NULL,
                         side_loops(c, known, &b));
    }
    return waist_substitute(c->general_call, c->general_bounds, terms_list(&values));
}

/* Whether the lanes would lie along rows that each go through entries of their own, or search them.
 */
static bool has_ragged_lanes(const cloner *c, const body *b)
{
    const term *whole = c->nest->items[NEST_VALUE];
    if (whole->head == W_TAGGED && term_is_symbol(whole->items[1], "search"))
        return true;
    FOR_ITEMS_FROM (binder, b->loops, 2)
        if (!partition_is_short(c->known->engine, binder))
            return false;
    return ragged_outermost(b->value)->count > 0;
}

/* Fills `s` by the first design that suits, and gives a sentence on it; NULL if none does. */
static const char *vector_loops(const cloner *c, facts *known, const term *partition,
                                const term *over, const body *b, term *set, strips *s)
{
    term *target = c->nest->items[NEST_TARGET];
    if (has_ragged_lanes(c, b)) {
        REMARK_IN_HAND(known->engine, RAGGED, target);
        return NULL;
    }
    term *loops;
    term *stores = stores_of(c, known, b, 1, &loops);
    bool reads_itself = waist_mentions_any(b->value, waist_fields(target));
    const char *how = reads_itself ? NULL : tiles_design(known, set, loops, stores, s);
    if (!how && !reads_itself)
        how = runs_design(known, set, loops, stores, s);
    const term *box = slices_within(c->known, partition->items[PARTITION_OVER], c->part);
    const across_task task = {set,       b->loops, target,
                              b->places, b->value, box->count == 2 ? box->items[1] : NULL};
    if (!how && !reads_itself)
        how = across_design(known, &task, s);
    if (how)
        return how;
    term *value = pe_simplify(facts_enter(known, over), c->nest->items[NEST_VALUE]);
    if (!order_frees_rows(known, target, over, value)) {
        if (order_carries_one(known, target, over, value))
            return prefixes_design(known, set, loops, stores, s);
        REMARK_IN_HAND(known->engine, READS_OWN_ROW, target);
        return NULL;
    }
    int axis = shared_axis(c, known->engine, b);
    bool has_rows =
        !clone_constraint(partition, W_LONG) && axis == rows_axis(known->engine, b->loops);
    s->rows = rows_plan_for(known, b->loops, has_rows ? axis : -1, target, b->value, c->most_rows);
    s->aligns = !clone_constraint(partition, W_LONG) && loops->count > 2 &&
                term_last(c->nest->items[NEST_OVER])->items[BINDER_END]->kind != TERM_INTEGER;
    s->is_one_band = s->rows.band == c->most_rows;
    if (s->rows.together > 1)
        stores = stores_of(c, known, b, s->rows.together, &loops);
    return strips_design(known, set, loops, stores, s) ? describe_strips(s->width, s->rows) : NULL;
}

static term *general_for(cloner *c, term *partition, const term *over)
{
    term *call = general_call(c, over);
    REMARK(c->known->engine, CLONED, partition, call->items[1], c->nest->items[NEST_VALUE]);
    return call;
}

/* The scalar routine, and where the partition has strips a vector one for each instruction set. The
   first that suits the processor and the row is called. */
static term *clone_call(cloner *c, facts *known, const term *partition, const term *over)
{
    const term *constraint = clone_constraint(partition, W_STRIPS);
    bool is_general = clone_constraint(partition, W_GENERAL) != NULL;
    if (is_general && !constraint)
        return general_for(c, partition->plain, over);
    const char *part = partition->items[PARTITION_NAME]->text;
    const char *name = text_format("%s %s", c->name, part);
    const char *comment = describe_partition(c->known, c->name, part, c->nest->items[NEST_OVER],
                                             partition->items[PARTITION_OVER]);
    body b = body_within(c, known, over);
    term *call = is_general ? general_call(c, over)
                            : routine_call(known, name, comment, NULL,
                                           constraint ? scalar_loops(c, known, &b)
                                                      : side_loops(c, known, &b));
    REMARK(known->engine, CLONED, partition->plain, call->items[1], b.value);
    for (int at = constraint ? constraint->count - 1 : 0; at > 0; at--) {
        term *set = constraint->items[at];
        strips s = {0};
        remarks_take_in_hand(known->engine, partition, set);
        const char *how = vector_loops(c, known, partition, over, &b, set, &s);
        remarks_take_in_hand(known->engine, NULL, NULL);
        if (!how)
            continue;
        term *vector = routine_call(facts_assume(known, s.is_wide_enough),
                                    text_format("%s %s", name, set->text),
                                    text_format("%s\n%s", comment, how), set, s.loops);
        REMARK(known->engine, STRIPPED, partition->plain, vector->items[1], term_integer(s.width));
        term *test = instructions_available(known->engine, set);
        call =
            FORM(W_WHEN,
                 term_is_integer(s.is_wide_enough, 1) ? test : FORM(W_AND, s.is_wide_enough, test),
                 vector, call);
    }
    return call;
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
    return routine_when(guard, clone_call(c, known, partition, over));
}

/* The same for what lies within `spans`, for the axes from `axis` on. Each is (FIRST END), or ()
   for the whole axis. */
static term *clone_within(cloner *c, facts *known, term *test, const term *partition, term *over,
                          int axis, const term *spans)
{
    if (!spans->count)
        return clone_where(c, known, test, partition, over);
    term *const *binder = over->items[axis + 1]->items;
    term *index = binder[BINDER_INDEX];
    term *limits = spans->items[0];
    if (!limits->count)
        return clone_within(c, known, test, partition, over, axis + 1, term_rest(spans, 1));
    term *ends = pe_simplify(known, LIST(FORM(W_MAX, limits->items[0], binder[BINDER_FIRST]),
                                         FORM(W_MIN, limits->items[1], binder[BINDER_END])));
    if (ends == limits)
        return clone_within(c, known, test, partition,
                            term_with(over, axis + 1, term_cons(index, limits)), axis + 1,
                            term_rest(spans, 1));
    /* A margin one element wide is done whole or not at all. */
    if (partition_is_thin(known, over->items[axis + 1]))
        return clone_within(c, known, FORM(W_AND, test, FORM(W_LT, ends->items[0], ends->items[1])),
                            partition, over, axis + 1, term_rest(spans, 1));
    term *first = clone_bound("first", index);
    term *end = clone_bound("end", index);
    known = facts_assume(known, FORM(W_AND, FORM(W_LE, binder[BINDER_FIRST], first),
                                     FORM(W_LE, end, binder[BINDER_END])));
    term *call = clone_within(c, known, FORM(W_AND, test, FORM(W_LT, first, end)), partition,
                              term_with(over, axis + 1, LIST(index, first, end)), axis + 1,
                              term_rest(spans, 1));
    return waist_substitute(call, LIST(first, end), ends);
}

/* Those of the part that is to be done, for every axis. */
static term *spans_of(const cloner *c)
{
    term_vector spans = {0};
    for (int axis = 0; axis + 1 < c->nest->items[NEST_OVER]->count; axis++)
        terms_add(&spans, c->part && c->part->axis == axis ? LIST(c->part->first, c->part->end)
                                                           : term_list(NULL, 0));
    return terms_list(&spans);
}

term *clone_whole(cloner *c, const term *partition)
{
    return clone_within(c, c->known, term_integer(1), partition, partition->items[PARTITION_OVER],
                        0, spans_of(c));
}

term *clone_slice(cloner *c, facts *known, const term *partition, int axis, term *first, term *end)
{
    return clone_within(c, known, term_integer(1), partition, partition->items[PARTITION_OVER], 0,
                        term_with(spans_of(c), axis, LIST(first, end)));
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
        terms_add(&calls, columns ? clone_within(c, known, test, partition, over, 1, LIST(columns))
                                  : clone_where(c, known, test, partition, over));
    }
    return routine_call(
        known, text_format("%s one row", c->name),
        text_format("%s: %sthe row %s.", c->name, columns ? "part of " : "", row->text), NULL,
        terms_form(W_DO, &calls));
}

term *clone_new_row(const cloner *c)
{
    const term *index = c->nest->items[NEST_OVER]->items[1]->items[BINDER_INDEX];
    term *row = term_variable(index->text, VARIABLE_INDEX, term_word(W_I64));
    row->notes->bounds = index->notes->bounds;
    return row;
}

static term *some_rows(cloner *c, const slicing *s, term *columns)
{
    term *rows = LIST(s->first, s->end);
    term_vector calls = {0};
    if (partition_has_triangles(c->nest)) {
        term *row = clone_new_row(c);
        terms_add(&calls,
                  routine_loops(FORM(W_OVER, term_cons(row, rows)), clone_row(c, row, columns)));
    } else {
        FOR_ITEMS_FROM (partition, c->nest, NEST_PARTITIONS)
            terms_add(&calls, clone_within(c, s->known, term_integer(1), partition,
                                           partition->items[PARTITION_OVER], 0,
                                           columns ? LIST(rows, columns) : LIST(rows)));
    }
    return routine_call(s->known, text_format("%s some rows", c->name),
                        text_format("%s: %sthe rows from %s up to %s.", c->name,
                                    columns ? "part of " : "", s->first->text, s->end->text),
                        NULL, terms_form(W_DO, &calls));
}

term *clone_rows(cloner *c, term *first, term *end, term *columns)
{
    const term *over = c->nest->items[NEST_OVER];
    const term *column = over->items[2]->items[BINDER_INDEX];
    term *sides = columns ? LIST(clone_bound("from", column), clone_bound("to", column)) : NULL;
    term *row = clone_new_row(c);
    slicing s = slices_of_binder(c->known, over->items[1]);
    term *call =
        end ? waist_substitute(some_rows(c, &s, sides), LIST(s.first, s.end), LIST(first, end))
            : waist_substitute(clone_row(c, row, sides), LIST(row), LIST(first));
    return sides ? waist_substitute(call, sides, columns) : call;
}
