#include "infer/alike.h"

#include "infer/waist.h"

term *alike_bound_variables(const term *t)
{
    term_vector variables = {0};
    FOR_ITEMS (item, t) {
        if (item->head == W_BIND)
            terms_add_all(&variables, item, 1);
        else if (item->head == W_OVER)
            terms_add_all(&variables, waist_binders(item, BINDER_INDEX), 0);
        else if (t->head == W_DO && item->head == W_DEFINE)
            terms_add_all(&variables, waist_fields(item->items[DEFINE_TARGET]), 0);
    }
    return terms_list(&variables);
}

/* A bound variable is known by the height of what binds it, which is greater than that of any
   binder inside. So a part has one key wherever it stands, and shared parts are walked once. */
static term *key_of(void *keys, term *t)
{
    term *key = t->count ? table_get(keys, t) : t;
    if (key)
        return key;
    term_vector items = {0};
    FOR_ITEMS (item, t)
        terms_add(&items, key_of(keys, item));
    key = terms_list(&items);
    term *bound = alike_bound_variables(t);
    term_vector marks = {0};
    FOR_ITEMS (variable, bound)
        terms_add(&marks, LIST(term_integer(t->depth), term_integer(marks.count),
                               variable->type ? key_of(keys, variable->type) : term_word(W_VOID)));
    return table_put(keys, t, bound->count ? waist_replace(key, bound, terms_list(&marks)) : key);
}

term *alike_key(term_table *keys, term *t)
{
    return key_of(keys, t->plain);
}
