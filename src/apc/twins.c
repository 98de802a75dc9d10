#include "apc/twins.h"

#include "infer/range.h"
#include "infer/types.h"
#include "infer/waist.h"

typedef struct {
    facts *known;
    const term *index;
    term_table done;
} joiner;

static term *field(int k, term *tuple)
{
    return FORM(W_FIELD, term_integer(k), tuple);
}

/* Whether the function gives one of its two operands, or does so for each field. */
static bool only_picks(const term *function)
{
    const term *body = term_last(function);
    if (body->head != W_TUPLE)
        return waist_combiner(function) == W_MIN || waist_combiner(function) == W_MAX;
    for (int k = 0; k + 1 < body->count; k++)
        if (!waist_picks_field(body->items[k + 1], k, function))
            return false;
    return true;
}

/* The first outermost total of floats in `t` that has the same trips for every `candidate`. */
static term *total_in(const joiner *j, term *t, const term *candidate, term_table *seen)
{
    if (!t->count || !waist_mentions(t, candidate) || !waist_mentions(t, j->index) ||
        !table_visit(seen, t))
        return NULL;
    if (t->head == W_REDUCE) {
        term *frame = LIST(t->items[LOOP_OVER], t->items[REDUCE_TEST], t->items[REDUCE_COMBINE]);
        return element_is_float(type_of(t)->word) && !waist_mentions(frame, candidate) ? t : NULL;
    }
    term *total = NULL;
    for (int i = 0; i < t->count && !total; i++)
        total = total_in(j, t->items[i], candidate, seen);
    return total;
}

/* The pair of `t` for the two values of `candidate`. */
static term *both(term *t, term *candidate, const term *values)
{
    return FORM(W_TUPLE, waist_substitute(t, LIST(candidate), LIST(values->items[0])),
                waist_substitute(t, LIST(candidate), LIST(values->items[1])));
}

static term *twin_total(term *total, term *candidate, const term *values)
{
    term *type = FORM(W_TUPLE_OF, type_of(total), type_of(total));
    term *x = term_variable("x", VARIABLE_PARAMETER, type);
    term *y = term_variable("y", VARIABLE_PARAMETER, type);
    const term *function = total->items[REDUCE_COMBINE];
    term *step = FORM(W_TUPLE, waist_apply(function, field(0, x), field(0, y)),
                      waist_apply(function, field(1, x), field(1, y)));
    return term_inherit(FORM(W_REDUCE, total->items[LOOP_OVER], total->items[REDUCE_TEST],
                             FORM(W_FN, FORM(W_BIND, x, y), step),
                             both(total->items[REDUCE_ZERO], candidate, values),
                             both(total->items[REDUCE_VALUE], candidate, values)),
                        total);
}

static term *by_twins(term *search, term *total)
{
    term *const *binder = search->items[LOOP_OVER]->items[1]->items;
    term *candidate = binder[BINDER_INDEX], *one = term_integer(1), *two = term_integer(2);
    term *pair = term_variable("pair", VARIABLE_INDEX, term_word(W_I64));
    pair->notes->bounds = LIST(term_integer(0), term_integer(LARGEST_EXTENT));
    term *first = FORM(W_ADD, binder[BINDER_FIRST], FORM(W_MUL, two, pair));
    term *values =
        LIST(first, FORM(W_MIN, FORM(W_ADD, first, one), FORM(W_SUB, binder[BINDER_END], one)));
    term *totals = twin_total(total, candidate, values);
    term *hole = term_variable("total", VARIABLE_PARAMETER, type_of(total));
    term *around = waist_replace(search->items[REDUCE_VALUE], LIST(total), LIST(hole));
    term *sides[2];
    for (int k = 0; k < 2; k++)
        sides[k] = waist_substitute(around, LIST(candidate, hole),
                                    LIST(values->items[k], field(k, totals)));
    term *length = FORM(W_SUB, binder[BINDER_END], binder[BINDER_FIRST]);
    term *over =
        FORM(W_OVER, LIST(pair, term_integer(0), FORM(W_DIV, FORM(W_ADD, length, one), two)));
    return term_with(term_with(search, LOOP_OVER, over), REDUCE_VALUE,
                     waist_apply(search->items[REDUCE_COMBINE], sides[0], sides[1]));
}

static bool is_search(const joiner *j, const term *t)
{
    if (t->head != W_REDUCE || t->items[LOOP_OVER]->count != 2)
        return false;
    term *const *binder = t->items[LOOP_OVER]->items[1]->items;
    return term_is_integer(t->items[REDUCE_TEST], 1) && only_picks(t->items[REDUCE_COMBINE]) &&
           !waist_mentions(t->items[REDUCE_COMBINE], binder[BINDER_INDEX]) &&
           range_fits(range_of(j->known, binder[BINDER_FIRST]), W_I32) &&
           range_fits(range_of(j->known, binder[BINDER_END]), W_I32);
}

static term *join(void *context, term *t)
{
    joiner *j = context;
    term *result = t->count && waist_mentions(t, j->index) ? table_get(&j->done, t) : t;
    if (result)
        return result;
    term *total = is_search(j, t) ? total_in(j, t->items[REDUCE_VALUE],
                                             t->items[LOOP_OVER]->items[1]->items[BINDER_INDEX],
                                             &(term_table){0})
                                  : NULL;
    return table_put(&j->done, t, total ? by_twins(t, total) : term_map(t, join, j));
}

term *twins_join(facts *known, term *t, const term *index)
{
    return join(&(joiner){.known = known, .index = index}, t);
}
