#include "cluster/intervals.h"

#include "infer/prove.h"
#include "infer/range.h"
#include "infer/types.h"
#include "infer/waist.h"
#include "pe/partial.h"

static const interval unknown = {0};

surroundings intervals_start(facts *outside)
{
    return (surroundings){outside, outside, term_list(NULL, 0), NEW(term_table)};
}

void intervals_confine(surroundings s, const term *index, interval values)
{
    *(interval *)table_put(s.bounds, index, NEW(interval)) = values;
}

surroundings intervals_enter(surroundings s, const term *over)
{
    const term_table *outer = s.bounds;
    s.bounds = NEW(term_table);
    term_vector loops = {0};
    FOR_ITEMS (loop, s.loops) {
        terms_add(&loops, loop);
        FOR_ITEMS (index, waist_binders(loop, BINDER_INDEX))
            table_put(s.bounds, index, table_get(outer, index));
    }
    terms_add(&loops, term_list(over->items, over->count));
    s.loops = terms_list(&loops);
    FOR_OPERANDS (binder, over) {
        term *end = intervals_of(s, binder->items[BINDER_END]).high;
        interval values = {intervals_of(s, binder->items[BINDER_FIRST]).low,
                           end ? FORM(W_SUB, end, term_integer(1)) : NULL};
        intervals_confine(s, binder->items[BINDER_INDEX], values);
        s.known = facts_enter(s.known, FORM(W_OVER, binder));
    }
    return s;
}

static term *both(word operation, term *a, term *b)
{
    return a && b ? FORM(operation, a, b) : NULL;
}

static term *either(word operation, term *a, term *b)
{
    return a && b ? FORM(operation, a, b) : a ? a : b;
}

static term *simplified(facts *known, term *t)
{
    return t ? pe_simplify(known, t) : NULL;
}

interval intervals_hull(facts *known, interval a, interval b)
{
    return (interval){simplified(known, both(W_MIN, a.low, b.low)),
                      simplified(known, both(W_MAX, a.high, b.high))};
}

/* Whether an operation keeps the order of its operands: it neither wraps nor gives NaN. */
static bool is_orderly(facts *known, term *t)
{
    range r = range_of(known, t);
    return type_number(t) == W_I64 ? !r.may_wrap : !r.may_be_nan;
}

static bool is_not_negative(facts *known, term *t)
{
    return type_number(t) == W_I64 ? prove(known, FORM(W_LE, term_integer(0), t))
                                   : range_of(known, t).real_low > 0;
}

static bool is_fixed(term *t)
{
    return waist_is_closed(t) && !waist_reads_array(t) && !waist_holds(t, W_REDUCE);
}

/* A bound as large as an axis can be says nothing. */
static interval from_range(surroundings s, term *t)
{
    if (type_number(t) != W_I64)
        return unknown;
    range r = range_of(s.known, t);
    return (interval){r.low > -LARGEST_EXTENT / 2 ? term_integer(r.low) : NULL,
                      r.high < LARGEST_EXTENT / 2 ? term_integer(r.high) : NULL};
}

/* Of `t`, which grows with its item at `position` and has no other that varies. */
static interval rising(surroundings s, term *t, int position)
{
    interval x = intervals_of(s, t->items[position]);
    return (interval){x.low ? term_with(t, position, x.low) : NULL,
                      x.high ? term_with(t, position, x.high) : NULL};
}

static interval of_product(surroundings s, term *t)
{
    for (int factor = 1; factor <= 2; factor++)
        if (is_fixed(t->items[factor]) && is_not_negative(s.known, t->items[factor]))
            return rising(s, t, 3 - factor);
    interval a = intervals_of(s, t->items[1]), b = intervals_of(s, t->items[2]);
    if (!a.low || !a.high || !b.low || !b.high)
        return unknown;
    term *corners = LIST(FORM(W_MUL, a.low, b.low), FORM(W_MUL, a.low, b.high),
                         FORM(W_MUL, a.high, b.low), FORM(W_MUL, a.high, b.high));
    interval all = {corners->items[0], corners->items[0]};
    FOR_ITEMS (corner, corners) {
        if (!is_orderly(s.outside, corner))
            return unknown;
        all = intervals_hull(s.outside, all, (interval){corner, corner});
    }
    return all;
}

/* A border folds X back as (%min (%mod X PERIOD) ...). Below 0 that gives at most -X, and past the
   axis at least PERIOD - 1 - X. */
static interval of_folded(surroundings s, const term *place)
{
    const term *phase = NULL;
    FOR_OPERANDS (operand, place)
        phase = place->head == W_MIN && operand->head == W_MOD ? operand : phase;
    if (!phase || !is_fixed(phase->items[2]))
        return unknown;
    interval x = intervals_of(s, phase->items[1]);
    term *last = FORM(W_SUB, phase->items[2], term_integer(1));
    return (interval){both(W_MIN, x.low, both(W_SUB, last, x.high)),
                      both(W_MAX, x.high, both(W_SUB, term_integer(0), x.low))};
}

static interval of_binary(surroundings s, term *t)
{
    interval a = intervals_of(s, t->items[1]), b = intervals_of(s, t->items[2]);
    switch (t->head) {
    case W_ADD: return (interval){both(W_ADD, a.low, b.low), both(W_ADD, a.high, b.high)};
    case W_SUB: return (interval){both(W_SUB, a.low, b.high), both(W_SUB, a.high, b.low)};
    case W_MIN: return (interval){both(W_MIN, a.low, b.low), either(W_MIN, a.high, b.high)};
    default: return (interval){either(W_MAX, a.low, b.low), both(W_MAX, a.high, b.high)};
    }
}

static interval of_operation(surroundings s, term *t)
{
    term *last = term_last(t);
    bool is_by_fixed = t->count == 3 && is_fixed(last);
    switch (t->head) {
    case W_ADD:
    case W_SUB:
    case W_MIN:
    case W_MAX: return of_binary(s, t);
    case W_MUL: return of_product(s, t);
    case W_DIV:
    case W_FDIV: return is_by_fixed && is_not_negative(s.known, last) ? rising(s, t, 1) : unknown;
    case W_SHL:
    case W_SHR: return last->kind == TERM_INTEGER ? rising(s, t, 1) : unknown;
    case W_MOD:
        return is_by_fixed && prove(s.known, FORM(W_LT, term_integer(0), last))
                   ? (interval){term_integer(0), FORM(W_SUB, last, term_integer(1))}
                   : unknown;
    case W_NEG: {
        interval x = rising(s, t, 1);
        return (interval){x.high, x.low};
    }
    case W_FLOOR:
    case W_CEIL:
    case W_TRUNC: return rising(s, t, 1);
    case W_CONVERT:
        return t->items[1]->word != W_BOOL && !range_of(s.known, last).may_be_nan ? rising(s, t, 2)
                                                                                  : unknown;
    case W_IF:
        return intervals_hull(s.outside, intervals_of(s, t->items[2]), intervals_of(s, last));
    case W_TAGGED:
        return term_is_symbol(t->items[1], "folded") ? of_folded(s, last) : intervals_of(s, last);
    default: return unknown;
    }
}

/* The bound is worked out at a corner that the loops may never reach, so it must be orderly too. */
static term *usable(surroundings s, term *bound, term *otherwise)
{
    return bound && is_orderly(s.outside, bound) ? pe_simplify(s.outside, bound) : otherwise;
}

interval intervals_of(surroundings s, term *t)
{
    const interval *earlier = table_get(s.bounds, t);
    if (earlier)
        return *earlier;
    if (is_fixed(t))
        return (interval){t, t};
    interval found = waist_is_primitive(t) || t->head == W_TAGGED || t->head == W_IF
                         ? is_orderly(s.known, t) ? of_operation(s, t) : unknown
                         : unknown;
    interval coarse = from_range(s, t);
    found = (interval){usable(s, found.low, coarse.low), usable(s, found.high, coarse.high)};
    intervals_confine(s, t, found);
    return found;
}
