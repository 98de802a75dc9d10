#include "grid/box.h"

#include "apc/partition.h"
#include "infer/waist.h"

int box_last_long_axis(engine *e, const term *over)
{
    int axis = over->count - 2;
    while (axis >= 0 && partition_is_short(e, over->items[axis + 1]))
        axis--;
    return axis;
}

box box_of(engine *e, const term *over, int planes)
{
    int columns = box_last_long_axis(e, over);
    if (columns < planes)
        columns = over->count - 2;
    bool has_rows = columns > planes && !partition_is_short(e, over->items[columns]);
    return (box){columns - has_rows, {has_rows ? columns - 1 : -1, columns}};
}

term *box_planes(box b, const term *over)
{
    return term_list(over->items + 1, b.planes);
}

term *box_channels(box b, const term *over)
{
    return term_rest(over, b.axes[COLUMNS] + 2);
}

int64_t box_channel_count(box b, const term *over)
{
    int64_t count = 1;
    FOR_ITEMS (binder, box_channels(b, over))
        count *= binder->items[BINDER_END]->integer;
    return count;
}
