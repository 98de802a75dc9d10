#include "apc/addresses.h"

#include "apc/layout.h"
#include "infer/types.h"
#include "infer/waist.h"
#include "pe/partial.h"

static word stored_type(facts *known, term *array)
{
    word type = type_element(type_of(array))->word;
    if (array->head == W_ARRAY && type == W_I64)
        return range_narrowest(range_of(known, array), 8);
    return type == W_BOOL ? W_U8 : type;
}

address address_of(facts *known, term *varying, term *load)
{
    address place = {.base = load->items[1], .rows = term_list(NULL, 0), .column = load->items[2]};
    for (; place.base->head == W_ROW && waist_mentions_any(place.base, varying);
         place.base = place.base->items[1])
        place.rows = term_cons(term_rest(place.base, 2), place.rows);
    for (place.array = place.base; place.array->head == W_ROW;)
        place.array = place.array->items[1];
    place.stored = stored_type(known, place.array);
    place.length = layout_dense_stride(known, place.array, layout_strides(place.array)->count - 1);
    return place;
}

static bool is_linear(facts *known, term *varying, term *t)
{
    linear form = waist_mentions_any(t, varying) ? linear_of(known, t) : (linear){0};
    for (int k = 0; k < form.count; k++)
        if (form.atoms[k] != varying->items[0] && waist_mentions_any(form.atoms[k], varying))
            return false;
    return true;
}

bool address_is_scattered(facts *known, term *varying, const term *load)
{
    bool is_steady = is_linear(known, varying, load->items[2]);
    term *pointer = load->items[1];
    for (; pointer->head == W_ROW; pointer = pointer->items[1])
        is_steady &= is_linear(known, varying, pointer->items[2]);
    return !is_steady && type_is_array(type_of(pointer));
}

typedef struct {
    term *varying;
    bool enters_reductions;
    term_table seen;
    term_vector loads;
} search;

static void find_scattered(search *s, facts *known, term *t)
{
    if (!t->count || !waist_mentions_any(t, s->varying) || !table_visit(&s->seen, t) ||
        (t->head == W_REDUCE && !s->enters_reductions))
        return;
    FOR_ITEMS (item, t)
        find_scattered(s, t->head == W_REDUCE ? facts_enter(known, t->items[LOOP_OVER]) : known,
                       item);
    if (t->head == W_LOAD && address_is_scattered(known, s->varying, t))
        terms_add(&s->loads, t);
}

term *address_scattered_loads(facts *known, term *varying, term *t, bool enters_reductions)
{
    search s = {.varying = varying, .enters_reductions = enters_reductions};
    find_scattered(&s, known, t);
    return terms_list(&s.loads);
}

static term *as_real(term *t)
{
    return FORM(W_CONVERT, term_word(W_F64), t);
}

/* In floats, since strides may be anything. */
static term *span_is_small(const address *place)
{
    const term *strides = layout_strides(place->array);
    term *span = as_real(place->length);
    for (int axis = 0; axis < strides->count; axis++)
        span = FORM(W_ADD, span,
                    FORM(W_MUL, as_real(type_shape(place->array)->items[axis]),
                         FORM(W_ABS, as_real(strides->items[axis]))));
    return FORM(W_LT, span, term_float(INT32_MAX, W_F64));
}

term *address_gather_condition(facts *known, const address *place)
{
    if (place->rows->count && place->array->notes->ring)
        return term_integer(0);
    term *condition = FORM(W_LE, place->length, term_integer(INT32_MAX));
    if (element_bits(place->stored) < 32)
        condition = FORM(W_AND, condition,
                         FORM(W_LE, term_integer(32 / element_bits(place->stored)), place->length));
    return pe_simplify(known, place->rows->count ? FORM(W_AND, condition, span_is_small(place))
                                                 : condition);
}
