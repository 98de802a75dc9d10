#include "infer/ceilings.h"

#include "infer/prove.h"
#include "infer/types.h"
#include "infer/waist.h"

/* Each one slows every proof about an element. */
enum { MOST_CEILINGS = 3 };

/* A deeper term may share its parts many times. */
enum { DEEPEST = 12 };

term *ceilings_known(const term *t)
{
    while (t->head == W_GET || t->head == W_LOAD || t->head == W_ROW)
        t = t->items[1];
    return t->kind == TERM_VARIABLE && t->notes->ceilings ? t->notes->ceilings : term_list(NULL, 0);
}

term *ceilings_around(term *t)
{
    term_vector all = {0};
    FOR_ITEMS (variable, waist_free_variables(t))
        FOR_ITEMS (ceiling, ceilings_known(variable))
            terms_add_new(&all, ceiling);
    return terms_list(&all);
}

static bool is_below(facts *known, term *t, term *ceiling, int depth);

/* Of a loop that starts from `start`, if that is not NULL, and combines its last item. */
static bool stays_below(facts *known, term *loop, const term *function, term *start, term *ceiling,
                        int depth)
{
    word combiner = waist_combiner(function);
    if (combiner == W_MIN && start && is_below(known, start, ceiling, depth))
        return true;
    bool picks = combiner == W_MIN || combiner == W_MAX ||
                 term_find(function->items[1], function->items[2]) >= 0;
    return picks && (!start || is_below(known, start, ceiling, depth)) &&
           is_below(facts_enter(known, loop->items[LOOP_OVER]), term_last(loop), ceiling, depth);
}

static bool is_below(facts *known, term *t, term *ceiling, int depth)
{
    term *const *items = t->items;
    if (depth++ > DEEPEST)
        return false;
    switch (t->head) {
    case W_COLLECT:
    case W_SKELETAL:
        return is_below(facts_enter(known, items[LOOP_OVER]), items[COLLECT_VALUE], ceiling, depth);
    case W_FILTER:
        return is_below(facts_assume(facts_enter(known, items[LOOP_OVER]), items[FILTER_TEST]),
                        items[FILTER_VALUE], ceiling, depth);
    case W_REDUCE:
        return stays_below(known, t, items[REDUCE_COMBINE], items[REDUCE_ZERO], ceiling, depth);
    case W_SCAN: return stays_below(known, t, items[SCAN_COMBINE], NULL, ceiling, depth);
    case W_SCATTER:
        return stays_below(known, t, items[SCATTER_COMBINE], items[SCATTER_START], ceiling, depth);
    case W_ORDER: return prove(known, FORM(W_LE, type_shape(t)->items[0], ceiling));
    case W_LIST: /* the range of a %skeletal */
    case W_TAGGED: return is_below(known, term_last(t), ceiling, depth);
    case W_CONVERT:
        return type_number(items[2]) == W_I64 &&
               range_of(known, items[2]).low >= element_least(items[1]->word) &&
               is_below(known, items[2], ceiling, depth);
    case W_IF:
        return is_below(facts_assume(known, items[1]), items[2], ceiling, depth) &&
               is_below(facts_assume(known, prove_opposite(items[1])), items[3], ceiling, depth);
    case W_MIN:
        return is_below(known, items[1], ceiling, depth) ||
               is_below(known, items[2], ceiling, depth);
    case W_MAX:
        return is_below(known, items[1], ceiling, depth) &&
               is_below(known, items[2], ceiling, depth);
    default: break;
    }
    if (!type_rank(t))
        return prove(known, FORM(W_LT, t, ceiling));
    if (t->kind != TERM_VARIABLE)
        return false;
    term *over = waist_over(type_shape(t));
    term *element = waist_get(t, waist_binders(over, BINDER_INDEX));
    return prove(facts_enter(known, over), FORM(W_LT, element, ceiling));
}

static bool is_outdone(facts *known, const term_vector *others, term *ceiling)
{
    FOR_ITEMS (other, terms_list(others))
        if (prove(known, FORM(W_LE, other, ceiling)))
            return true;
    return false;
}

term *ceilings_proved(facts *known, term *t, const term *candidates)
{
    term_vector least = {0};
    FOR_ITEMS (candidate, candidates) {
        if (is_outdone(known, &least, candidate) || !is_below(known, t, candidate, 0))
            continue;
        const term *earlier = terms_list(&least);
        least = (term_vector){0};
        FOR_ITEMS (other, earlier)
            if (!prove(known, FORM(W_LE, candidate, other)))
                terms_add(&least, other);
        terms_add(&least, candidate);
    }
    return term_list(least.items, least.count < MOST_CEILINGS ? least.count : MOST_CEILINGS);
}

facts *ceilings_assume(facts *known, term *array)
{
    FOR_ITEMS (ceiling, ceilings_known(array))
        if (range_of(known, array).low >= 0)
            known = facts_imply(known, type_shape(array), ceiling);
    return known;
}
