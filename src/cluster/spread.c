#include "cluster/spread.h"

#include "apc/contraction.h"
#include "apc/footprint.h"
#include "apc/partition.h"
#include "apc/rings.h"
#include "apc/skeletal.h"
#include "cluster/backwards.h"
#include "cluster/blocks.h"
#include "cluster/reads.h"
#include "cluster/relay.h"
#include "cluster/statements.h"
#include "infer/types.h"
#include "infer/waist.h"

/* A loop of a statement, which is done from `behind` rows before a piece to `ahead` after it. */
typedef struct {
    term *target, *over, *value;
    int64_t behind, ahead;
} loop;

typedef VECTOR(loop) loop_vector;

static loop loop_of_nest(const term *nest)
{
    return (loop){nest->items[NEST_TARGET], nest->items[NEST_OVER], nest->items[NEST_VALUE], 0, 0};
}

/* None if it is of another kind. */
static loop_vector loops_of(facts *known, const term *statement)
{
    loop_vector loops = {0};
    if (statement->head == W_NEST) {
        PUSH(loops, loop_of_nest(statement));
    } else if (statement->head == W_GROUP) {
        FOR_ITEMS_FROM (member, statement, GROUP_MEMBERS) {
            loop l = loop_of_nest(member->items[MEMBER_STATEMENT]);
            l.behind = member->items[MEMBER_BEHIND]->integer;
            l.ahead = member->items[MEMBER_AHEAD]->integer;
            PUSH(loops, l);
        }
    } else if (statement->head == W_DEFINE && statement->items[DEFINE_VALUE]->head == W_SKELETAL) {
        const term *stage = statement->items[DEFINE_VALUE];
        term *value = contraction_is_marked(stage) ? stage->items[SKELETAL_VALUE]
                                                   : skeletal_meaning_of_rows(known, stage);
        if (value)
            PUSH(loops,
                 ((loop){statement->items[DEFINE_TARGET], stage->items[LOOP_OVER], value, 0, 0}));
    }
    return loops;
}

static bool is_by_skeleton(const term *statement)
{
    return statement->head == W_DEFINE && !contraction_is_marked(statement->items[DEFINE_VALUE]);
}

static bool carries_along(facts *known, const loop *l, int axis)
{
    footprint own = footprint_of(known, l->over, l->value, waist_fields(l->target));
    reach r = footprint_along(&own, axis);
    return !r.is_known || r.low || r.high ||
           (own.count && partition_is_short(known->engine, l->over->items[axis + 1]));
}

static bool fills_blocks(facts *known, term *statement)
{
    loop_vector loops = loops_of(known, statement);
    if (!loops.count)
        return false;
    const term *fields = waist_fields(statements_target(statement));
    int axis = blocks_axis(fields->items[0]);
    FOR_ITEMS (field, fields)
        if (blocks_axis(field) != axis ||
            type_shape(field)->items[axis] != type_shape(fields->items[0])->items[axis])
            return false;
    for (int at = 0; at < loops.count; at++)
        if (carries_along(known, &loops.items[at], axis) && !relay_depth(known, statement, axis))
            return false;
    if (is_by_skeleton(statement))
        return axis < type_rank(fields->items[0]) - 1;
    bool goes_by_rows = statement->head == W_GROUP ||
                        (statement->head == W_NEST && partition_has_triangles(statement));
    return axis == 0 || !goes_by_rows;
}

span spread_rows(int axis)
{
    term *first = statements_row("first-row");
    return (span){axis, first, statements_row("end-row")};
}

/* An extent that is worked out, such as a number of runs, may well be 0 where the sizes are not. */
static term *is_ever_filled(term *stage)
{
    term *needed = stage->notes->needed_if ? stage->notes->needed_if : term_integer(1);
    FOR_ITEMS (extent, type_shape(stage))
        if (waist_holds(extent, W_MIN))
            needed = FORM(W_AND, needed, FORM(W_LT, term_integer(0), extent));
    return needed;
}

void spread_add(distributor *d, reads *r, term *target, const span *rows, term *statement)
{
    reads_only_if(r, is_ever_filled(waist_fields(target)->items[0]));
    statement = reads_redirect(r, statement);
    distributor_add(d, FORM(W_SPREAD, target, term_integer(rows->axis), rows->first, rows->end,
                            reads_exchange(r, target, rows->axis), statement));
}

/* A piece is of the rows as they are stored, and each of those is one row of the loop. */
static void note_turned(reads *r, term *nest, int axis)
{
    term *over = nest->items[NEST_OVER], *rows = over->items[axis + 1];
    term *stored = waist_over(LIST(rows->items[BINDER_END]));
    term *row = backwards_row(nest, stored->items[1]->items[BINDER_INDEX]);
    rows = LIST(rows->items[BINDER_INDEX], row, FORM(W_ADD, row, term_integer(1)));
    reads_note(r, stored, 0, term_with(nest, NEST_OVER, term_with(over, axis + 1, rows)), 0, 0);
}

static bool add_spread(distributor *d, term *statement)
{
    term *target = statements_target(statement);
    if (!target || !blocks_split_in(target)->count || !fills_blocks(d->known, statement))
        return false;
    term *fields = waist_fields(target);
    int axis = blocks_held_axis(fields->items[0]);
    span rows = spread_rows(axis);
    reads *r = reads_new(d, rows.first, rows.end, blocks_extent(fields->items[0]), fields);
    loop_vector loops = loops_of(d->known, statement);
    for (int at = 0; at < loops.count; at++) {
        const loop *l = &loops.items[at];
        if (is_by_skeleton(statement))
            reads_note_skeleton(r, l->over, axis, l->value,
                                statement->items[DEFINE_VALUE]->items[SKELETAL_PLAN]);
        else if (backwards_is_turned(statement))
            note_turned(r, statement, axis);
        else
            reads_note(r, l->over, axis, l->value, l->behind, l->ahead);
    }
    if (!backwards_is_turned(statement))
        reads_note_others(r, statement);
    spread_add(d, r, target, &rows, statement);
    return true;
}

const way spread_way = {fills_blocks, add_spread};

static bool add_replicated(distributor *d, term *statement)
{
    term *target = statements_target(statement);
    bool is_number = statement->head == W_DEFINE && !type_rank(waist_fields(target)->items[0]);
    if (!(is_number || statement->head == W_NEST) || blocks_split_in(target)->count)
        return false;
    reads *r = reads_new(d, NULL, NULL, NULL, term_list(NULL, 0));
    reads_note_others(r, statement);
    distributor_add(d, reads_redirect(r, statement));
    return true;
}

const way spread_replicated_way = {NULL, add_replicated};
