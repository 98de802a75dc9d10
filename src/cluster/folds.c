#include "cluster/folds.h"

#include "grid/regrouping.h"
#include "infer/backchain.h"
#include "infer/types.h"
#include "infer/waist.h"

term *folds_unconverted(term *t)
{
    while (t->head == W_CONVERT && element_is_float(type_number(t)) &&
           element_is_float(type_number(term_last(t))))
        t = term_last(t);
    return t;
}

bool folds_is_identity(const term *zero, const term *identity)
{
    return zero->kind == identity->kind && term_is_number(zero) &&
           (zero->kind == TERM_FLOAT ? zero->real == identity->real
                                     : zero->integer == identity->integer);
}

static bool is_idempotent(word combiner)
{
    return combiner == W_MIN || combiner == W_MAX || combiner == W_BIT_AND || combiner == W_BIT_OR;
}

bool folds_may_repeat_zero(const fold *f)
{
    const term *zero = f->total->items[REDUCE_ZERO];
    return folds_is_identity(zero, f->identity) ||
           (is_idempotent(f->combiner) && term_is_number(zero));
}

/* Whether `inner` adds nothing but its terms to the total that it is in. */
static bool continues(const fold *f, const term *inner)
{
    word combiner = waist_combiner(f->total->items[REDUCE_COMBINE]);
    if (inner->head != W_REDUCE || !combiner ||
        waist_combiner(inner->items[REDUCE_COMBINE]) != combiner)
        return false;
    const term *zero = inner->items[REDUCE_ZERO];
    if (combiner == W_ADD && zero->kind == TERM_FLOAT)
        return zero->real == 0;
    return (f->identity && folds_is_identity(zero, f->identity)) ||
           (is_idempotent(combiner) && zero == f->total->items[REDUCE_ZERO] &&
            term_is_number(zero));
}

fold folds_of(const sharer *s, const term *stage, term *total)
{
    regrouping r = regrouping_of(s->known->engine, total->items[REDUCE_COMBINE]);
    fold f = {.total = total,
              .identity = r.identity,
              .combiner = r.commutes ? waist_combiner(total->items[REDUCE_COMBINE]) : W_NONE};
    term_vector binders = {0}, tests = {0};
    do {
        terms_add_all(&binders, total->items[LOOP_OVER], 1);
        terms_add(&tests, total->items[REDUCE_TEST]);
        total = folds_unconverted(total->items[REDUCE_VALUE]);
    } while (continues(&f, total));
    f.over = terms_form(W_OVER, &binders);
    f.tests = terms_list(&tests);
    f.value = total;
    if (!waist_reads_array(LIST(f.over, f.total->items[REDUCE_COMBINE])))
        f.walk = walks_find(s, facts_enter(facts_enter(s->known, stage), f.over),
                            waist_binders(f.over, BINDER_INDEX), waist_binders(stage, BINDER_INDEX),
                            LIST(f.tests, f.value));
    return f;
}

double folds_results_per_term(const sharer *s, const fold *f, const term *over)
{
    double results = 1;
    FOR_OPERANDS (binder, over)
        if (!walks_go_across(s, &f->walk, binder->items[BINDER_INDEX]))
            results *= (double)range_of(s->known, binder->items[BINDER_END]).high;
    return results;
}

bool folds_may_be_joined(const sharer *s, const fold *f, const term *over)
{
    return folds_results_per_term(s, f, over) <=
           (double)backchain_number(s->known->engine, "most-joined-totals");
}

static term *confined(term *t, const term *index, row_range rows)
{
    int at = t->head == W_REDUCE
                 ? term_find(waist_binders(t->items[LOOP_OVER], BINDER_INDEX), index) + 1
                 : 0;
    if (!at)
        return term_with(t, t->count - 1, confined(term_last(t), index, rows));
    term *over = t->items[LOOP_OVER];
    return term_with(t, LOOP_OVER, term_with(over, at, sharer_confined(over->items[at], rows)));
}

term *folds_confined(const fold *f, row_range rows)
{
    return confined(f->total, f->walk.index, rows);
}

/* Taking tuples apart */

/* Whether a primitive combines each field with its like. */
static bool is_merged(const term *t)
{
    if (t->head != W_REDUCE || t->items[REDUCE_ZERO]->head != W_TUPLE ||
        t->items[REDUCE_VALUE]->head != W_TUPLE)
        return false;
    const term *parameters = t->items[REDUCE_COMBINE]->items[1];
    const term *steps = t->items[REDUCE_COMBINE]->items[2];
    for (int k = 0; k + 1 < steps->count; k++)
        if (term_rest(steps->items[k + 1], 1) !=
            LIST(FORM(W_FIELD, term_integer(k), parameters->items[1]),
                 FORM(W_FIELD, term_integer(k), parameters->items[2])))
            return false;
    return steps->head == W_TUPLE;
}

static term *apart(void *done, term *t);

static term *field_of(term_table *done, term *total, int k)
{
    term *zero = total->items[REDUCE_ZERO]->items[k + 1];
    term *x = term_variable("x", VARIABLE_PARAMETER, type_of(zero));
    term *y = term_variable("y", VARIABLE_PARAMETER, type_of(zero));
    word combiner = total->items[REDUCE_COMBINE]->items[2]->items[k + 1]->head;
    return term_derive(FORM(W_REDUCE, total->items[LOOP_OVER], total->items[REDUCE_TEST],
                            FORM(W_FN, FORM(W_BIND, x, y), FORM(combiner, x, y)), apart(done, zero),
                            apart(done, total->items[REDUCE_VALUE]->items[k + 1])),
                       total);
}

static term *apart(void *done, term *t)
{
    term *result = t->count ? table_get(done, t) : t;
    if (result)
        return result;
    if (is_merged(t)) {
        term_vector fields = {0};
        for (int k = 0; k + 1 < t->items[REDUCE_ZERO]->count; k++)
            terms_add(&fields, field_of(done, t, k));
        return table_put(done, t, terms_form(W_TUPLE, &fields));
    }
    result = waist_is_loop(t) ? t : term_map(t, apart, done);
    if (result->head == W_FIELD && result->items[2]->head == W_TUPLE)
        result = result->items[2]->items[result->items[1]->integer + 1];
    return table_put(done, t, result);
}

term *folds_apart(term *value)
{
    return apart(&(term_table){0}, value);
}
