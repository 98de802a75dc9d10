#include "infer/facts.h"

#include "infer/ceilings.h"
#include "infer/prove.h"
#include "infer/range.h"
#include "infer/scalar.h"
#include "infer/types.h"
#include "infer/waist.h"

#include <math.h>

facts *facts_new(engine *e)
{
    facts *known = NEW(facts);
    known->engine = e;
    return known;
}

facts *facts_of_kernel(engine *e, const term *kernel)
{
    facts *known = facts_new(e);
    FOR_OPERANDS (parameter, kernel->items[KERNEL_PARAMETERS])
        known->is_preparing |=
            parameter->head == W_SERVES && !term_is_symbol(term_last(parameter), "checks");
    FOR_OPERANDS (fact, kernel->items[KERNEL_FACTS])
        known = facts_assume(known, fact->items[1]);
    /* A negative extent is refused on entry too. */
    FOR_OPERANDS (parameter, kernel->items[KERNEL_PARAMETERS])
        FOR_ITEMS (extent, type_shape(parameter->items[1]))
            if (range_of(known, extent).low < 0)
                known = facts_assume(known, FORM(W_LE, term_integer(0), extent));
    FOR_OPERANDS (parameter, kernel->items[KERNEL_PARAMETERS])
        known = ceilings_assume(known, parameter->items[1]);
    return known;
}

static facts *extended(facts *outer)
{
    facts *known = facts_new(outer->engine);
    known->outer = outer;
    known->outside_loops = outer->outside_loops;
    known->trusts_promises = outer->trusts_promises;
    known->is_preparing = outer->is_preparing;
    for (int i = 0; i < outer->constraints.count; i++)
        PUSH(known->constraints, outer->constraints.items[i]);
    terms_add_all(&known->conditions, terms_list(&outer->conditions), 0);
    terms_add_all(&known->implications, terms_list(&outer->implications), 0);
    return known;
}

facts *facts_trusting_promises(facts *known)
{
    facts *trusting = extended(known);
    trusting->trusts_promises = true;
    return trusting;
}

const range *facts_bounds(const facts *known, const term *atom)
{
    const range *bounds = NULL;
    for (; known && !bounds; known = known->outer)
        bounds = table_get(&known->bounds, atom);
    return bounds;
}

static range *bounds_of(facts *known, term *atom)
{
    range *bounds = table_get(&known->bounds, atom);
    if (!bounds) {
        /* An atom may be a loop whose own range is being worked out, under these very facts. */
        const range *earlier = facts_bounds(known->outer, atom);
        bounds = table_put(&known->bounds, atom, NEW(range));
        *bounds = earlier ? *earlier : range_of(known->outer, atom);
    }
    return bounds;
}

/* From a x + rest >= 0, x is at least or at most -(the greatest rest) / a. */
static void tighten(facts *known, const linear *form)
{
    for (int k = 0; k < form->count; k++) {
        exact rest = form->constant;
        for (int other = 0; other < form->count; other++) {
            exact weight = form->weights[other];
            const range *r = bounds_of(known, form->atoms[other]);
            if (other != k)
                rest = exact_add(
                    rest,
                    exact_multiply(weight, exact_of(exact_sign(weight) > 0 ? r->high : r->low)));
        }
        range *bounds = bounds_of(known, form->atoms[k]);
        exact weight = form->weights[k];
        range limit = range_of_type(W_I64);
        if (exact_sign(weight) > 0)
            limit.low = exact_saturate(exact_negate(exact_floor_divide(rest, weight)));
        else
            limit.high = exact_saturate(exact_floor_divide(rest, exact_negate(weight)));
        *bounds = range_meet(*bounds, limit);
    }
}

static void add_at_most(facts *known, term *a, term *b, int gap)
{
    if (a->head == W_MAX || b->head == W_MIN) {
        FOR_OPERANDS (part, a->head == W_MAX ? a : b)
            add_at_most(known, a->head == W_MAX ? part : a, a->head == W_MAX ? b : part, gap);
        return;
    }
    linear form = linear_gap(known->outer, a, b, gap);
    PUSH(known->constraints, form);
}

/* A float that compares with a constant is a number, on that side of it. */
static void add_real_order(facts *known, term *a, term *b)
{
    term *atom = term_is_number(a) ? b : a;
    if (atom->kind != TERM_VARIABLE || !term_is_number(atom == a ? b : a))
        return;
    range limit = {.real_low = atom == b ? scalar_of(a).real : -INFINITY,
                   .real_high = atom == a ? scalar_of(b).real : INFINITY};
    range *bounds = bounds_of(known, atom);
    *bounds = range_meet(*bounds, limit);
}

static void add_condition(facts *known, term *condition)
{
    terms_add(&known->conditions, condition);
    if ((condition->head == W_LT || condition->head == W_LE) &&
        type_number(condition->items[1]) != W_I64)
        add_real_order(known, condition->items[1], condition->items[2]);
    bool of_integers = condition->count == 3 && type_number(condition->items[2]) == W_I64;
    term *a = of_integers ? condition->items[1] : NULL;
    term *b = of_integers ? condition->items[2] : NULL;
    switch (of_integers ? condition->head : W_NONE) {
    case W_AND:
        add_condition(known, a);
        add_condition(known, b);
        break;
    case W_TAGGED: add_condition(known, b); break;
    case W_LT: add_at_most(known, a, b, 1); break;
    case W_LE: add_at_most(known, a, b, 0); break;
    case W_EQ:
        add_at_most(known, a, b, 0);
        add_at_most(known, b, a, 0);
        break;
    case W_NE:
        if (prove(known->outer, FORM(W_LE, a, b)))
            add_at_most(known, a, b, 1);
        else if (prove(known->outer, FORM(W_LE, b, a)))
            add_at_most(known, b, a, 1);
        break;
    default: break;
    }
}

/* Newest first, so that a new bound also narrows the older ones that lean on it. */
static void tighten_all(facts *known)
{
    for (int i = known->constraints.count - 1; i >= 0; i--)
        tighten(known, &known->constraints.items[i]);
}

/* What is known to be below an element is below that element's ceilings too. */
static void add_ceilings(facts *known)
{
    for (int i = known->constraints.count - 1; i >= known->outer->constraints.count; i--) {
        linear form = known->constraints.items[i];
        for (int k = 0; k < form.count; k++)
            FOR_ITEMS (ceiling, ceilings_known(form.atoms[k]))
                add_at_most(known, form.atoms[k], ceiling, 1);
    }
}

static bool is_positive(facts *known, term *extent)
{
    linear form = linear_of(known->outer, extent);
    exact least = form.constant;
    for (int k = 0; k < form.count; k++) {
        const range *r = bounds_of(known, form.atoms[k]);
        exact end = exact_of(exact_sign(form.weights[k]) > 0 ? r->low : r->high);
        least = exact_add(least, exact_multiply(form.weights[k], end));
    }
    return exact_sign(least) > 0;
}

/* Returns whether any of the implications has applied. */
static bool draw_conclusions(facts *known)
{
    const term *waiting = terms_list(&known->implications);
    known->implications = (term_vector){0};
    FOR_ITEMS (implication, waiting) {
        bool applies = true;
        FOR_ITEMS (extent, implication->items[0])
            applies &= is_positive(known, extent);
        if (!applies)
            terms_add(&known->implications, implication);
        else if (!is_positive(known, implication->items[1]))
            add_at_most(known, term_integer(0), implication->items[1], 1);
    }
    return known->implications.count < waiting->count;
}

facts *facts_imply(facts *known, term *extents, term *size)
{
    if (term_find(extents, size) >= 0 || terms_have(&known->implications, LIST(extents, size)))
        return known;
    known = extended(known);
    terms_add(&known->implications, LIST(extents, size));
    while (draw_conclusions(known))
        tighten_all(known);
    return known;
}

facts *facts_assume(facts *known, term *condition)
{
    if (term_is_integer(condition, 1))
        return known;
    facts *inner = table_get(&known->assumed, condition);
    if (inner)
        return inner;
    inner = extended(known);
    add_condition(inner, condition);
    int own = inner->constraints.count;
    add_ceilings(inner);
    if (inner->constraints.count > own)
        tighten_all(inner);
    do
        tighten_all(inner);
    while (inner->implications.count && draw_conclusions(inner));
    return table_put(&known->assumed, condition, inner);
}

facts *facts_enter(facts *known, const term *over)
{
    facts *outside = known->outside_loops ? known->outside_loops : known;
    FOR_OPERANDS (binder, over) {
        term *index = binder->items[BINDER_INDEX];
        known = facts_assume(known, FORM(W_AND, FORM(W_LE, binder->items[BINDER_FIRST], index),
                                         FORM(W_LT, index, binder->items[BINDER_END])));
        known->outside_loops = outside;
    }
    return known;
}

facts *facts_for_array(facts *known, term *array)
{
    return known->outside_loops && waist_is_loop(array) && waist_is_closed(array)
               ? known->outside_loops
               : known;
}
