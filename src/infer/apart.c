#include "infer/apart.h"

#include "infer/types.h"
#include "infer/waist.h"

static term *function_of_field(const term *function, int k)
{
    term *wholes = term_rest(function->items[1], 1), *step = function->items[2]->items[k + 1];
    term_vector fields = {0}, parameters = {0};
    FOR_ITEMS (whole, wholes) {
        terms_add(&fields, FORM(W_FIELD, term_integer(k), whole));
        terms_add(&parameters,
                  term_variable(whole->text, VARIABLE_PARAMETER, type_of(whole)->items[k + 1]));
    }
    step = waist_replace(step, terms_list(&fields), terms_list(&parameters));
    return waist_mentions_any(step, wholes) ? NULL
                                            : FORM(W_FN, terms_form(W_BIND, &parameters), step);
}

term *apart_totals(term *loop)
{
    if (type_of(loop)->head != W_TUPLE_OF)
        return LIST(loop);
    const term *function = loop->items[REDUCE_COMBINE];
    const term *zeros = loop->items[REDUCE_ZERO], *values = loop->items[REDUCE_VALUE];
    if (function->items[2]->head != W_TUPLE || zeros->head != W_TUPLE || values->head != W_TUPLE)
        return NULL;
    term_vector totals = {0};
    for (int k = 0; k + 1 < values->count; k++) {
        term *own = function_of_field(function, k);
        if (!own)
            return NULL;
        terms_add(&totals, FORM(W_REDUCE, loop->items[LOOP_OVER], loop->items[REDUCE_TEST], own,
                                zeros->items[k + 1], values->items[k + 1]));
    }
    return terms_list(&totals);
}
