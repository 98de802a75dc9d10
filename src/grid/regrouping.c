#include "grid/regrouping.h"

#include "infer/scalar.h"
#include "infer/types.h"
#include "infer/waist.h"

regrouping regrouping_of(engine *e, term *function)
{
    const term *answer = CALL(e, "regrouping", function);
    if (answer->count != 2)
        return (regrouping){0};
    return (regrouping){answer->items[0], term_is_symbol(answer->items[1], "any-order")};
}

regrouping regrouping_of_loop(facts *known, const term *loop)
{
    term *function = loop->items[loop->head == W_SCAN ? SCAN_COMBINE : REDUCE_COMBINE];
    regrouping r = regrouping_of(known->engine, function);
    word combiner = waist_combiner(function);
    if (r.identity && r.identity->kind == TERM_INTEGER &&
        (combiner == W_MIN || combiner == W_MAX)) {
        range values = range_of(facts_enter(known, loop->items[LOOP_OVER]), term_last(loop));
        if (loop->head == W_REDUCE)
            values = range_hull(values, range_of(known, loop->items[REDUCE_ZERO]));
        r.identity = term_integer(combiner == W_MIN ? values.high : values.low);
    }
    return r;
}

partial_type regrouping_type(facts *known, term *loop, regrouping r, int field)
{
    word type = type_number(waist_fields(r.identity)->items[field]);
    if (type != W_I64 || r.identity->head == W_TUPLE)
        return (partial_type){type, NULL};
    if (loop->head == W_REDUCE)
        loop = term_with(loop, REDUCE_ZERO, r.identity);
    range all = range_hull(range_of(known, loop), range_of(known, r.identity));
    return (partial_type){range_fits(all, W_I32) ? W_I32 : W_I64, range_as_bounds(all, W_I64)};
}

term *regrouping_field(term *t, int k)
{
    return type_of(t)->head == W_TUPLE_OF ? FORM(W_FIELD, term_integer(k), t) : t;
}

term *regrouping_joined(const term *like, const term_vector *fields)
{
    term *tuple = terms_form(W_TUPLE, fields);
    return like->head == W_TUPLE ? tuple : tuple->items[1];
}

term *regrouping_length(const term *binder)
{
    term *first = binder->items[BINDER_FIRST];
    return FORM(W_SUB, FORM(W_MAX, binder->items[BINDER_END], first), first);
}

int64_t regrouping_most_trips(facts *known, const term *over, int at)
{
    term *const *binder = over->items[at]->items;
    return range_most_trips(facts_enter(known, term_list(over->items, at)), binder[BINDER_FIRST],
                            binder[BINDER_END]);
}

double regrouping_most_terms(facts *known, const term *over)
{
    double terms = 1;
    for (int at = 1; at < over->count; at++)
        terms *= (double)regrouping_most_trips(known, over, at);
    return terms;
}

bool regrouping_is_nested(const term *reduction, regrouping r)
{
    const term *inner = reduction->items[REDUCE_VALUE];
    if (!r.commutes || inner->head != W_REDUCE || !term_is_number(inner->items[REDUCE_ZERO]))
        return false;
    word combiner = waist_combiner(reduction->items[REDUCE_COMBINE]);
    scalar zero = scalar_of(inner->items[REDUCE_ZERO]), identity = scalar_of(r.identity);
    return combiner && combiner == waist_combiner(inner->items[REDUCE_COMBINE]) &&
           (r.identity->kind == TERM_FLOAT ? zero.real == identity.real
                                           : zero.integer == identity.integer);
}

term *regrouping_elements(term *arrays, const term *indices)
{
    term_vector fields = {0};
    FOR_ITEMS (array, waist_fields(arrays))
        terms_add(&fields, waist_get(array, indices));
    return regrouping_joined(arrays, &fields);
}
