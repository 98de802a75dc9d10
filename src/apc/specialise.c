#include "apc/specialise.h"

#include "apc/balance.h"
#include "apc/carry.h"
#include "apc/clone.h"
#include "apc/contraction.h"
#include "apc/contraction_blocks.h"
#include "apc/cost.h"
#include "apc/filter_loops.h"
#include "apc/groups.h"
#include "apc/interleave.h"
#include "apc/layout.h"
#include "apc/networks.h"
#include "apc/order.h"
#include "apc/partition.h"
#include "apc/remarks.h"
#include "apc/revisits.h"
#include "apc/routine.h"
#include "apc/scatters.h"
#include "apc/skeletal.h"
#include "apc/slices.h"
#include "infer/backchain.h"
#include "infer/types.h"
#include "infer/waist.h"
#include "pe/partial.h"

/* Loops whose elements are independent: each partition is a piece of work. */

static int sliced_axis(facts *known, const term *over)
{
    for (int axis = 0; axis + 1 < over->count; axis++)
        if (!partition_is_short(known->engine, over->items[axis + 1]) &&
            !partition_is_thin(known, over->items[axis + 1]))
            return axis;
    return -1;
}

static term *work_of(cloner *c, const term *partition)
{
    term *over = partition->items[PARTITION_OVER];
    term *kind = partition->items[PARTITION_KIND];
    int axis = clone_constraint(partition, W_SLICES) ? sliced_axis(c->known, over) : -1;
    if (axis < 0) {
        REMARK(c->known->engine, NO_LONG_AXIS, c->nest->items[NEST_TARGET]);
        return FORM(W_WORK, kind, clone_whole(c, partition));
    }
    clone_remark_slices(c, REMARK_SLICED, axis);
    slicing s = slices_of_axis(c->known, over, axis, c->part);
    term *call = clone_slice(c, s.known, partition, axis, s.first, s.end);
    /* Balancing reads offsets at the slices' ends, which a rank has only for its own part. */
    bool may_balance =
        axis == 0 && (!c->part || (s.start == c->part->first && s.stop == c->part->end));
    term *balanced = may_balance ? balance_work(c->known, c->nest, kind, &s, call) : NULL;
    return balanced ? balanced
                    : FORM(W_WORK, kind, call,
                           slices_constraint(&s, cost_of_step(c->known, c->nest, axis)));
}

/* Loops that read themselves, or have triangles: all the partitions are one piece of work. */

static term *work_by_rows(cloner *c, bool is_sliced)
{
    term *rows = slices_within(c->known, c->nest->items[NEST_OVER], c->part)->items[1];
    term *row = clone_new_row(c);
    slicing s = is_sliced
                    ? slices_of_binder(c->known, rows)
                    : (slicing){.first = rows->items[BINDER_FIRST], .end = rows->items[BINDER_END]};
    term *loop = routine_loops(FORM(W_OVER, LIST(row, s.first, s.end)), clone_row(c, row, NULL));
    term *kind = term_symbol("rows");
    if (is_sliced)
        clone_remark_slices(c, REMARK_SLICED, 0);
    return is_sliced
               ? FORM(W_WORK, kind, loop, slices_constraint(&s, cost_of_step(c->known, c->nest, 0)))
               : FORM(W_WORK, kind, loop);
}

/* The cost of one trip along an axis, of which only the share that lies within a span is done. */
static term *cost_within(const cloner *c, int axis, const span *other)
{
    term *cost = cost_of_step(c->known, c->nest, axis);
    if (!other)
        return cost;
    term *extent = c->nest->items[NEST_OVER]->items[other->axis + 1]->items[BINDER_END];
    term *done = FORM(W_MIN, FORM(W_SUB, other->end, other->first), extent);
    term *share = FORM(W_FDIV, FORM(W_CONVERT, term_word(W_F64), done),
                       FORM(W_CONVERT, term_word(W_F64), extent));
    return pe_simplify(c->known, FORM(W_MUL, cost, share));
}

/* The rows of a tile, each starting `skew` columns before the one above. */
static term *skewed_rows(cloner *c, const slicing *s, term *sides, int64_t skew)
{
    term *const *column = c->nest->items[NEST_OVER]->items[2]->items;
    term *row = clone_new_row(c);
    term *columns =
        LIST(clone_bound("from", column[BINDER_INDEX]), clone_bound("to", column[BINDER_INDEX]));
    term_vector places = {0};
    FOR_ITEMS (side, sides) {
        term *place = FORM(W_SUB, side, FORM(W_MUL, term_integer(skew), row));
        terms_add(&places, pe_simplify(s->known, FORM(W_MIN, FORM(W_MAX, place, term_integer(0)),
                                                      column[BINDER_END])));
    }
    term *call = waist_substitute(clone_row(c, row, columns), columns, terms_list(&places));
    return routine_loops(FORM(W_OVER, LIST(row, s->first, s->end)), call);
}

/* One tile of a wavefront. That may cover only a strip of the skewed columns. */
static term *work_by_tiles(cloner *c, int64_t skew, const span *strip)
{
    term *over = c->nest->items[NEST_OVER];
    const term *column = over->items[2]->items[BINDER_INDEX];
    slicing s = slices_of_axis(c->known, over, 0, c->part);
    term *left = clone_bound("left", column);
    term *right = clone_bound("right", column);
    left->notes->bounds = right->notes->bounds =
        LIST(term_integer(0), term_integer(LARGEST_EXTENT * (skew + 1)));
    clone_remark_slices(c, REMARK_SLICED_WAVEFRONT, 0);
    term *sides = LIST(left, right), *width = over->items[2]->items[BINDER_END];
    if (strip) {
        sides = LIST(FORM(W_ADD, strip->first, left), FORM(W_ADD, strip->first, right));
        width = FORM(W_SUB, strip->end, strip->first);
    }
    term *tile = skewed_rows(c, &s, sides, skew);
    return FORM(W_WORK, term_symbol("wavefront"), tile,
                FORM(W_SLICES, s.first, s.end, s.start, s.stop, cost_within(c, 0, strip), left,
                     right, width, term_integer(strip ? 0 : skew)));
}

static term *ordered_work(cloner *c, order o, const span *strip)
{
    term *over = c->nest->items[NEST_OVER];
    term *kind = term_symbol("ordered");
    REMARK(c->known->engine, IN_ORDER, c->nest->items[NEST_TARGET]);
    if (slices_are_wanted(c->nest) &&
        backchain_holds(c->known->engine, QUESTION("wavefront", term_integer(o.skew))))
        return work_by_tiles(c, o.skew, strip);
    if (strip && o.skew > 0) {
        term *const *rows = slices_within(c->known, over, c->part)->items[1]->items;
        slicing all = {.known = c->known, .first = rows[BINDER_FIRST], .end = rows[BINDER_END]};
        return FORM(W_WORK, kind, skewed_rows(c, &all, LIST(strip->first, strip->end), o.skew));
    }
    if (o.free_axis < 0)
        REMARK_AS(c->known->engine, o.skew < 0 ? REMARK_CARRIES_EVERYWHERE : REMARK_TOO_SKEWED,
                  c->nest->items[NEST_TARGET]);
    if (o.kind == ORDER_BY_ROW)
        return work_by_rows(c, false);
    bool is_sliced = o.free_axis >= 0 && slices_are_wanted(c->nest);
    int axis = strip ? strip->axis : o.free_axis;
    slicing s = is_sliced ? slices_of_axis(c->known, over, axis, strip ? strip : c->part)
                : strip   ? (slicing){.known = c->known, .first = strip->first, .end = strip->end}
                          : (slicing){0};
    if (is_sliced)
        clone_remark_slices(c, REMARK_SLICED, o.free_axis);
    term_vector calls = {0};
    FOR_ITEMS_FROM (partition, c->nest, NEST_PARTITIONS)
        terms_add(&calls, s.known ? clone_slice(c, s.known, partition, axis, s.first, s.end)
                                  : clone_whole(c, partition));
    term *all = terms_form(W_DO, &calls);
    return is_sliced ? FORM(W_WORK, kind, all,
                            slices_constraint(&s, cost_within(c, axis, strip ? c->part : NULL)))
                     : FORM(W_WORK, kind, all);
}

static term *specialise_nest(facts *known, const term *nest, const span *part)
{
    cloner c = clone_start_within(known, nest, part);
    term *target = nest->items[NEST_TARGET];
    if (term_is_integer(c.guard, 0))
        return FORM(W_DESIGN, target, c.guard);
    order o = order_of(c.known, target, nest->items[NEST_OVER], nest->items[NEST_VALUE]);
    if (o.kind != ORDER_ANY)
        return FORM(W_DESIGN, target, c.guard, ordered_work(&c, o, NULL));
    if (partition_has_triangles(nest))
        return FORM(W_DESIGN, target, c.guard, work_by_rows(&c, slices_are_wanted(nest)));
    term_vector items = {0};
    terms_add_all(&items, LIST(target, c.guard), 0);
    FOR_ITEMS_FROM (partition, nest, NEST_PARTITIONS)
        terms_add(&items, work_of(&c, partition));
    return terms_form(W_DESIGN, &items);
}

term *specialise_tile(facts *known, const term *nest, const span *rows, const span *strip, order o)
{
    term *end = nest->items[NEST_OVER]->items[strip->axis + 1]->items[BINDER_END];
    known = facts_assume(known, FORM(W_LT, strip->first, strip->end));
    if (o.skew <= 0)
        known = facts_assume(known, FORM(W_LE, strip->end, end));
    cloner c = clone_start_within(known, nest, rows);
    if (term_is_integer(c.guard, 0))
        return FORM(W_DESIGN, nest->items[NEST_TARGET], c.guard);
    return FORM(W_DESIGN, nest->items[NEST_TARGET], c.guard, ordered_work(&c, o, strip));
}

/* Any statement */

static term *specialise_steps(facts *known, const term *body)
{
    term_vector designs = {0};
    for (int at = 1; at < body->count; at = designs.count + 1) {
        term *statement = body->items[at];
        const term *pair =
            at + 1 < body->count ? interleave_design(known, statement, body->items[at + 1]) : NULL;
        if (pair) {
            terms_add_all(&designs, pair, 0);
            continue;
        }
        term *design = revisits_design(known, body, statement);
        terms_add(&designs, design ? design : specialise_statement(known, statement, NULL));
    }
    return terms_form(W_DO, &designs);
}

term *specialise_guarded(facts *known, term *test, term *design)
{
    if (design->head != W_DESIGN)
        diag_bug("a statement that is guarded has no design");
    return term_with(design, DESIGN_GUARD,
                     pe_simplify(known, FORM(W_AND, test, design->items[DESIGN_GUARD])));
}

term *specialise_statement(facts *known, term *statement, const span *part)
{
    if (statement->head == W_WHEN)
        return specialise_guarded(known, statement->items[1],
                                  specialise_statement(known, statement->items[2], part));
    if (statement->head == W_NEST)
        return specialise_nest(known, statement, part);
    if (statement->head == W_CARRY)
        return carry_design(known, statement, part);
    if (statement->head == W_GROUP)
        return groups_design(known, statement, part);
    if (statement->head == W_TRACK)
        return revisits_start(known, statement);
    if (statement->head == W_REPEAT)
        return FORM(W_REPEAT, layout_loads(known, statement->items[1]),
                    specialise_steps(known, statement->items[2]));
    if (statement->head != W_DEFINE)
        return statement;
    term *target = statement->items[DEFINE_TARGET];
    term *value = statement->items[DEFINE_VALUE];
    if (contraction_is_marked(value))
        return contraction_design(known, target, value, part);
    if (value->head == W_SKELETAL)
        return skeletal_design(known, target, value, part);
    if (!waist_is_loop(value) || value->head == W_REDUCE) {
        REMARK(known->engine, ONE_TOTAL, target);
        return FORM(W_DEFINE, target, layout_loads(known, value));
    }
    if (value->head == W_SCATTER)
        return scatters_design(known, target, value);
    REMARK(known->engine, WRITES_ANYWHERE, value);
    return filter_design(
        known, target,
        term_with(value, LOOP_OVER, slices_within(known, value->items[LOOP_OVER], part)));
}

term *specialise_block(facts *known, term *block)
{
    return networks_open(specialise_steps(known, block));
}
