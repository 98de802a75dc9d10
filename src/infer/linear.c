#include "infer/linear.h"

#include "infer/facts.h"
#include "infer/range.h"

/* A longer sum is data, not an index, and stays whole. */
enum { MOST_ATOMS = 8 };

linear linear_atom(term *atom)
{
    linear form = {.count = 1, .atoms = NEW(term *), .weights = NEW(exact)};
    form.atoms[0] = atom;
    form.weights[0] = exact_of(1);
    return form;
}

exact linear_weight(const linear *form, const term *atom)
{
    for (int k = 0; k < form->count; k++)
        if (form->atoms[k] == atom)
            return form->weights[k];
    return exact_of(0);
}

static void append(linear *form, term *atom, exact weight)
{
    if (exact_sign(weight) == 0)
        return;
    form->atoms[form->count] = atom;
    form->weights[form->count++] = weight;
}

linear linear_add(linear a, exact scale, linear b)
{
    linear sum = {.atoms = NEW_ARRAY(term *, a.count + b.count),
                  .weights = NEW_ARRAY(exact, a.count + b.count),
                  .constant = exact_add(a.constant, exact_multiply(scale, b.constant))};
    for (int k = 0; k < a.count; k++)
        append(&sum, a.atoms[k],
               exact_add(a.weights[k], exact_multiply(scale, linear_weight(&b, a.atoms[k]))));
    for (int k = 0; k < b.count; k++)
        if (exact_sign(linear_weight(&a, b.atoms[k])) == 0)
            append(&sum, b.atoms[k], exact_multiply(scale, b.weights[k]));
    return sum;
}

static linear take_apart(facts *known, term *t)
{
    linear zero = {0};
    linear x = linear_of(known, t->items[1]);
    linear y = linear_of(known, term_last(t));
    switch (t->head) {
    case W_ADD: return linear_add(x, exact_of(1), y);
    case W_SUB: return linear_add(x, exact_of(-1), y);
    case W_NEG: return linear_add(zero, exact_of(-1), x);
    default:
        if (x.count && y.count)
            return linear_atom(t);
        return x.count ? linear_add(zero, y.constant, x) : linear_add(zero, x.constant, y);
    }
}

linear linear_of(facts *known, term *t)
{
    if (t->kind == TERM_INTEGER)
        return (linear){.constant = exact_of(t->integer)};
    linear *form = table_get(&known->forms, t);
    if (form)
        return *form;
    form = NEW(linear);
    bool is_open = t->head >= W_ADD && t->head <= W_NEG && !range_of(known, t).may_wrap;
    if (is_open)
        *form = take_apart(known, t);
    if (!is_open || form->count > MOST_ATOMS)
        *form = linear_atom(t);
    table_put(&known->forms, t, form);
    return *form;
}

linear linear_gap(facts *known, term *a, term *b, int gap)
{
    linear form = linear_add(linear_of(known, b), exact_of(-1), linear_of(known, a));
    form.constant = exact_subtract(form.constant, exact_of(gap));
    return form;
}

exact linear_least(facts *known, const linear *form)
{
    exact least = form->constant;
    for (int k = 0; k < form->count; k++) {
        range r = range_of(known, form->atoms[k]);
        exact end = exact_of(exact_sign(form->weights[k]) > 0 ? r.low : r.high);
        least = exact_add(least, exact_multiply(form->weights[k], end));
    }
    return least;
}

static term *scaled(int64_t weight, term *atom)
{
    return weight == 1 ? atom : FORM(W_MUL, term_integer(weight), atom);
}

static bool is_too_large(exact number)
{
    return number.big || number.small == INT64_MIN;
}

term *linear_term(const linear *form)
{
    term *sum = NULL;
    int64_t constant = form->constant.small;
    if (is_too_large(form->constant))
        return NULL;
    for (int k = 0; k < form->count; k++) {
        if (is_too_large(form->weights[k]))
            return NULL;
        if (form->weights[k].small > 0) {
            term *part = scaled(form->weights[k].small, form->atoms[k]);
            sum = sum ? FORM(W_ADD, sum, part) : part;
        }
    }
    if (!sum && (constant > 0 || !form->count)) {
        sum = term_integer(constant);
        constant = 0;
    }
    for (int k = 0; k < form->count; k++) {
        if (form->weights[k].small < 0) {
            term *part = scaled(-form->weights[k].small, form->atoms[k]);
            sum = sum ? FORM(W_SUB, sum, part) : FORM(W_NEG, part);
        }
    }
    if (constant == 0)
        return sum;
    return constant > 0 ? FORM(W_ADD, sum, term_integer(constant))
                        : FORM(W_SUB, sum, term_integer(-constant));
}
