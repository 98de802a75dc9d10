#include "pe/indices.h"

#include "infer/range.h"
#include "infer/types.h"

enum { DEEPEST_INDEX = 8 };

static bool is_index(const term *t)
{
    if (t->kind == TERM_VARIABLE)
        return t->notes->role == VARIABLE_INDEX || t->notes->role == VARIABLE_SIZE;
    if (t->depth > DEEPEST_INDEX || t->head < W_ADD || t->head > W_MOD)
        return t->kind == TERM_INTEGER;
    FOR_OPERANDS (operand, t)
        if (!is_index(operand))
            return false;
    return true;
}

static bool has_only_indices(const linear *form)
{
    for (int k = 0; k < form->count; k++)
        if (!is_index(form->atoms[k]))
            return false;
    return true;
}

/* The atoms whose weights have this sign, with positive weights. */
static linear side(const linear *form, int sign)
{
    linear part = {0};
    for (int k = 0; k < form->count; k++)
        if (exact_sign(form->weights[k]) == sign)
            part = linear_add(part, exact_multiply(form->weights[k], exact_of(sign)),
                              linear_atom(form->atoms[k]));
    return part;
}

/* i + 1 < m becomes i < m - 1, and i - 1 < 0 becomes i < 1. */
static term *tidy_comparison(facts *known, term *t)
{
    linear difference = linear_gap(known, t->items[1], t->items[2], 0);
    if (!has_only_indices(&difference))
        return NULL;
    linear left = side(&difference, -1);
    linear right = side(&difference, 1);
    if (left.count)
        right.constant = difference.constant;
    else
        left.constant = exact_negate(difference.constant);
    term *a = linear_term(&left);
    term *b = linear_term(&right);
    if (!a || !b || range_of(known, a).may_wrap || range_of(known, b).may_wrap)
        return NULL;
    return term_inherit(FORM(t->head, a, b), t);
}

/* What an operation divides by, or takes the remainder of; 0 if it is none of those. */
static int64_t divisor_of(const term *t)
{
    enum { LARGEST_DIVISOR = 1 << 16, LONGEST_SHIFT = 16 };
    int64_t k = t->count == 3 && t->items[2]->kind == TERM_INTEGER ? t->items[2]->integer : 0;
    if (k < 1 || k > LARGEST_DIVISOR)
        return 0;
    switch (t->head) {
    case W_DIV:
    case W_MOD: return k;
    case W_SHR: return k <= LONGEST_SHIFT ? (int64_t)1 << k : 0;
    case W_BIT_AND: return k & (k + 1) ? 0 : k + 1;
    default: return 0;
    }
}

/* (2 x + i + 3) div 2 is x + (i + 1) div 2 + 1, and its remainder that of i + 1. */
static term *tidy_division(facts *known, term *t, int64_t divisor)
{
    linear rest = linear_of(known, t->items[1]);
    linear whole = {.constant = exact_floor_divide(rest.constant, exact_of(divisor))};
    for (int k = 0; k < rest.count; k++)
        if (!rest.weights[k].big && rest.weights[k].small % divisor == 0)
            whole = linear_add(whole, exact_of(rest.weights[k].small / divisor),
                               linear_atom(rest.atoms[k]));
    if (!whole.count || !has_only_indices(&rest))
        return NULL;
    rest = linear_add(rest, exact_of(-divisor), whole);
    term *dividend = linear_term(&rest);
    term *quotient = linear_term(&whole);
    if (!dividend || !quotient || range_of(known, dividend).may_wrap)
        return NULL;
    term *smaller = term_with(t, 1, dividend);
    return t->head == W_MOD || t->head == W_BIT_AND ? smaller : FORM(W_ADD, quotient, smaller);
}

term *indices_divide(facts *known, term *t)
{
    return divisor_of(t) ? tidy_division(known, t, divisor_of(t)) : NULL;
}

term *indices_tidy(facts *known, term *t)
{
    bool is_sum = t->head >= W_ADD && t->head <= W_NEG;
    bool is_comparison = t->head >= W_EQ && t->head <= W_LE;
    if ((!is_sum && !is_comparison) || type_number(t->items[1]) != W_I64)
        return NULL;
    if (is_comparison)
        return tidy_comparison(known, t);
    linear form = linear_of(known, t);
    term *tidy = has_only_indices(&form) ? linear_term(&form) : NULL;
    return tidy ? term_inherit(tidy, t) : NULL;
}
