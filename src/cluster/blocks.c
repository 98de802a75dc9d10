#include "cluster/blocks.h"

#include "infer/types.h"
#include "infer/waist.h"
#include "spec/signature.h"

enum { LONGEST_SHORT_AXIS = 16, LARGEST_WHOLE_ARRAY = 65536 };

static bool is_small(const term *extents)
{
    double elements = 1;
    FOR_ITEMS (extent, extents) {
        if (extent->kind != TERM_INTEGER)
            return false;
        elements *= (double)extent->integer;
    }
    return elements <= LARGEST_WHOLE_ARRAY;
}

int blocks_axis(term *array)
{
    const term *extents = type_shape(array);
    if (is_small(extents) || array->notes->whole_axes == extents->count)
        return -1;
    for (int axis = array->notes->whole_axes; axis <= signature_stride_count(array); axis++)
        if (extents->items[axis]->kind != TERM_INTEGER ||
            extents->items[axis]->integer > LONGEST_SHORT_AXIS)
            return axis;
    return array->notes->whole_axes;
}

bool blocks_is_split(const term *t)
{
    return t->kind == TERM_VARIABLE && t->notes->held && t->notes->held->count == 1;
}

int blocks_held_axis(const term *array)
{
    return (int)array->notes->held->items[HELD_AXIS]->integer;
}

term *blocks_extent(term *array)
{
    return type_shape(array)->items[blocks_held_axis(array)];
}

term *blocks_split_in(term *t)
{
    term_vector arrays = {0};
    FOR_ITEMS (variable, waist_free_variables(t))
        if (blocks_is_split(variable))
            terms_add(&arrays, variable);
    return terms_list(&arrays);
}

term *blocks_twin(const term *array, const char *name)
{
    term *twin = term_variable(name, VARIABLE_VALUE, array->type);
    twin->origin = array->origin;
    twin->notes->pinned = true;
    twin->notes->whole_axes = array->notes->whole_axes;
    twin->notes->bounds = array->notes->bounds;
    twin->notes->ceilings = array->notes->ceilings;
    twin->notes->promise = array->notes->promise;
    return twin;
}
