#include "eval/interval.h"

#include "infer/scalar.h"

#include <float.h>
#include <math.h>

/* Formulas are within 16 ulp of smooth functions, so two results may be twice that apart. */
enum { MOST_SAMPLES = 8, FORMULA_ULPS = 32 };

/* Over this width no formula turns more than once. Results that spread further than this, in
   proportion, may have a pole or a jump between them. */
static const double SHORT_STRETCH = 0.25;

/* The values of an operand at which the result may be least or greatest. */
typedef struct {
    scalar items[MOST_SAMPLES];
    int count;
    bool is_every_value;
} samples;

static void offer(samples *s, const doubt *d, scalar value, word type)
{
    if (doubt_admits(d, value, type))
        s->items[s->count++] = value;
}

/* Most primitives are monotone on each side of 0, and of the other operand. */
static samples samples_of(const operation *op, const doubt *d, const doubt *other)
{
    word type = op->operand_type;
    samples s = {.items = {d->low}, .count = 1, .is_every_value = true};
    if (doubt_is_none(d))
        return s;
    if (type == W_I64 && (uint64_t)d->high.integer - (uint64_t)d->low.integer < MOST_SAMPLES) {
        for (int64_t value = d->low.integer; value < d->high.integer; value++)
            s.items[s.count++].integer = value + 1;
        return s;
    }
    s.is_every_value = false;
    s.items[s.count++] = d->high;
    offer(&s, d, other->low, type);
    if (type == W_I64) {
        for (int value = -1; value <= 1; value++)
            offer(&s, d, (scalar){.integer = value}, type);
        return s;
    }
    offer(&s, d, (scalar){.real = -0.0}, type);
    offer(&s, d, (scalar){.real = 0.0}, type);
    offer(&s, d, (scalar){.real = NAN}, type);
    scalar middle = {.real = d->low.real / 2 + d->high.real / 2};
    if (op->formula)
        offer(&s, d, element_convert(middle, W_F64, type), type);
    return s;
}

static double largest_integer(const doubt *d)
{
    return fmax(fabs((double)d->low.integer), fabs((double)d->high.integer));
}

/* Whether samples that are not every value are enough. */
static bool is_piecewise_monotone(const operation *op, const doubt *x, const doubt *y)
{
    bool is_integer = op->operand_type == W_I64;
    switch (op->primitive->head) {
    case W_ADD:
    case W_SUB:
    case W_NEG:
    case W_ABS:
    case W_DIV: return !is_integer || largest_integer(x) + largest_integer(y) < 0x1p62;
    case W_MUL: return !is_integer || largest_integer(x) * largest_integer(y) < 0x1p62;
    case W_MATH:
        return op->is_monotone || !(x->high.real - x->low.real > SHORT_STRETCH ||
                                    y->high.real - y->low.real > SHORT_STRETCH);
    case W_SHR: return doubt_is_none(y);
    case W_MOD:
    case W_BIT_AND:
    case W_BIT_OR:
    case W_BIT_XOR:
    case W_POPCOUNT:
    case W_SHL:
    case W_WRAP:
    case W_BITS:
    case W_FROM_BITS: return false;
    default: return true;
    }
}

/* A formula may turn between samples, and its own error is not monotone. */
static doubt widened_for_formula(doubt d, word type, bool has_one_operand)
{
    if (!isfinite(d.low.real))
        return has_one_operand ? d : doubt_unknown(d.number, type);
    double spread = d.high.real - d.low.real, size = fmax(-d.low.real, d.high.real);
    if (spread > SHORT_STRETCH * fmax(size, 1))
        return doubt_unknown(d.number, type);
    double ulp =
        type == W_F32 ? size * FLT_EPSILON + FLT_TRUE_MIN : size * DBL_EPSILON + DBL_TRUE_MIN;
    double margin = spread + FORMULA_ULPS * ulp, low = d.low.real, high = d.high.real;
    doubt_include(&d, element_convert((scalar){.real = low - margin}, W_F64, type), type);
    doubt_include(&d, element_convert((scalar){.real = high + margin}, W_F64, type), type);
    return d;
}

doubt interval_apply(const operation *op, scalar result, const doubt *x, const doubt *y)
{
    doubt d = doubt_none(result);
    if (doubt_is_none(x) && doubt_is_none(y))
        return d;
    samples xs = samples_of(op, x, y), ys = samples_of(op, y, x);
    if (!(xs.is_every_value && ys.is_every_value) && !is_piecewise_monotone(op, x, y))
        return doubt_unknown(result, op->primitive->head == W_WRAP ? op->primitive->items[1]->word
                                                                   : op->result_type);
    for (int i = 0; i < xs.count; i++) {
        for (int k = 0; k < (x == y ? 1 : ys.count); k++) {
            scalar operands[] = {xs.items[i], x == y ? xs.items[i] : ys.items[k]};
            doubt_include(&d,
                          op->formula ? formula_apply(op->formula, operands)
                                      : scalar_apply(op->primitive, op->operand_type, operands),
                          op->result_type);
        }
    }
    return op->formula ? widened_for_formula(d, op->result_type, x == y) : d;
}
