#include "cluster/relay.h"

#include "apc/clone.h"
#include "apc/footprint.h"
#include "apc/layout.h"
#include "apc/order.h"
#include "apc/partition.h"
#include "apc/specialise.h"
#include "cluster/backwards.h"
#include "cluster/blocks.h"
#include "infer/backchain.h"
#include "infer/types.h"
#include "infer/waist.h"

int64_t relay_depth(facts *known, const term *statement, int axis)
{
    if (statement->head != W_NEST)
        return 0;
    term *const *item = statement->items;
    footprint own =
        footprint_of(known, item[NEST_OVER], item[NEST_VALUE], waist_fields(item[NEST_TARGET]));
    reach r = footprint_along(&own, axis);
    bool is_long = !partition_is_short(known->engine, item[NEST_OVER]->items[axis + 1]);
    return is_long && r.is_known && !r.high ? -r.low : 0;
}

/* The axis to cut into strips, or -1. One that carries nothing is best. */
static int strip_axis(facts *known, const term *over, int axis, order o)
{
    if (o.free_axis >= 0)
        return o.free_axis;
    if (o.skew >= 0)
        return backchain_holds(known->engine, QUESTION("wavefront", term_integer(o.skew))) ? 1 : -1;
    for (int next = axis + 1; o.kind == ORDER_BY_PARTITION && next + 1 < over->count; next++)
        if (!partition_is_short(known->engine, over->items[next + 1]))
            return next;
    return -1;
}

static span strip_along(const term *over, int axis, int64_t skew)
{
    const term *column = over->items[axis + 1]->items[BINDER_INDEX];
    span strip = {axis, clone_bound("left", column), clone_bound("right", column)};
    strip.first->text = "strip-left";
    strip.end->text = "strip-right";
    strip.first->notes->bounds = strip.end->notes->bounds =
        LIST(term_integer(0), term_integer(LARGEST_EXTENT * (skew + 1)));
    return strip;
}

static term *seam_of(term *array, int axis, int64_t depth)
{
    term *seam = blocks_twin(array, text_format("%s-seam", array->text));
    seam->type = type_array(type_element(array->type),
                            term_with(type_shape(array), axis, term_integer(2 * depth)));
    return seam;
}

static term *through_view(term *design, term *array, term *view)
{
    term *work =
        waist_substitute(term_rest(design, DESIGN_GUARD), term_cons(array, layout_strides(array)),
                         term_cons(view, layout_strides(view)));
    return term_cons(design->items[0], term_cons(design->items[DESIGN_TARGET], work));
}

term *relay_design(facts *known, term *nest, const span *rows, term **arrays)
{
    term *target = nest->items[NEST_TARGET], *over = nest->items[NEST_OVER];
    int64_t depth = relay_depth(known, nest, rows->axis);
    span turned = {0};
    if (backwards_is_turned(nest)) {
        term *extent = over->items[rows->axis + 1]->items[BINDER_END];
        turned =
            (span){rows->axis, FORM(W_SUB, extent, rows->end), FORM(W_SUB, extent, rows->first)};
        rows = &turned;
    }
    order o = order_of(clone_start(known, nest).known, target, over, nest->items[NEST_VALUE]);
    int across = strip_axis(known, over, rows->axis, o);
    int64_t skew = o.skew > 0 ? o.skew : 0;
    term *design, *strips = term_list(NULL, 0);
    if (across < 0) {
        design = specialise_statement(known, nest, rows);
        REMARK(known->engine, RELAYED, target, term_integer(depth));
    } else {
        span strip = strip_along(over, across, skew);
        design = specialise_tile(known, nest, rows, &strip, o);
        REMARK(known->engine, PIPELINED, target, over->items[across + 1]->items[BINDER_INDEX]);
        strips = LIST(term_integer(across), term_integer(skew), strip.first, strip.end);
    }
    term_vector fields = {0}, filled = {0};
    terms_add_all(&filled, waist_fields(target), 0);
    FOR_ITEMS (array, waist_fields(target)) {
        term *view = blocks_twin(array, text_format("%s-tile", array->text));
        term *seam = seam_of(array, rows->axis, depth);
        design = through_view(design, array, view);
        terms_add(&fields, LIST(array, view, seam));
        terms_add(&filled, seam);
    }
    *arrays = terms_form(W_TUPLE, &filled);
    return FORM(W_RELAY, layout_loads(known, over->items[rows->axis + 1]->items[BINDER_END]),
                term_integer(depth), term_integer(turned.first ? -1 : 1), strips,
                terms_form(W_LIST, &fields), design);
}
