#include "cluster/places.h"

#include "infer/prove.h"
#include "infer/range.h"
#include "infer/waist.h"

bool places_are_equal(facts *known, term *a, term *b)
{
    return a == b || (prove(known, FORM(W_LE, a, b)) && prove(known, FORM(W_LE, b, a)));
}

term *places_unwrapped(facts *known, term *place, term *extent)
{
    term *const *item = place->items;
    switch (place->head) {
    case W_MOD:
        return places_are_equal(known, item[2], extent) ? places_unwrapped(known, item[1], extent)
                                                        : place;
    case W_BIT_AND:
        return extent->kind == TERM_INTEGER && !(extent->integer & (extent->integer - 1)) &&
                       term_is_integer(item[2], extent->integer - 1)
                   ? places_unwrapped(known, item[1], extent)
                   : place;
    case W_IF: {
        term *inside = places_unwrapped(known, item[2], extent);
        return places_are_equal(known, inside, places_unwrapped(known, item[3], extent)) ? inside
                                                                                         : place;
    }
    case W_ADD:
    case W_SUB: {
        term *sum = FORM(place->head, places_unwrapped(known, item[1], extent),
                         places_unwrapped(known, item[2], extent));
        return range_of(known, place).may_wrap || range_of(known, sum).may_wrap ? place : sum;
    }
    default: return place;
    }
}

static bool mentions_size(term *t)
{
    FOR_ITEMS (variable, waist_free_variables(t))
        if (variable->notes->role == VARIABLE_SIZE)
            return true;
    return false;
}

term *places_trend(term *place, const term *row)
{
    if (!place->count || !waist_mentions(place, row))
        return place;
    if (place->head == W_IF || place->head == W_TAGGED || place->head == W_CONVERT)
        return places_trend(place->items[2], row);
    if (place->count != 3)
        return place->count == 2 ? term_with(place, 1, places_trend(place->items[1], row)) : place;
    bool is_limit = place->head == W_MIN || place->head == W_MAX;
    for (int side = 2; side >= 1; side--) {
        term *other = place->items[side];
        bool is_added = place->head == W_ADD || (place->head == W_SUB && side == 2);
        if (!waist_mentions(other, row) && (is_limit || (is_added && !mentions_size(other))))
            return places_trend(place->items[3 - side], row);
    }
    term *left = place->items[1];
    if (place->head == W_SUB && !waist_mentions(left, row))
        left = term_integer(0);
    return FORM(place->head, places_trend(left, row), places_trend(place->items[2], row));
}
