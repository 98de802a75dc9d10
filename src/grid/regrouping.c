#include "grid/regrouping.h"

#include "infer/types.h"
#include "infer/waist.h"

regrouping regrouping_of(engine *e, term *function)
{
    const term *answer = CALL(e, "regrouping", function);
    if (answer->count != 2)
        return (regrouping){0};
    return (regrouping){answer->items[0], term_is_symbol(answer->items[1], "any-order")};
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
