#include "apc/layout.h"

#include "infer/types.h"
#include "infer/waist.h"
#include "pe/partial.h"
#include "spec/signature.h"

#include <inttypes.h>
#include <string.h>

term *layout_strides(term *array)
{
    if (array->kind != TERM_VARIABLE)
        return term_list(NULL, 0);
    if (array->notes->strides)
        return array->notes->strides;
    int count = signature_stride_count(array);
    term_vector strides = {0};
    for (int axis = 0; axis < count; axis++) {
        const char *name = count == 1 ? text_format("%s_stride", array->text)
                                      : text_format("%s_stride%d", array->text, axis);
        terms_add(&strides, term_variable(name, VARIABLE_SIZE, term_word(W_I64)));
    }
    return array->notes->strides = terms_list(&strides);
}

bool layout_has_cut_rows(term *array)
{
    const term *held = array->kind == TERM_VARIABLE ? array->notes->held : NULL;
    return held && held->items[HELD_AXIS]->integer >= layout_strides(array)->count;
}

term *layout_dense_stride(facts *known, term *array, int axis)
{
    term *stride = term_integer(1);
    FOR_ITEMS_FROM (extent, type_shape(array), axis + 1)
        stride = FORM(W_MUL, stride, extent);
    return pe_simplify(known, stride);
}

/* "above", "below2" and so on for an index plus a constant, clamped or not; NULL for any other. */
static const char *displacement(facts *known, term *index, const char *before, const char *after)
{
    while (index->head == W_MIN || index->head == W_MAX)
        index = index->items[1];
    linear form = linear_of(known, index);
    if (form.count != 1 || form.atoms[0]->kind != TERM_VARIABLE ||
        form.atoms[0]->notes->role != VARIABLE_INDEX || form.constant.small == 0)
        return NULL;
    const char *side = form.constant.small < 0 ? before : after;
    uint64_t distance = (uint64_t)form.constant.small * (uint64_t)exact_sign(form.constant);
    return distance == 1 ? side : text_format("%s%" PRIu64, side, distance);
}

static const char *row_name(facts *known, const char *name, term *index)
{
    const char *side = displacement(known, index, "above", "below");
    return text_format("%s_%s", name, side ? side : "row");
}

const char *layout_element_name(facts *known, const term *load)
{
    const term *pointer = load->items[1];
    const char *row = pointer->count ? pointer->label : pointer->text;
    const char *side = displacement(known, load->items[2], "left", "right");
    if (row && pointer->count && text_ends_with(row, "_row"))
        row = text_copy(row, strlen(row) - strlen("_row"));
    return row ? text_format("%s_%s", row, side ? side : "middle") : NULL;
}

static term *place_in_ring(const term *ring, term *row)
{
    term *rows = ring->items[0];
    bool is_power_of_two = !(rows->integer & (rows->integer - 1));
    return FORM(W_ADD, FORM(W_MUL, rows, ring->items[1]),
                is_power_of_two ? FORM(W_BIT_AND, row, term_integer(rows->integer - 1))
                                : FORM(W_MOD, row, rows));
}

/* The list (POINTER OFFSET). */
static term *address(facts *known, term *array, const term *indices)
{
    const term *strides = layout_strides(array);
    term *pointer = array;
    term *offset = term_integer(0);
    for (int axis = 0; axis < indices->count; axis++) {
        term *index = indices->items[axis];
        const char *name = axis < strides->count ? row_name(known, array->text, index) : NULL;
        if (axis == 0 && array->kind == TERM_VARIABLE && array->notes->ring)
            index = place_in_ring(array->notes->ring, index);
        if (axis >= strides->count) {
            offset =
                FORM(W_ADD, offset, FORM(W_MUL, layout_dense_stride(known, array, axis), index));
        } else if (!term_is_integer(index, 0)) {
            pointer = FORM(W_ROW, pointer, index, strides->items[axis]);
            pointer->label = name;
        }
    }
    return LIST(pointer, offset);
}

typedef struct {
    facts *known;
    term_table done;
} loader;

static term *to_loads(void *context, term *t)
{
    loader *l = context;
    term *result = t->count && t->head != W_ARRAY ? table_get(&l->done, t) : t;
    if (result)
        return result;
    result = term_map(t, to_loads, l);
    if (t->head == W_GET)
        result = term_inherit(
            term_cons(term_word(W_LOAD), address(l->known, t->items[1], term_rest(result, 2))), t);
    return table_put(&l->done, t, result);
}

term *layout_loads(facts *known, term *t)
{
    return pe_simplify(known, to_loads(&(loader){.known = known}, t));
}

term *layout_address(facts *known, term *array, const term *indices)
{
    const term *place = address(known, array, indices);
    return layout_loads(known, FORM(W_ROW, place->items[0], place->items[1], term_integer(1)));
}

term *layout_stores(facts *known, term *target, const term *indices, term *value)
{
    term_vector stores = {0};
    FOR_ITEMS (array, waist_fields(target)) {
        term *field =
            target->head == W_TUPLE ? FORM(W_FIELD, term_integer(stores.count), value) : value;
        const term *place = address(known, array, indices);
        terms_add(&stores, FORM(W_STORE, place->items[0], place->items[1], field));
    }
    return layout_loads(known, terms_form(W_DO, &stores));
}
