#include "apc/order.h"

#include "apc/footprint.h"
#include "apc/partition.h"
#include "infer/waist.h"

static term *scanned_value(term *target, const term *loop)
{
    term *indices = waist_binders(loop->items[LOOP_OVER], BINDER_INDEX);
    int axis = (int)loop->items[SCAN_AXIS]->integer;
    term *zero = term_integer(0);
    term *back = FORM(W_MAX, FORM(W_SUB, indices->items[axis], term_integer(1)), zero);
    term_vector fields = {0};
    FOR_ITEMS (array, waist_fields(target))
        terms_add(&fields, waist_get(array, term_with(indices, axis, back)));
    term *before =
        target->head == W_TUPLE ? terms_form(W_TUPLE, &fields) : terms_list(&fields)->items[0];
    /* Both arms of a choice may be evaluated, so the function must never see an unfilled element.
     */
    term *is_first = FORM(W_LE, indices->items[axis], zero);
    term *value = loop->items[SCAN_VALUE];
    return FORM(W_IF, is_first, value,
                waist_apply(loop->items[SCAN_COMBINE], FORM(W_IF, is_first, value, before), value));
}

term *order_as_collect(term *target, const term *loop)
{
    term *value = loop->head == W_SCAN
                      ? scanned_value(target, loop)
                      : waist_substitute(loop->items[RECUR_VALUE],
                                         term_rest(loop->items[RECUR_SELF], 1), LIST(target));
    return FORM(W_COLLECT, loop->items[LOOP_OVER], value);
}

order order_of(facts *known, term *target, const term *over, term *value)
{
    footprint reads = footprint_of(known, over, value, waist_fields(target));
    order found = {reads.count ? ORDER_BY_PARTITION : ORDER_ANY, -1, -1};
    int last_long_axis = -1;
    bool looks_ahead = false;
    for (int axis = 0; axis + 1 < over->count; axis++) {
        if (partition_is_short(known->engine, over->items[axis + 1]))
            continue;
        reach r = footprint_along(&reads, axis);
        last_long_axis = axis;
        looks_ahead |= !r.is_known || r.high > 0;
        if (r.is_known && r.low == 0 && r.high == 0 && found.free_axis < 0)
            found.free_axis = axis;
    }
    bool is_picture = last_long_axis == 1 && !partition_is_short(known->engine, over->items[1]);
    if (looks_ahead)
        found.kind = is_picture && found.free_axis < 0 ? ORDER_BY_ROW : ORDER_WHOLE;
    if (is_picture && found.free_axis < 0 && footprint_along(&reads, 1).is_known)
        found.skew = footprint_along(&reads, 1).high;
    return found;
}

/* The reads of `target` that may lie in the row in hand. */
static footprint reads_in_row(facts *known, term *target, const term *over, term *value)
{
    int row_axis = over->count - 2;
    while (row_axis > 0 && (partition_is_short(known->engine, over->items[row_axis + 1]) ||
                            partition_is_thin(known, over->items[row_axis + 1])))
        row_axis--;
    footprint reads = footprint_of(known, over, value, waist_fields(target));
    footprint in_row = {0};
    for (int i = 0; i < reads.count; i++) {
        bool is_in_earlier_row = false;
        for (int axis = 0; axis < row_axis; axis++)
            is_in_earlier_row |= reads.items[i][axis].is_known && reads.items[i][axis].high < 0;
        if (!is_in_earlier_row)
            PUSH(in_row, reads.items[i]);
    }
    return in_row;
}

bool order_frees_rows(facts *known, term *target, const term *over, term *value)
{
    return reads_in_row(known, target, over, value).count == 0;
}

bool order_carries_one(facts *known, term *target, const term *over, term *value)
{
    footprint reads = reads_in_row(known, target, over, value);
    if (reads.count != 1 || partition_is_thin(known, term_last(over)))
        return false;
    for (int axis = 0; axis + 1 < over->count; axis++) {
        reach r = reads.items[0][axis];
        if (!r.is_known || r.low != r.high || r.low != (axis + 2 == over->count ? -1 : 0))
            return false;
    }
    return true;
}
