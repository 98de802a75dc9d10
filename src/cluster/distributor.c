#include "cluster/distributor.h"

#include "apc/arms.h"
#include "apc/remarks.h"
#include "cluster/blocks.h"
#include "cluster/statements.h"
#include "infer/types.h"
#include "infer/waist.h"

enum { GATHER_ARRAY = COLLECTIVE_OPERANDS, GATHER_LOW, GATHER_HIGH };

distributor distributor_enter(distributor *outer, const term *loop)
{
    term *changed = statements_changed(loop);
    distributor_forget(outer, changed);
    return (distributor){.known = outer->known, .outer = outer, .changed = changed};
}

void distributor_add(distributor *d, term *statement)
{
    terms_add(&d->statements, d->guard ? FORM(W_WHEN, d->guard, statement) : statement);
}

static term_vector without_stale(const term_vector *copies, const term *variables)
{
    term_vector kept = {0};
    FOR_ITEMS (copy, terms_list(copies))
        if (!waist_mentions_any(copy, variables))
            terms_add(&kept, copy);
    return kept;
}

void distributor_forget(distributor *d, const term *variables)
{
    d->gathers = without_stale(&d->gathers, variables);
    d->recuts = without_stale(&d->recuts, variables);
}

distributor *distributor_earliest(distributor *d, term *t, const term *shaped)
{
    FOR_ITEMS (array, shaped)
        t = LIST(t, type_shape(array));
    while (d->outer && !waist_mentions_any(t, d->changed))
        d = d->outer;
    return d;
}

bool distributor_is_steady(const distributor *d, const distributor *outer, term *t)
{
    for (; d != outer; d = d->outer)
        if (waist_mentions_any(t, d->changed))
            return false;
    return true;
}

static bool is_all(term *array, const term *low, const term *high)
{
    return term_is_integer(low, 0) && high == blocks_extent(array);
}

static term *earlier_copy(const distributor *d, term *array, const term *low, const term *high)
{
    FOR_ITEMS (gather, terms_list(&d->gathers)) {
        term *const *item = gather->items;
        if (item[GATHER_ARRAY] == array && (is_all(array, item[GATHER_LOW], item[GATHER_HIGH]) ||
                                            (item[GATHER_LOW] == low && item[GATHER_HIGH] == high)))
            return item[COLLECTIVE_TARGET];
    }
    return NULL;
}

static term *new_copy(distributor *d, term *array, term *low, term *high)
{
    bool is_whole = is_all(array, low, high);
    term *copy = blocks_twin(array, text_format("%s-%s", array->text, is_whole ? "whole" : "part"));
    if (!is_whole)
        copy->notes->held = LIST(array->notes->held->items[HELD_AXIS], low, high);
    term *gather = FORM(W_COLLECTIVE, copy, term_symbol("gather"), array, low, high);
    terms_add(&d->statements, gather);
    terms_add(&d->gathers, gather);
    return copy;
}

term *distributor_copy(distributor *d, term *array, term *low, term *high)
{
    distributor *place = distributor_earliest(d, LIST(array, low, high), term_list(NULL, 0));
    term *copy = earlier_copy(place, array, low, high);
    copy = copy ? copy : new_copy(place, array, low, high);
    if (d->reader)
        REMARK(d->known->engine, COPIED_FOR, copy, array, d->reader);
    return copy;
}

/* One that is made under a guard stays where it is, and serves only statements under the same. */
term *distributor_recut(distributor *d, term *array, int axis)
{
    distributor *place = d->guard ? d : distributor_earliest(d, array, term_list(NULL, 0));
    FOR_ITEMS (earlier, terms_list(&place->recuts)) {
        term *const *item = arms_unguarded(earlier)->items;
        if (item[COLLECTIVE_OPERANDS] == array &&
            blocks_held_axis(item[COLLECTIVE_TARGET]) == axis &&
            (earlier->head != W_WHEN || earlier->items[1] == d->guard))
            return item[COLLECTIVE_TARGET];
    }
    term *copy = blocks_twin(array, text_format("%s-recut", array->text));
    copy->notes->held = LIST(term_integer(axis));
    term *recut = FORM(W_COLLECTIVE, copy, term_symbol("recut"), array);
    recut = d->guard ? FORM(W_WHEN, d->guard, recut) : recut;
    terms_add(&place->statements, recut);
    terms_add(&place->recuts, recut);
    if (d->reader)
        REMARK(d->known->engine, COPIED_FOR, copy, array, d->reader);
    return copy;
}

term *distributor_on_copies(distributor *d, term *t)
{
    term *arrays = blocks_split_in(t);
    term_vector copies = {0};
    FOR_ITEMS (array, arrays)
        terms_add(&copies, distributor_copy(d, array, term_integer(0), blocks_extent(array)));
    return arrays->count ? waist_replace(t, arrays, terms_list(&copies)) : t;
}
