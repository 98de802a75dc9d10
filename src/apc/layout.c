#include "apc/layout.h"

#include "infer/types.h"
#include "infer/waist.h"
#include "pe/partial.h"
#include "spec/signature.h"

#include <inttypes.h>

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

term *layout_dense_stride(facts *known, term *array, int axis)
{
    term *stride = term_integer(1);
    FOR_ITEMS_FROM (extent, type_shape(array), axis + 1)
        stride = FORM(W_MUL, stride, extent);
    return pe_simplify(known, stride);
}

/* Rows are named by where they lie from the one in hand: a_above, a_row, a_below2. */
static const char *row_name(facts *known, const char *name, term *index)
{
    linear form = linear_of(known, index);
    if (form.count != 1 || form.atoms[0]->kind != TERM_VARIABLE ||
        form.atoms[0]->notes->role != VARIABLE_INDEX || form.constant.small == 0)
        return text_format("%s_row", name);
    const char *side = form.constant.small < 0 ? "above" : "below";
    int64_t distance = form.constant.small * exact_sign(form.constant);
    return distance == 1 ? text_format("%s_%s", name, side)
                         : text_format("%s_%s%" PRId64, name, side, distance);
}

/* The list (POINTER OFFSET). */
static term *address(facts *known, term *array, const term *indices)
{
    const term *strides = layout_strides(array);
    term *pointer = array;
    term *offset = term_integer(0);
    for (int axis = 0; axis < indices->count; axis++) {
        term *index = indices->items[axis];
        if (axis >= strides->count) {
            offset =
                FORM(W_ADD, offset, FORM(W_MUL, layout_dense_stride(known, array, axis), index));
        } else if (!term_is_integer(index, 0)) {
            pointer = FORM(W_ROW, pointer, index, strides->items[axis]);
            pointer->label = row_name(known, array->text, index);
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
