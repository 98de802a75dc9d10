#include "apc/siblings.h"

#include "infer/waist.h"

static bool fills_outputs(term *statement)
{
    return statement && statement->head == W_DEFINE &&
           statement->items[DEFINE_VALUE]->head == W_COLLECT &&
           waist_fields(statement->items[DEFINE_TARGET])->items[0]->notes->pinned;
}

/* Adds the loops that `t` reads, however indirectly, short of what is stored in any case. */
static void add_producers(const term_table *loops, term *t, term_vector *producers)
{
    FOR_ITEMS (variable, waist_free_variables(t)) {
        term *loop = table_get(loops, variable);
        if (loop && terms_add_new(producers, variable))
            add_producers(loops, loop, producers);
    }
}

static bool share_work(const term_table *loops, term *a, term *b)
{
    term_vector of_a = {0};
    term_vector of_b = {0};
    add_producers(loops, a, &of_a);
    add_producers(loops, b, &of_b);
    return waist_mentions_any(terms_list(&of_a), terms_list(&of_b));
}

static term *joined(term *a, term *b)
{
    term_vector fields = {0};
    terms_add_all(&fields, waist_fields(a), 0);
    terms_add_all(&fields, waist_fields(b), 0);
    return terms_form(W_TUPLE, &fields);
}

/* The later loop's indices replace the earlier one's. NULL if they are not to be merged. */
static term *merged(const term_table *loops, const term *earlier, const term *later)
{
    term *a = earlier->items[DEFINE_VALUE];
    term *b = later->items[DEFINE_VALUE];
    if (waist_binders(a->items[LOOP_OVER], BINDER_END) !=
            waist_binders(b->items[LOOP_OVER], BINDER_END) ||
        !share_work(loops, a, b))
        return NULL;
    term *value =
        waist_substitute(a->items[COLLECT_VALUE], waist_binders(a->items[LOOP_OVER], BINDER_INDEX),
                         waist_binders(b->items[LOOP_OVER], BINDER_INDEX));
    return FORM(W_DEFINE, joined(earlier->items[DEFINE_TARGET], later->items[DEFINE_TARGET]),
                term_with(b, COLLECT_VALUE, joined(value, b->items[COLLECT_VALUE])));
}

/* A loop may move down as far as the first statement that reads or redefines its results. */
static void merge_downwards(const term_table *loops, term_vector *statements, int at)
{
    term *moving = statements->items[at];
    term *targets = waist_fields(moving->items[DEFINE_TARGET]);
    for (int later = at + 1; later < statements->count; later++) {
        term *other = statements->items[later];
        if (other->head != W_DEFINE || waist_mentions_any(other, targets))
            return;
        term *both = fills_outputs(other) ? merged(loops, moving, other) : NULL;
        if (both) {
            statements->items[later] = both;
            statements->items[at] = NULL;
            return;
        }
    }
}

term *siblings_merge(facts *known, term *block)
{
    (void)known;
    term_table loops = {0};
    term_vector statements = {0};
    FOR_OPERANDS (statement, block) {
        terms_add(&statements, statement);
        if (statement->head == W_DEFINE && statement->items[DEFINE_VALUE]->head == W_COLLECT &&
            !fills_outputs(statement))
            table_put(&loops, statement->items[DEFINE_TARGET], statement->items[DEFINE_VALUE]);
    }
    term_vector kept = {0};
    for (int at = 0; at < statements.count; at++) {
        if (fills_outputs(statements.items[at]))
            merge_downwards(&loops, &statements, at);
        if (statements.items[at])
            terms_add(&kept, statements.items[at]);
    }
    return terms_form(W_DO, &kept);
}
