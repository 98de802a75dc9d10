#include "apc/obstacles.h"

#include "apc/footprint.h"
#include "apc/remarks.h"
#include "apc/tiles.h"
#include "infer/backchain.h"
#include "infer/types.h"
#include "infer/waist.h"

/* A border that mirrors takes a remainder too, but stays near. */
static bool wraps(const term *place, term_table *seen)
{
    if (place->head == W_TAGGED && term_is_symbol(place->items[1], "folded"))
        return false;
    FOR_ITEMS (item, place)
        if (table_visit(seen, item) && wraps(item, seen))
            return true;
    return place->head == W_MOD;
}

static bool has_taps(term *place, const term *indices)
{
    FOR_ITEMS (variable, waist_free_variables(place))
        if (variable->notes->role == VARIABLE_INDEX && term_find(indices, variable) < 0)
            return true;
    return false;
}

static remark_kind kind_of_stray(term *place, const term *indices, const term *own)
{
    enum { LONGEST_SHOWN = 6 };
    if (waist_reads_array(place) || waist_holds(place, W_CONVERT))
        return REMARK_READER_GATHERS;
    if (wraps(place, &(term_table){0}))
        return REMARK_READER_WRAPS;
    if (has_taps(place, indices) && !waist_mentions_any(place, indices))
        return REMARK_READER_REDUCES;
    if (has_taps(place, indices) && waist_mentions(place, own) && !waist_holds(place, W_MUL))
        return REMARK_READER_HAS_WINDOW;
    if (!waist_mentions(place, own) && waist_mentions_any(place, indices))
        return REMARK_READER_TRANSPOSES;
    return waist_size(place) <= LONGEST_SHOWN ? REMARK_READER_STRAYS : REMARK_READER_WANDERS;
}

bool obstacles_reduces(facts *known, const term *loop, const term *arrays)
{
    const term *indices = waist_binders(loop->items[LOOP_OVER], BINDER_INDEX);
    term *place =
        footprint_stray(known, loop->items[LOOP_OVER], loop->items[COLLECT_VALUE], arrays, 0);
    return place && kind_of_stray(place, indices, indices->items[0]) == REMARK_READER_REDUCES;
}

static void remark_collection(facts *known, term *stage, const term *reader, int axis)
{
    engine *e = known->engine;
    term *target = reader->items[DEFINE_TARGET];
    const term *loop = reader->items[DEFINE_VALUE];
    term *value = loop->items[COLLECT_VALUE];
    const term *indices = waist_binders(loop->items[LOOP_OVER], BINDER_INDEX);
    term *place = axis < indices->count ? footprint_stray(known, loop->items[LOOP_OVER], value,
                                                          waist_fields(stage), axis)
                                        : NULL;
    bool loses_axes =
        value->head == W_REDUCE && indices->count < type_rank(waist_fields(stage)->items[0]);
    if (tiles_are_wanted(e, loop))
        REMARK(e, READER_TRANSPOSES, stage, target);
    else if (place && !loses_axes)
        REMARK_AS(e, kind_of_stray(place, indices, indices->items[axis]), stage, target, place,
                  indices->items[axis]);
    else if (waist_holds(value, W_REDUCE))
        REMARK(e, READER_REDUCES, stage, target);
    else
        REMARK(e, READER_HAS_OTHER_AXES, stage, target);
}

void obstacles_remark_reader(facts *known, term *stage, const term *reader, int axis)
{
    engine *e = known->engine;
    if (!e->keeps_history)
        return;
    if (reader->head == W_LOCAL) {
        REMARK(e, READER_REDUCES, stage, term_last(reader)->items[DEFINE_TARGET]);
        return;
    }
    if (reader->head != W_DEFINE) {
        REMARK(e, READER_ITERATES, stage);
        return;
    }
    term *target = reader->items[DEFINE_TARGET];
    term *loop = reader->items[DEFINE_VALUE];
    if (loop->head == W_COLLECT)
        remark_collection(known, stage, reader, axis);
    else if (waist_is_loop(loop) && loop->head != W_REDUCE)
        REMARK(e, READER_IS_ORDERED, stage, target, loop->items[0]);
    else if (waist_holds(loop, W_REDUCE))
        REMARK(e, READER_REDUCES, stage, target);
    else
        REMARK(e, READER_HAS_OTHER_AXES, stage, target);
}

void obstacles_remark_halo(engine *e, term *stage, term *rows, term *columns)
{
    if (!e->keeps_history)
        return;
    term *limit = backchain_which(e, LIST(term_symbol("widest-halo")));
    if (!limit)
        REMARK(e, FUSION_IS_OFF, stage);
    else if (columns)
        REMARK(e, HALO_TOO_LARGE, stage, rows, columns);
    else
        REMARK(e, HALO_TOO_TALL, stage, rows, limit);
}
