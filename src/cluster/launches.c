#include "cluster/launches.h"

#include "cluster/blocks.h"
#include "cluster/reads.h"
#include "cluster/spread.h"
#include "cluster/statements.h"
#include "grid/halos.h"
#include "grid/passes.h"
#include "grid/stencils.h"
#include "infer/backchain.h"
#include "infer/types.h"
#include "infer/waist.h"

bool launches_are_wanted(facts *known)
{
    return backchain_holds(known->engine, LIST(term_symbol("has-device")));
}

/* That of the stage which is stored. */
static const term *loop_of(const term *statement)
{
    if (statement->head == W_TILES)
        statement = term_last(statement)->items[TILED_STATEMENT];
    return statement->head == W_DEFINE ? statement->items[DEFINE_VALUE] : statement;
}

static bool fills_blocks(facts *known, term *statement)
{
    const term *loop = loop_of(statement);
    if (loop->head != W_COLLECT && loop->head != W_SCAN)
        return false;
    const term *fields = waist_fields(statements_target(statement));
    int axis = blocks_axis(fields->items[0]);
    FOR_ITEMS (field, fields)
        if (blocks_axis(field) != axis ||
            type_shape(field)->items[axis] != type_shape(fields->items[0])->items[axis])
            return false;
    if (loop->head == W_SCAN && loop->items[SCAN_AXIS]->integer == axis)
        return false;
    return axis <= box_of(known->engine, loop->items[LOOP_OVER], 0).axes[COLUMNS];
}

static void note_members(reads *r, engine *e, const term *group, int axis)
{
    FOR_ITEMS_FROM (member, group, TILES_MEMBERS) {
        const term *loop = loop_of(member->items[TILED_STATEMENT]);
        overhang o = stencils_overhang(e, group, member, axis);
        reads_note(r, loop->items[LOOP_OVER], o.axis, term_last(loop), o.behind, o.ahead);
    }
}

static bool add_launch(distributor *d, term *statement)
{
    term *target = statements_target(statement);
    if (!target || !blocks_split_in(target)->count || !fills_blocks(d->known, statement))
        return false;
    term *fields = waist_fields(target);
    span rows = spread_rows(blocks_held_axis(fields->items[0]));
    reads *r = reads_new(d, rows.first, rows.end, blocks_extent(fields->items[0]), fields);
    const term *loop = loop_of(statement);
    if (statement->head == W_TILES)
        note_members(r, d->known->engine, statement, rows.axis);
    else
        reads_note(r, loop->items[LOOP_OVER], rows.axis, term_last(loop), 0, 0);
    reads_note_others(r, statement);
    spread_add(d, r, target, &rows, statement);
    return true;
}

const way launches_way = {fills_blocks, add_launch};

/* The pass `find-tiles` has not seen the loops of a %local. */
term *launches_design(facts *known, term *statement, const span *rows)
{
    if (statement->head == W_DEFINE && statement->items[DEFINE_VALUE]->head == W_COLLECT)
        statement = term_last(halos_find(known, FORM(W_DO, statement)));
    return grid_design(known, statement, rows);
}
