#include "infer/range.h"

#include "infer/apart.h"
#include "infer/facts.h"
#include "infer/scalar.h"
#include "infer/types.h"
#include "infer/waist.h"

#include <math.h>

static int64_t least(int64_t a, int64_t b)
{
    return a < b ? a : b;
}

static int64_t greatest(int64_t a, int64_t b)
{
    return a > b ? a : b;
}

static range integers(int64_t low, int64_t high)
{
    return (range){.low = low, .high = high};
}

static range reals(double low, double high)
{
    if (isnan(low) || isnan(high))
        return (range){.real_low = -INFINITY, .real_high = INFINITY, .may_be_nan = true};
    return (range){.real_low = low, .real_high = high};
}

range range_of_type(word type)
{
    return element_is_float(type) ? reals(NAN, NAN)
                                  : integers(element_least(type), element_greatest(type));
}

/* Ranges that do not meet belong to code that never runs; either will do there. */
range range_meet(range a, range b)
{
    if (a.high >= b.low && b.high >= a.low) {
        a.low = greatest(a.low, b.low);
        a.high = least(a.high, b.high);
    }
    if (a.real_high >= b.real_low && b.real_high >= a.real_low) {
        a.real_low = fmax(a.real_low, b.real_low);
        a.real_high = fmin(a.real_high, b.real_high);
        a.may_be_nan &= b.may_be_nan;
    }
    return a;
}

range range_hull(range a, range b)
{
    return (range){.low = least(a.low, b.low),
                   .high = greatest(a.high, b.high),
                   .real_low = fmin(a.real_low, b.real_low),
                   .real_high = fmax(a.real_high, b.real_high),
                   .may_be_nan = a.may_be_nan || b.may_be_nan};
}

bool range_fits(range r, word type)
{
    return r.low >= element_least(type) && r.high <= element_greatest(type);
}

bool range_rounds_into(range r, word type)
{
    return !r.may_be_nan && r.real_low >= (double)element_least(type) && r.real_high < 0x1p63 &&
           r.real_high <= (double)element_greatest(type);
}

word range_narrowest(range r, int bits)
{
    for (; bits < 64; bits *= 2) {
        if (range_fits(r, element_integer(bits, true)))
            return element_integer(bits, true);
        if (range_fits(r, element_integer(bits, false)))
            return element_integer(bits, false);
    }
    return W_I64;
}

term *range_as_bounds(range r, word type)
{
    if (!element_is_float(type))
        return LIST(term_integer(r.low), term_integer(r.high));
    return r.may_be_nan ? NULL : LIST(term_float(r.real_low, type), term_float(r.real_high, type));
}

/* Integer operations */

static range unless_it_wraps(exact low, exact high)
{
    if (low.big || high.big)
        return (range){.low = INT64_MIN, .high = INT64_MAX, .may_wrap = true};
    return integers(low.small, high.small);
}

/* For an operation that is monotonic in each operand. */
static range corners(exact (*operation)(exact, exact), range x, range y)
{
    exact low = {0};
    exact high = {0};
    for (int corner = 0; corner < 4; corner++) {
        exact value =
            operation(exact_of(corner & 1 ? x.high : x.low), exact_of(corner & 2 ? y.high : y.low));
        if (corner == 0 || exact_compare(value, low) < 0)
            low = value;
        if (corner == 0 || exact_compare(value, high) > 0)
            high = value;
    }
    return unless_it_wraps(low, high);
}

static range magnitude(range x)
{
    if (x.low >= 0)
        return integers(x.low, x.high);
    range negated = corners(exact_subtract, integers(0, 0), x);
    if (negated.may_wrap || x.high <= 0)
        return negated;
    return integers(0, greatest(negated.high, x.high));
}

static range quotient(range x, range y)
{
    if (y.low > 0 || y.high < 0)
        return corners(exact_floor_divide, x, y);
    range r = integers(0, 0);
    if (y.high > 0)
        r = range_hull(r, quotient(x, integers(1, y.high)));
    return y.low < 0 ? range_hull(r, quotient(x, integers(y.low, -1))) : r;
}

static range remainder_of(range x, range y)
{
    range r = integers(y.low < 0 ? y.low + 1 : 0, y.high > 0 ? y.high - 1 : 0);
    if (x.low >= 0 && y.low >= 0)
        r.high = least(r.high, x.high);
    return r;
}

static exact power_of_two(exact count)
{
    return exact_multiply(exact_of((int64_t)1 << (count.small / 2)),
                          exact_of((int64_t)1 << (count.small - count.small / 2)));
}

static exact shifted_left(exact x, exact count)
{
    return exact_multiply(x, power_of_two(count));
}

static exact shifted_right(exact x, exact count)
{
    return exact_floor_divide(x, power_of_two(count));
}

static range bitwise(word operation, range x, range y)
{
    if (operation == W_BIT_AND && (x.low >= 0 || y.low >= 0))
        return integers(0, least(x.low >= 0 ? x.high : INT64_MAX, y.low >= 0 ? y.high : INT64_MAX));
    range both = range_hull(x, y);
    int64_t ones = 0;
    while (ones < both.high || -ones - 1 > both.low)
        ones = 2 * ones + 1;
    return integers(both.low < 0 ? -ones - 1 : 0, ones);
}

static range endpoints(const term *t, word type, range x)
{
    bool is_real = type != W_I64;
    scalar low = is_real ? (scalar){.real = x.real_low} : (scalar){.integer = x.low};
    scalar high = is_real ? (scalar){.real = x.real_high} : (scalar){.integer = x.high};
    low = scalar_apply(t, type, &low);
    high = scalar_apply(t, type, &high);
    if (type_number((term *)t) != W_I64) {
        range r = reals(low.real, high.real);
        r.may_be_nan |= x.may_be_nan;
        return r;
    }
    range r = integers(low.integer, high.integer);
    return x.may_be_nan ? range_hull(r, integers(0, 0)) : r;
}

static range of_integer_operation(const term *t, range x, range y)
{
    range count = y.low >= 0 && y.high <= 63 ? y : integers(0, 63);
    switch (t->head) {
    case W_ADD: return corners(exact_add, x, y);
    case W_SUB: return corners(exact_subtract, x, y);
    case W_NEG: return corners(exact_subtract, integers(0, 0), x);
    case W_MUL:
        return t->items[1] == t->items[2] ? corners(exact_multiply, magnitude(x), magnitude(x))
                                          : corners(exact_multiply, x, y);
    case W_ABS: return magnitude(x);
    case W_MIN: return integers(least(x.low, y.low), least(x.high, y.high));
    case W_MAX: return integers(greatest(x.low, y.low), greatest(x.high, y.high));
    case W_DIV: return quotient(x, y);
    case W_MOD: return remainder_of(x, y);
    case W_SLIDE: return integers(x.low, x.high);
    case W_POPCOUNT: return integers(0, 64);
    case W_SHL: return corners(shifted_left, x, count);
    case W_SHR: return corners(shifted_right, x, count);
    case W_BIT_AND:
    case W_BIT_OR:
    case W_BIT_XOR: return bitwise(t->head, x, y);
    case W_WRAP:
        return range_fits(x, t->items[1]->word) ? integers(x.low, x.high)
                                                : range_of_type(t->items[1]->word);
    case W_FROM_BITS: return range_of_type(t->items[1]->word);
    case W_ISQRT:
    case W_CONVERT: return endpoints(t, W_I64, x);
    default: return integers(0, 1);
    }
}

/* Float operations. Rounding is monotonic, so the operation's own result at the ends bounds it. */

static bool is_finite(range x)
{
    return !x.may_be_nan && isfinite(x.real_low) && isfinite(x.real_high);
}

static range real_magnitude(range x)
{
    range r = reals(fmax(0, fmax(x.real_low, -x.real_high)), fmax(-x.real_low, x.real_high));
    r.may_be_nan = x.may_be_nan;
    return r;
}

static range real_corners(const term *t, word type, range x, range y)
{
    range r = reals(INFINITY, -INFINITY);
    for (int corner = 0; corner < 4; corner++) {
        scalar operands[] = {{.real = corner & 1 ? x.real_high : x.real_low},
                             {.real = corner & 2 ? y.real_high : y.real_low}};
        double value = scalar_apply(t, type, operands).real;
        r = range_hull(r, reals(value, value));
    }
    r.may_be_nan |= x.may_be_nan || y.may_be_nan;
    return r;
}

static range of_real_operation(const term *t, word type, range x, range y)
{
    enum { BEYOND_ANY_LOGARITHM = 2000 };
    range anything = range_of_type(type);
    switch (t->head) {
    case W_ABS: return real_magnitude(x);
    case W_NEG:
    case W_MIN:
    case W_MAX: return real_corners(t, type, x, y);
    case W_ADD:
    case W_SUB:
    case W_MUL:
    case W_FDIV:
        if (!is_finite(x) || !is_finite(y) ||
            (t->head == W_FDIV && y.real_low <= 0 && y.real_high >= 0))
            return anything;
        if (t->head == W_MUL && t->items[1] == t->items[2])
            return real_corners(t, type, real_magnitude(x), real_magnitude(x));
        return real_corners(t, type, x, y);
    case W_BITS: return range_of_type(element_integer(element_bits(type), true));
    case W_MATH:
        return text_starts_with(t->items[1]->text, "log") && is_finite(x) && x.real_low > 0
                   ? reals(-BEYOND_ANY_LOGARITHM, BEYOND_ANY_LOGARITHM)
                   : anything;
    case W_EQ:
    case W_NE:
    case W_LT:
    case W_LE: return integers(0, 1);
    default: return endpoints(t, type, x);
    }
}

/* Terms */

static range of_number(const term *t)
{
    return t->kind == TERM_INTEGER ? integers(t->integer, t->integer)
                                   : reals(scalar_of(t).real, scalar_of(t).real);
}

static range of_bounds(const term *bounds)
{
    return range_hull(of_number(bounds->items[0]), of_number(bounds->items[1]));
}

static range of_variable(const facts *known, term *variable)
{
    const variable_notes *notes = variable->notes;
    word type = type_element(type_of(variable))->word;
    if (notes->promise && known->trusts_promises && !element_is_float(type))
        return range_meet(range_of_type(type), of_bounds(notes->promise));
    return notes->bounds ? of_bounds(notes->bounds) : range_of_type(type);
}

static range hull_from(facts *known, const term *t, int first)
{
    range r = t->count > first ? range_of(known, t->items[first]) : integers(0, 0);
    FOR_ITEMS_FROM (item, t, first)
        r = range_hull(r, range_of(known, item));
    return r;
}

int64_t range_most_trips(facts *known, term *first, term *end)
{
    if (end->head == W_MIN)
        return least(range_most_trips(known, first, end->items[1]),
                     range_most_trips(known, first, end->items[2]));
    if (first->head == W_MAX)
        return least(range_most_trips(known, first->items[1], end),
                     range_most_trips(known, first->items[2], end));
    linear gap = linear_gap(known, end, first, 0);
    int64_t most = exact_saturate(exact_subtract(exact_of(0), linear_least(known, &gap)));
    range apart = corners(exact_subtract, range_of(known, end), range_of(known, first));
    return greatest(least(most, apart.high), 0);
}

/* Every total along the way, of a loop whose last item is the value that it combines. */
static range of_totals(facts *known, term *t, const term *function, term *start)
{
    word combiner = waist_combiner(function);
    bool picks = combiner == W_MIN || combiner == W_MAX ||
                 term_find(function->items[1], function->items[2]) >= 0;
    if (!picks && type_number(t) != W_I64)
        return range_of_type(type_number(t));
    facts *inside = facts_enter(known, t->items[LOOP_OVER]);
    range value = range_of(inside, term_last(t));
    range zero = start ? range_of(known, start) : value;
    if (picks)
        return range_hull(zero, value);
    if (combiner != W_ADD)
        return range_hull(zero, range_of(inside, function->items[2]));
    range trips = integers(0, 1);
    const term *over = t->items[LOOP_OVER];
    if (t->head == W_SCAN)
        over = FORM(W_OVER, over->items[t->items[SCAN_AXIS]->integer + 1]);
    FOR_OPERANDS (binder, over) {
        int64_t most =
            range_most_trips(inside, binder->items[BINDER_FIRST], binder->items[BINDER_END]);
        trips = corners(exact_multiply, trips, integers(0, most));
    }
    range added = corners(exact_multiply, trips, value);
    return added.may_wrap ? added : corners(exact_add, zero, added);
}

/* A total by itself, or a field that a reduction only picks, such as the best position. */
static range of_field(facts *known, term *t)
{
    const term *loop = t->items[2];
    const term *totals = loop->head == W_REDUCE ? apart_totals(t->items[2]) : NULL;
    if (totals)
        return range_of(known, totals->items[t->items[1]->integer]);
    int at = (int)t->items[1]->integer + 1;
    const term *function = loop->head == W_REDUCE ? loop->items[REDUCE_COMBINE] : NULL;
    if (!function || function->items[2]->head != W_TUPLE ||
        loop->items[REDUCE_ZERO]->head != W_TUPLE || loop->items[REDUCE_VALUE]->head != W_TUPLE ||
        !waist_picks_field(function->items[2]->items[at], at - 1, function))
        return range_of_type(type_element(type_of(t))->word);
    return range_hull(
        range_of(known, loop->items[REDUCE_ZERO]->items[at]),
        range_of(facts_enter(known, loop->items[LOOP_OVER]), loop->items[REDUCE_VALUE]->items[at]));
}

static range of_structure(facts *known, term *t)
{
    if (t->kind == TERM_VARIABLE)
        return of_variable(known, t);
    switch (t->head) {
    case W_IF:
    case W_NTH_LEAST:
    case W_TAGGED: return hull_from(known, t, 2);
    case W_LIST:
    case W_ARRAY: return hull_from(known, t, 1);
    case W_GET:
    case W_ROW:
    case W_BUNDLE:
    case W_LOAD: return hull_from(facts_for_array(known, t->items[1]), LIST(t->items[1]), 0);
    case W_SKELETAL:
        return range_of(facts_enter(known, t->items[LOOP_OVER]), t->items[SKELETAL_VALUE]);
    case W_PREPARED: return range_of(known, t->items[1]);
    case W_VALID: {
        range r = range_of(known, t->items[VALID_VALUE]);
        return t->count > VALID_END ? integers(0, greatest(r.high, 0)) : r;
    }
    case W_ORDER: return hull_from(known, LIST(term_integer(0), type_shape(t)->items[0]), 0);
    case W_COLLECT: return hull_from(facts_enter(known, t->items[LOOP_OVER]), t, COLLECT_VALUE);
    case W_RECUR: return hull_from(facts_enter(known, t->items[LOOP_OVER]), t, RECUR_VALUE);
    case W_FILTER: return range_of(facts_enter(known, t->items[LOOP_OVER]), t->items[FILTER_VALUE]);
    case W_REDUCE: return of_totals(known, t, t->items[REDUCE_COMBINE], t->items[REDUCE_ZERO]);
    case W_FIELD: return of_field(known, t);
    case W_SCAN: return of_totals(known, t, t->items[SCAN_COMBINE], NULL);
    default: break;
    }
    if (!waist_is_primitive(t))
        return range_of_type(type_element(type_of(t))->word);
    range x = range_of(known, t->items[waist_first_operand(t)]);
    range y = range_of(known, term_last(t));
    word type = type_number(term_last(t));
    return type == W_I64 ? of_integer_operation(t, x, y) : of_real_operation(t, type, x, y);
}

range range_of(facts *known, term *t)
{
    if (term_is_number(t))
        return of_number(t);
    range *r = table_get(&known->ranges, t);
    if (r)
        return *r;
    r = NEW(range);
    *r = of_structure(known, t);
    const range *bounds = facts_bounds(known, t);
    if (bounds)
        *r = range_meet(*r, *bounds);
    table_put(&known->ranges, t, r);
    return *r;
}
