#include "apc/followers.h"

#include "apc/obstacles.h"
#include "infer/types.h"
#include "infer/waist.h"
#include "pe/partial.h"

static bool is_collection(const term *statement)
{
    return statement->head == W_DEFINE && statement->items[DEFINE_TARGET]->kind == TERM_VARIABLE &&
           !statement->items[DEFINE_TARGET]->notes->needed_if &&
           statement->items[DEFINE_VALUE]->head == W_COLLECT &&
           statement->items[DEFINE_VALUE]->items[COLLECT_VALUE]->head != W_SLIDE;
}

/* Whether the stage at `at` is stored whole whatever happens. */
static bool is_stored(facts *known, const term *block, int at)
{
    term *stage = block->items[at]->items[DEFINE_TARGET];
    if (waist_fields(stage)->items[0]->notes->pinned)
        return true;
    FOR_ITEMS_FROM (reader, block, at + 1)
        if (waist_mentions_any(reader, waist_fields(stage)) &&
            (reader->head != W_DEFINE || reader->items[DEFINE_VALUE]->head != W_COLLECT)) {
            obstacles_remark_reader(known, stage, reader, 0);
            return true;
        }
    return false;
}

static bool share_a_stage(facts *known, const term *block, int at)
{
    for (int earlier = 1; earlier < at; earlier++) {
        const term *statement = block->items[earlier];
        if (statement->head != W_DEFINE || statement->items[DEFINE_VALUE]->head != W_COLLECT ||
            is_stored(known, block, earlier))
            continue;
        term *stages = waist_fields(statement->items[DEFINE_TARGET]);
        if (waist_mentions_any(block->items[at], stages) &&
            waist_mentions_any(block->items[at + 1], stages))
            return true;
    }
    return false;
}

static term *replaced(void *results, term *t)
{
    term *result = table_get(results, t);
    return result ? result : table_put(results, t, term_map(t, replaced, results));
}

/* The statements at `at` and after it as one; or NULL. */
static term *merged(facts *known, const term *block, int at)
{
    const term *first = block->items[at];
    const term *second = block->items[at + 1];
    if (!is_collection(first) || !is_collection(second) ||
        type_shape(first->items[DEFINE_VALUE]) != type_shape(second->items[DEFINE_VALUE]) ||
        !is_stored(known, block, at) || !is_stored(known, block, at + 1) ||
        !share_a_stage(known, block, at))
        return NULL;
    term *leader = first->items[DEFINE_TARGET];
    term *follower = second->items[DEFINE_TARGET];
    const term *earlier = first->items[DEFINE_VALUE];
    term *loop = second->items[DEFINE_VALUE];
    term *indices = waist_binders(loop->items[LOOP_OVER], BINDER_INDEX);
    term *led = waist_substitute(earlier->items[COLLECT_VALUE],
                                 waist_binders(earlier->items[LOOP_OVER], BINDER_INDEX), indices);
    term_table results = {0};
    table_put(&results, waist_get(leader, indices), led);
    term *value = replaced(&results, loop->items[COLLECT_VALUE]);
    if (waist_mentions(value, leader))
        return NULL;
    leader->notes->pinned = follower->notes->pinned = true;
    return FORM(W_DEFINE, FORM(W_TUPLE, leader, follower),
                pe_simplify(known, term_with(loop, COLLECT_VALUE, FORM(W_TUPLE, led, value))));
}

term *followers_merge(facts *known, term *block)
{
    term_vector statements = {0};
    for (int at = 1; at < block->count; at++) {
        term *both = at + 1 < block->count ? merged(known, block, at) : NULL;
        terms_add(&statements, both ? both : block->items[at]);
        at += both != NULL;
    }
    return terms_form(W_DO, &statements);
}
