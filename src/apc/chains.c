#include "apc/chains.h"

#include "infer/types.h"
#include "infer/waist.h"

static term *loop_of(const term *block, int at, word kind)
{
    const term *statement = block->items[at < block->count ? at : 0];
    bool is_wanted = statement->head == W_DEFINE &&
                     statement->items[DEFINE_TARGET]->kind == TERM_VARIABLE &&
                     statement->items[DEFINE_VALUE]->head == kind;
    return is_wanted ? statement->items[DEFINE_VALUE] : NULL;
}

/* Whether `value`, of the statement at `at`, is the same element of the array before it, which
   nothing else reads. */
static bool continues(const term *block, int at, const term *value)
{
    term *array = block->items[at - 1]->items[DEFINE_TARGET];
    term *loop = block->items[at]->items[DEFINE_VALUE];
    int mentions = 0;
    FOR_OPERANDS (statement, block)
        mentions += waist_mentions(statement, array);
    return mentions == 2 && !array->notes->pinned && type_shape(array) == type_shape(loop) &&
           value == waist_get(array, waist_binders(loop->items[LOOP_OVER], BINDER_INDEX));
}

/* (OUTSIDE ELEMENT): the element one step back on each of `axes`, and whether there is none. */
static term *neighbour(term *self, term *indices, const term *axes)
{
    term *zero = term_integer(0);
    term *is_outside = NULL;
    FOR_ITEMS (axis, axes) {
        term *index = indices->items[axis->integer];
        term *is_first = FORM(W_LE, index, zero);
        is_outside = is_outside ? FORM(W_OR, is_outside, is_first) : is_first;
        indices = term_with(indices, (int)axis->integer,
                            FORM(W_MAX, FORM(W_SUB, index, term_integer(1)), zero));
    }
    return LIST(is_outside, waist_get(self, indices));
}

/* The one statement for `scans` scans from `at` on, and a cast after them if `has_cast`; or NULL.
 */
static term *merged(facts *known, const term *block, int at, int scans, bool has_cast)
{
    const term *first = block->items[at]->items[DEFINE_VALUE];
    term *statement = block->items[at + scans + has_cast - 1];
    term *target = statement->items[DEFINE_TARGET];
    term *over = first->items[LOOP_OVER];
    term *indices = waist_binders(over, BINDER_INDEX);
    term *self = term_variable(target->text, VARIABLE_VALUE, target->type);
    term *axis = first->items[SCAN_AXIS];
    term *other = block->items[at + scans - 1]->items[DEFINE_VALUE]->items[SCAN_AXIS];
    term *neighbours = LIST(neighbour(self, indices, LIST(axis)));
    if (scans == 2) {
        bool is_inner = axis->integer > other->integer;
        neighbours = LIST(neighbour(self, indices, LIST(is_inner ? axis : other)),
                          neighbour(self, indices, LIST(is_inner ? other : axis)),
                          neighbour(self, indices, LIST(axis, other)));
    }
    const term *last = term_last(statement->items[DEFINE_VALUE]);
    term *cast = has_cast ? term_list(last->items, 2) : term_list(NULL, 0);
    known->engine->facts = facts_enter(known, over);
    term *value =
        CALL(known->engine, "merged-scans", term_word(waist_combiner(first->items[SCAN_COMBINE])),
             cast, first->items[SCAN_VALUE], neighbours);
    known->engine->facts = known;
    if (!match_is_true(value))
        return NULL;
    if (has_cast && !element_is_float(last->items[1]->word)) {
        range r = range_of(known, statement->items[DEFINE_VALUE]);
        if (last->head == W_CONVERT && waist_combiner(first->items[SCAN_COMBINE]) == W_ADD)
            r.low = 0; /* only such sums may saturate as they go */
        target->notes->bounds = range_as_bounds(r, W_I64);
    }
    return term_with(statement, DEFINE_VALUE, FORM(W_RECUR, over, FORM(W_BIND, self), value));
}

/* As `merged`, for the longest chain from `*at` that the packs accept. `*at` moves to its end. */
static term *merged_chain(facts *known, const term *block, int *at)
{
    const term *first = loop_of(block, *at, W_SCAN);
    if (!first || !waist_combiner(first->items[SCAN_COMBINE]))
        return NULL;
    const term *second = loop_of(block, *at + 1, W_SCAN);
    bool has_two =
        second && continues(block, *at + 1, second->items[SCAN_VALUE]) &&
        second->items[SCAN_AXIS] != first->items[SCAN_AXIS] &&
        waist_combiner(second->items[SCAN_COMBINE]) == waist_combiner(first->items[SCAN_COMBINE]);
    int scans = 1 + has_two;
    const term *after = loop_of(block, *at + scans, W_COLLECT);
    const term *cast = after ? after->items[COLLECT_VALUE] : NULL;
    bool has_cast = cast && (cast->head == W_WRAP || cast->head == W_CONVERT) &&
                    continues(block, *at + scans, cast->items[2]);
    term *statement = has_cast ? merged(known, block, *at, scans, true) : NULL;
    *at += statement != NULL;
    if (!statement && has_two)
        statement = merged(known, block, *at, scans, false);
    *at += statement && has_two;
    return statement;
}

term *chains_merge_scans(facts *known, term *block)
{
    term_vector statements = {0};
    for (int at = 1; at < block->count; at++) {
        term *statement = merged_chain(known, block, &at);
        statement = statement ? statement : block->items[at];
        if (statement->head == W_REPEAT)
            statement = term_with(statement, 2, chains_merge_scans(known, statement->items[2]));
        terms_add(&statements, statement);
    }
    return terms_form(W_DO, &statements);
}
