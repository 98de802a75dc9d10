#include "spec/extents.h"

#include "infer/types.h"
#include "infer/waist.h"

static bool is_stale(term *array)
{
    return waist_reads_array(type_shape(array)) || waist_holds(type_shape(array), W_TAGGED);
}

/* The evaluator keeps the old variable, so the loop gets a new one. */
static term *with_shape(term *loop, int binding, int which, term *target, const term *shape)
{
    term *old = loop->items[binding]->items[which];
    if (!is_stale(old))
        return loop;
    term *array =
        term_variable(old->text, old->notes->role, type_array(type_element(old->type), shape));
    *array->notes = *old->notes;
    array->origin = old->origin;
    target->type = type_array(type_element(target->type), shape);
    loop = term_with(loop, binding, term_with(loop->items[binding], which, array));
    return waist_substitute(loop, LIST(old), LIST(array));
}

static term *restate(void *known, term *statement)
{
    if (statement->head != W_DEFINE)
        return statement;
    const term *targets = waist_fields(statement->items[DEFINE_TARGET]);
    term *loop = statement->items[DEFINE_VALUE];
    if (loop->head == W_RECUR)
        loop = with_shape(loop, RECUR_SELF, 1, targets->items[0],
                          waist_binders(loop->items[LOOP_OVER], BINDER_END));
    if (loop->head == W_WHILE) {
        for (int at = 1; at <= targets->count; at++)
            loop = with_shape(loop, WHILE_STATES, at, targets->items[at - 1],
                              type_shape(loop->items[WHILE_STARTS]->items[at]));
        loop = term_with(loop, WHILE_BODY, extents_restate(known, loop->items[WHILE_BODY]));
    }
    return term_with(statement, DEFINE_VALUE, loop);
}

term *extents_restate(facts *known, term *block)
{
    return term_map(block, restate, known);
}
