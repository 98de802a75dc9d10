#include "apc/in_place.h"

#include "apc/remarks.h"
#include "infer/range.h"
#include "infer/types.h"
#include "infer/waist.h"

static int position_of_definition(const term *block, const term *target)
{
    for (int at = 1; at < block->count; at++)
        if (block->items[at]->head == W_DEFINE && block->items[at]->items[DEFINE_TARGET] == target)
            return at;
    return -1;
}

static int statements_naming(const term *block, const term *array)
{
    int count = 0;
    FOR_OPERANDS (statement, block)
        count += waist_mentions(statement, array);
    return count;
}

static term *without(const term *block, int position)
{
    term_vector kept = {0};
    terms_add_all(&kept, term_list(block->items, position), 0);
    terms_add_all(&kept, block, position + 1);
    return terms_list(&kept);
}

/* The array that a loop copies whole, perhaps with a cast to `type`; or NULL. */
static term *copied_by(term *loop, const term *type)
{
    if (loop->head != W_COLLECT)
        return loop->kind == TERM_VARIABLE ? loop : NULL;
    const term *value = loop->items[COLLECT_VALUE];
    if (value->head == W_CONVERT && value->items[1] == type)
        value = value->items[2];
    bool is_copy = value->head == W_GET && value->items[1]->kind == TERM_VARIABLE &&
                   term_rest(value, 2) == waist_binders(loop->items[LOOP_OVER], BINDER_INDEX) &&
                   type_shape(value->items[1]) == type_shape(loop);
    return is_copy ? value->items[1] : NULL;
}

static bool only_replaces(const term *scatter)
{
    const term *combine = scatter->items[SCATTER_COMBINE];
    return combine->items[2] == term_last(combine->items[1]);
}

/* Whether the type holds that item of the loop. */
static bool fits(facts *known, term *loop, int item, word type)
{
    return type == type_number(loop) ||
           range_fits(range_of(facts_enter(known, loop->items[LOOP_OVER]), loop->items[item]),
                      type);
}

/* Whether no element would differ if the scatter worked in the state's own type. */
static bool keeps_to_type(facts *known, term *scatter, const term *state)
{
    word type = type_element(state->type)->word;
    return (only_replaces(scatter) || type == type_number(scatter)) &&
           fits(known, scatter, SCATTER_VALUE, type);
}

/* One thread does a scatter, so a picture that it only puts in its place is worked out beforehand,
   by threads and vectors. */
static void store_picture(facts *known, const term *body, term *scatter)
{
    const term *value = scatter->items[SCATTER_VALUE];
    value = value->head == W_CONVERT ? value->items[2] : value;
    term *picture = value->head == W_GET ? value->items[1] : NULL;
    int at = picture && type_rank(picture) > 1 ? position_of_definition(body, picture) : -1;
    term *loop = at < 0 ? NULL : body->items[at]->items[DEFINE_VALUE];
    term *type = type_element(scatter->items[SCATTER_START]->type);
    if (!loop || loop->head != W_COLLECT || !only_replaces(scatter) || copied_by(loop, NULL) ||
        !fits(known, loop, COLLECT_VALUE, type->word))
        return;
    picture->type = type_array(type, type_shape(picture));
    picture->notes->pinned = true;
    REMARK(known->engine, IS_A_ROW, picture);
}

static term *with_state_in_place(facts *known, term *body, term *state, int which)
{
    term *nexts = term_last(body), *next = nexts->items[which + 1];
    int copy_at = position_of_definition(body, next);
    if (copy_at < 0 || statements_naming(body, next) != 2 ||
        waist_mentions(without(nexts, which + 1), next))
        return body;
    term *source = copied_by(body->items[copy_at]->items[DEFINE_VALUE], type_element(state->type));
    int at = source ? position_of_definition(body, source) : copy_at;
    if (at < 0 || (source && statements_naming(body, source) != 2))
        return body;
    term *scatter = body->items[at]->items[DEFINE_VALUE];
    if (scatter->head != W_SCATTER || scatter->items[SCATTER_START] != state ||
        statements_naming(body, state) != 1 ||
        waist_mentions(without(scatter, SCATTER_START), state) ||
        body->items[at]->items[DEFINE_TARGET]->notes->needed_if ||
        !keeps_to_type(known, scatter, state))
        return body;
    store_picture(known, body, scatter);
    REMARK(known->engine, RENAMED, body->items[at]->items[DEFINE_TARGET], state);
    body = term_with(body, at, term_with(body->items[at], DEFINE_TARGET, state));
    body = term_with(body, body->count - 1, term_with(nexts, which + 1, state));
    return source ? without(body, copy_at) : body;
}

term *in_place_states(facts *known, const term *states, term *body)
{
    for (int which = 0; which < states->count; which++)
        if (type_rank(states->items[which]))
            body = with_state_in_place(known, body, states->items[which], which);
    return body;
}

bool in_place_is_written(const term *block, const term *state)
{
    return position_of_definition(block, state) >= 0;
}

static bool is_scattered(const term *block, const term *array)
{
    FOR_OPERANDS (statement, block)
        if (statement->head == W_DEFINE && statement->items[DEFINE_TARGET] == array &&
            statement->items[DEFINE_VALUE]->head == W_SCATTER)
            return true;
    return false;
}

static bool is_state_in_place(const term *block, const term *array)
{
    FOR_OPERANDS (statement, block)
        if (statement->head == W_REPEAT && in_place_is_written(statement->items[2], array))
            return true;
    return false;
}

/* The state in place of which `array` is a copy, or a copy of a copy; or NULL. */
static term *original_of(const term *block, term *array, const term *type)
{
    while (array && !is_state_in_place(block, array)) {
        int at = position_of_definition(block, array);
        term *source = at < 0 ? NULL : copied_by(block->items[at]->items[DEFINE_VALUE], type);
        array = source && !source->notes->is_output && !is_scattered(block, source) ? source : NULL;
    }
    return array;
}

term *in_place_outputs(facts *known, term *block)
{
    for (int at = block->count - 1; at > 0; at--) {
        const term *statement = block->items[at];
        term *output = statement->head == W_DEFINE ? statement->items[DEFINE_TARGET] : NULL;
        if (!output || output->kind != TERM_VARIABLE || !output->notes->is_output)
            continue;
        term *state = original_of(block, output, type_element(output->type));
        if (!state || state == output || state->type != output->type)
            continue;
        REMARK(known->engine, RENAMED, state, output);
        block = waist_replace(without(block, at), LIST(state), LIST(output));
    }
    return block;
}
