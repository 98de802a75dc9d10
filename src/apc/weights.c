#include "apc/weights.h"

#include "infer/types.h"

#include <math.h>

bool weights_are_equal(const double *weights, int64_t count)
{
    for (int64_t k = 0; k < count; k++)
        if (weights[k] != weights[0])
            return false;
    return weights[0] != 0;
}

static term *as_term(const window *w, double weight)
{
    return w->zero->kind == TERM_FLOAT && w->combiner == W_ADD
               ? term_float(weight, type_number(w->zero))
               : term_integer((int64_t)weight);
}

term *weights_at_tap(const window *w)
{
    int64_t width = window_length(&w->lines[1]);
    term_vector rows = {0};
    for (int64_t row = 0; row < window_length(&w->lines[0]); row++) {
        term_vector weights = {0};
        for (int64_t column = 0; column < width; column++)
            terms_add(&weights, as_term(w, w->table[row * width + column]));
        terms_add(&rows, terms_form(W_ARRAY, &weights));
    }
    return FORM(W_GET, terms_form(W_ARRAY, &rows), FORM(W_SUB, w->lines[0].tap, w->lines[0].first),
                FORM(W_SUB, w->lines[1].tap, w->lines[1].first));
}

/* Totals */

static int from_middle(int nth, int count)
{
    return count / 2 + (nth % 2 ? -(nth + 1) / 2 : nth / 2);
}

/* Those with a weight of this size, the positive ones first. If all are negative it is their plain
   total, and `*sign` becomes -1. */
static term *group_total(const window *w, const double *weights, term *const *values, int count,
                         double size, int *sign)
{
    term *total = NULL;
    *sign = 1;
    for (int side = 1; side >= -1; side -= 2) {
        *sign = total ? *sign : side;
        for (int nth = 0; nth < count; nth++) {
            int k = from_middle(nth, count);
            if (weights[k] == side * size)
                total =
                    total ? FORM(side == *sign ? w->combiner : W_SUB, total, values[k]) : values[k];
        }
    }
    return total;
}

static bool is_first_of_size(const double *weights, int k)
{
    for (int earlier = 0; earlier < k; earlier++)
        if (fabs(weights[earlier]) == fabs(weights[k]))
            return false;
    return weights[k] != 0;
}

term *weights_total(const window *w, const double *weights, term *const *values, int count)
{
    term *totals[2] = {NULL, NULL}; /* to add, and to subtract */
    for (int k = 0; k < count; k++) {
        if (!is_first_of_size(weights, k))
            continue;
        double size = fabs(weights[k]);
        int sign;
        term *group = group_total(w, weights, values, count, size, &sign);
        if (size != 1)
            group = FORM(W_MUL, as_term(w, size), group);
        term **total = &totals[sign < 0];
        *total = *total ? FORM(W_ADD, *total, group) : group;
    }
    if (!totals[1])
        return totals[0] ? totals[0] : w->zero;
    return totals[0] ? FORM(W_SUB, totals[0], totals[1]) : FORM(W_NEG, totals[1]);
}

/* Patterns */

static double greatest_divisor(double a, double b)
{
    return b == 0 ? a : greatest_divisor(b, fmod(a, b));
}

/* What to divide a line by. Its last tap becomes positive, and no float becomes large. The
   quotients are exact. */
static double scale_of(const window *w, const double *line, int length)
{
    enum { GREATEST_QUOTIENT = 16 };
    double greatest = 0;
    double divisor = 0;
    double last = 0;
    for (int k = 0; k < length; k++) {
        last = line[k] != 0 ? line[k] : last;
        greatest = fmax(greatest, fabs(line[k]));
        divisor = greatest_divisor(divisor, fabs(line[k]));
    }
    if (w->zero->kind == TERM_FLOAT && greatest > GREATEST_QUOTIENT * divisor)
        divisor = ldexp(divisor, ilogb(greatest / divisor));
    return copysign(divisor, last);
}

static bool are_alike(const double *a, const double *b, int length)
{
    for (int k = 0; k < length; k++)
        if (a[k] != b[k])
            return false;
    return true;
}

weight_patterns weights_patterns(const window *w, bool of_columns)
{
    int height = (int)window_length(&w->lines[0]);
    int width = (int)window_length(&w->lines[1]);
    weight_patterns found = {.count = of_columns ? width : height,
                             .length = of_columns ? height : width};
    found.pattern_of = NEW_ARRAY(int, found.count);
    found.scales = NEW_ARRAY(double, found.count);
    for (int at = 0; at < found.count; at++) {
        double *line = NEW_ARRAY(double, found.length);
        for (int k = 0; k < found.length; k++)
            line[k] = w->table[of_columns ? k * width + at : at * width + k];
        found.scales[at] = scale_of(w, line, found.length);
        if (found.scales[at] == 0)
            continue;
        for (int k = 0; k < found.length; k++)
            line[k] /= found.scales[at];
        int which = 0;
        while (which < found.patterns.count &&
               !are_alike(found.patterns.items[which], line, found.length))
            which++;
        found.pattern_of[at] = which;
        if (which == found.patterns.count)
            PUSH(found.patterns, line);
    }
    return found;
}
