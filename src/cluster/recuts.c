#include "cluster/recuts.h"

#include "apc/partition.h"
#include "apc/rings.h"
#include "cluster/blocks.h"
#include "cluster/places.h"
#include "cluster/statements.h"
#include "infer/types.h"
#include "infer/waist.h"

typedef struct {
    distributor *d;
    const term *targets;
    term *row;           /* the index of the loop that is split */
    term_vector binders; /* of the other loops around the term in hand */
    term_table done;
} recutter;

/* Whether a place goes along the whole of an axis, and not just to a few of its rows. */
static bool sweeps(const recutter *c, term *place, const term *extent)
{
    FOR_ITEMS (binder, terms_list(&c->binders))
        if (waist_mentions(place, binder->items[BINDER_INDEX]) &&
            (binder->items[BINDER_END] == extent ||
             !partition_is_short(c->d->known->engine, binder)))
            return true;
    return false;
}

static bool follows_row(const recutter *c, term *place)
{
    term *trend = places_trend(place, c->row);
    return waist_mentions(trend, c->row) && !waist_reads_array(place) && !sweeps(c, place, NULL);
}

/* The axis along which the array would be better split for this read; or -1. */
static int better_axis(const recutter *c, const term *get)
{
    term *array = get->items[1];
    if (!blocks_is_split(array) || term_find(c->targets, array) >= 0)
        return -1;
    term *place = get->items[2 + blocks_held_axis(array)];
    if (waist_mentions(place, c->row) || !sweeps(c, place, blocks_extent(array)))
        return -1;
    for (int axis = 0; axis < type_rank(array) && axis <= layout_strides(array)->count; axis++)
        if (follows_row(c, get->items[2 + axis]))
            return axis;
    return -1;
}

static term *with_recut_reads(void *context, term *t)
{
    recutter *c = context;
    term *result = t->count && waist_mentions(t, c->row) ? table_get(&c->done, t) : t;
    if (result)
        return result;
    int around = c->binders.count;
    if (waist_is_loop(t))
        terms_add_all(&c->binders, t->items[LOOP_OVER], 1);
    result = term_map(t, with_recut_reads, c);
    c->binders.count = around;
    int axis = result->head == W_GET ? better_axis(c, result) : -1;
    if (axis >= 0)
        result = term_with(result, 1, distributor_recut(c->d, result->items[1], axis));
    return table_put(&c->done, t, term_inherit(result, t));
}

static term *recut_nest(distributor *d, term *nest, int axis)
{
    const term *over = nest->items[NEST_OVER];
    recutter c = {d, waist_fields(nest->items[NEST_TARGET]),
                  over->items[axis + 1]->items[BINDER_INDEX], .binders = {0}};
    FOR_OPERANDS (binder, over)
        if (binder->items[BINDER_INDEX] != c.row)
            terms_add(&c.binders, binder);
    return term_with(nest, NEST_VALUE, with_recut_reads(&c, nest->items[NEST_VALUE]));
}

static term *recut_group(distributor *d, term *group, int axis)
{
    for (int at = GROUP_MEMBERS; at < group->count; at++) {
        term *member = group->items[at];
        term *nest = recut_nest(d, member->items[MEMBER_STATEMENT], axis);
        group = term_with(group, at, term_with(member, MEMBER_STATEMENT, nest));
    }
    return group;
}

static bool add_recuts(distributor *d, term *statement)
{
    if (statement->head != W_NEST && statement->head != W_GROUP)
        return false;
    const term *targets = blocks_split_in(statements_target(statement));
    if (!targets->count)
        return false;
    int axis = blocks_held_axis(targets->items[0]);
    term *recut = statement->head == W_NEST ? recut_nest(d, statement, axis)
                                            : recut_group(d, statement, axis);
    if (recut != statement)
        ways_add(d, recut);
    return recut != statement;
}

const way recuts_way = {NULL, add_recuts};
