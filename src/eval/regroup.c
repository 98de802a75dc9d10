#include "eval/regroup.h"

#include <float.h>
#include <math.h>

/* Room below overflow for a weight that is applied as a large factor and then a small one. */
enum { HEADROOM = 1 << 16 };

typedef struct {
    double rounding; /* the relative error of one */
    double least_normal, greatest;
} format;

static format format_of(word type)
{
    return type == W_F32 ? (format){FLT_EPSILON / 2, FLT_MIN, FLT_MAX}
                         : (format){DBL_EPSILON / 2, DBL_MIN, DBL_MAX};
}

/* Groups */

static double lowest_bit(double x)
{
    if (x == 0)
        return INFINITY;
    int exponent;
    uint64_t digits = (uint64_t)(frexp(fabs(x), &exponent) * 0x1p53);
    return ldexp((double)(digits & (0 - digits)), exponent - 53);
}

/* An infinity comes out of any order alike, unless the rest overflows, so it counts as 1. */
static doubt_group lone_operand(const doubt *d)
{
    bool is_finite = isfinite(d->number.real);
    double number = is_finite ? d->number.real : 1;
    double radius = is_finite ? fmax(number - d->low.real, d->high.real - number) : 0;
    return (doubt_group){.terms = 1,
                         .factors = 1,
                         .magnitude = fabs(number) + radius,
                         .peak = fmax(fabs(number) + radius, 1),
                         .inherited = radius,
                         .unit = lowest_bit(number),
                         .has_no_negative_term = d->low.real >= 0};
}

static doubt_group as_terms(const doubt *d)
{
    return d->group.terms > 0 ? d->group : lone_operand(d);
}

/* A sum of products is itself a product once a common factor is taken out. */
static doubt_group as_factors(const doubt *d)
{
    if (d->group.terms > 0 && !d->group.is_sum)
        return d->group;
    doubt_group g = lone_operand(d);
    g.factors += d->group.factors > 1;
    return g;
}

static doubt_group sum_of(doubt_group x, doubt_group y, bool subtracts)
{
    return (doubt_group){.terms = x.terms + y.terms,
                         .factors = fmax(x.factors, y.factors),
                         .magnitude = x.magnitude + y.magnitude,
                         .peak = x.peak + y.peak,
                         .inherited = x.inherited + y.inherited,
                         .unit = fmin(x.unit, y.unit),
                         .is_sum = true,
                         .has_no_negative_term =
                             x.has_no_negative_term && y.has_no_negative_term && !subtracts};
}

static doubt_group product_of(doubt_group x, doubt_group y, bool is_square)
{
    return (doubt_group){.terms = 1,
                         .factors = x.factors + y.factors,
                         .magnitude = x.magnitude * y.magnitude,
                         .peak = x.peak * y.peak,
                         .inherited = x.inherited * y.magnitude + y.inherited * x.magnitude,
                         .unit = x.unit * y.unit,
                         .has_no_negative_term =
                             is_square || (x.has_no_negative_term && y.has_no_negative_term)};
}

/* What a group can come to */

/* The most that any one operand can pass through. */
static double roundings(const doubt_group *g)
{
    return (g->terms - 1) + (g->factors - 1);
}

static bool may_overflow(const doubt_group *g, format f)
{
    return !(g->peak < f.greatest / (g->factors > 1 ? HEADROOM : 2));
}

static bool may_underflow(const doubt_group *g, format f)
{
    return g->factors > 1 && !(g->unit >= f.least_normal * g->peak);
}

static bool is_exact_in_any_order(const doubt_group *g, format f)
{
    return g->inherited == 0 && g->magnitude < g->unit / f.rounding && !may_underflow(g, f);
}

/* Any order is within k u / (1 - k u) times the magnitude of the exact value, for k roundings of
   u each, so two orders are within twice that of each other. The last factor covers the rounding
   of this arithmetic. */
static double error_of(const doubt_group *g, format f)
{
    double lost = roundings(g) * f.rounding;
    if (lost > 0.25)
        return INFINITY;
    double underflow = g->factors > 1 ? roundings(g) * f.least_normal * g->peak : 0;
    return (g->inherited + 2 * lost / (1 - lost) * g->magnitude + underflow) * (1 + 0x1p-20);
}

static doubt finite_result(const doubt_group *g, scalar result, word type)
{
    doubt d = doubt_none(result);
    if (is_exact_in_any_order(g, format_of(type))) {
        if (result.real == 0)
            doubt_include(&d, (scalar){.real = -result.real}, type);
        return d;
    }
    double error = error_of(g, format_of(type)), low = result.real - error;
    low = g->has_no_negative_term && low <= 0 ? -0.0 : low;
    doubt_include(&d, element_convert((scalar){.real = low}, W_F64, type), type);
    doubt_include(&d, element_convert((scalar){.real = result.real + error}, W_F64, type), type);
    return d;
}

/* A NaN that products made may not last: inf * 2 - inf * 1 is inf once the factor is taken out. */
static bool is_surely_nan(const doubt *d)
{
    return isnan(d->low.real) && d->group.factors <= 1;
}

static bool may_cross_a_limit(const doubt_group *g, double result, format f)
{
    return may_overflow(g, f) || (isnan(result) && g->factors > 1) ||
           (isinf(result) && !g->is_sum && may_underflow(g, f));
}

static doubt extend_group(const operation *op, scalar result, const doubt *x, const doubt *y)
{
    word type = op->result_type, head = op->primitive->head;
    if (is_surely_nan(x) || is_surely_nan(y))
        return doubt_none(result);
    if (doubt_is_unknown(x, type) || doubt_is_unknown(y, type))
        return doubt_unknown(result, type);
    doubt_group g = head == W_MUL ? product_of(as_factors(x), as_factors(y), x == y)
                                  : sum_of(as_terms(x), as_terms(y), head == W_SUB);
    bool has_one_order = roundings(&g) == 1, is_finite = isfinite(result.real);
    if (!has_one_order && may_cross_a_limit(&g, result.real, format_of(type)))
        return doubt_unknown(result, type);
    doubt d = has_one_order || !is_finite ? interval_apply(op, result, x, y)
                                          : finite_result(&g, result, type);
    d.group = g;
    return d;
}

bool regroup_starts_at(const operation *op)
{
    word head = op->primitive->head;
    return element_is_float(op->result_type) && (head == W_ADD || head == W_SUB || head == W_MUL);
}

doubt regroup_apply(const operation *op, scalar result, const doubt *x, const doubt *y)
{
    if (regroup_starts_at(op))
        return extend_group(op, result, x, y);
    doubt d = interval_apply(op, result, x, y);
    word head = op->primitive->head;
    if (head == W_NEG || (head == W_CONVERT && op->operand_type == op->result_type)) {
        d.group = x->group;
        d.group.has_no_negative_term &= head != W_NEG;
    }
    return d;
}

/* Either may yet be regrouped with what follows, so the choice stands for the larger group. */
doubt regroup_either(const doubt *taken, const doubt *other, word type)
{
    doubt d = {.number = taken->number, .low = taken->low, .high = taken->high};
    doubt_include(&d, other->low, type);
    doubt_include(&d, other->high, type);
    if (taken->group.terms == 0 && other->group.terms == 0)
        return d;
    doubt_group x = as_terms(taken), y = as_terms(other), both = lone_operand(&d);
    d.group = sum_of(x, y, false);
    d.group.terms = fmax(x.terms, y.terms);
    d.group.magnitude = fmax(both.magnitude, fmax(x.magnitude, y.magnitude));
    d.group.peak = fmax(both.peak, fmax(x.peak, y.peak));
    d.group.inherited = fmax(both.inherited, fmax(x.inherited, y.inherited));
    return d;
}
