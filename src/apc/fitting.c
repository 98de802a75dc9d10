#include "apc/fitting.h"

#include "apc/remarks.h"
#include "infer/backchain.h"
#include "infer/prove.h"
#include "infer/types.h"
#include "infer/waist.h"
#include "pe/partial.h"

static term *loop_of(const term *statement, word kind)
{
    term *loop = statement->head == W_DEFINE ? statement->items[DEFINE_VALUE] : NULL;
    return loop && loop->head == kind ? loop : NULL;
}

static bool allows(engine *e, const term *loop, const char *question)
{
    return backchain_holds(e, QUESTION(question, loop->items[SKELETAL_PLAN]->items[PLAN_NAME]));
}

/* Operands */

/* The arrays that some skeleton would take in any type, and those whose type is settled: another
   skeleton takes them, or more than a %collect fills them. */
typedef struct {
    term_vector free, fixed;
    term_vector in_place; /* those of the fixed that may be read where they lie */
} operands;

static void find_operands(engine *e, const term *block, operands *found)
{
    FOR_OPERANDS (statement, block) {
        const term *loop = loop_of(statement, W_SKELETAL);
        if (statement->head == W_REPEAT)
            find_operands(e, statement->items[2], found);
        if (statement->head == W_ADVANCE)
            terms_add_all(&found->fixed, waist_free_variables(statement), 0);
        if (statement->head == W_DEFINE && !loop_of(statement, W_COLLECT))
            terms_add_all(&found->fixed, waist_fields(statement->items[DEFINE_TARGET]), 0);
        if (loop)
            terms_add_all(allows(e, loop, "takes-any-integers") ? &found->free : &found->fixed,
                          loop->items[SKELETAL_PLAN], PLAN_OPERANDS);
        if (loop && allows(e, loop, "reads-in-place"))
            terms_add_all(&found->in_place, loop->items[SKELETAL_PLAN], PLAN_OPERANDS);
    }
}

static bool is_free(const operands *found, const term *array)
{
    return terms_have(&found->free, array) && !terms_have(&found->fixed, array) &&
           !array->notes->is_output;
}

static int bits_of(const term *array)
{
    return element_bits(type_element(array->type)->word);
}

/* The array that a %collect copies, or NULL. */
static term *source_of(term *loop)
{
    const term *value = loop->items[COLLECT_VALUE];
    bool is_copy = value->head == W_GET && value->items[1]->kind == TERM_VARIABLE &&
                   term_rest(value, 2) == waist_binders(loop->items[LOOP_OVER], BINDER_INDEX) &&
                   type_shape(value->items[1]) == type_shape(loop);
    return is_copy ? value->items[1] : NULL;
}

static bool is_filled_again(const term *block, int first, const term *array)
{
    FOR_ITEMS_FROM (statement, block, first)
        if (statement->head == W_DEFINE && statement->items[DEFINE_TARGET] == array)
            return true;
    return false;
}

static void narrow(facts *known, term *target, term *loop)
{
    if (type_number(loop) != W_I64)
        return;
    range r = range_of(known, loop);
    target->type = type_array(term_word(range_narrowest(r, 8)), type_shape(target));
    target->notes->bounds = range_as_bounds(r, W_I64);
}

/* Operands that share work, as a key and its mask may, have become the fields of one loop. */
static void narrow_fields(facts *known, const operands *found, const term *targets, term *loop)
{
    for (int at = 1; at < targets->count; at++) {
        term *field = FORM(W_FIELD, term_integer(at - 1), loop->items[COLLECT_VALUE]);
        if (is_free(found, targets->items[at]))
            narrow(known, targets->items[at],
                   pe_simplify(known, term_with(loop, COLLECT_VALUE, field)));
    }
}

/* The block without its statement `at`, which copies `source`; unless that changes meanwhile. */
static term *without_copy(facts *known, term *block, int at, term *source)
{
    term *target = block->items[at]->items[DEFINE_TARGET];
    if (is_filled_again(block, at, source))
        return block;
    source->notes->pinned |= !source->notes->is_input;
    REMARK(known->engine, IS_SKELETAL, source);
    term_vector statements = {0};
    for (int k = 0; k < block->count; k++)
        if (k != at)
            terms_add(&statements, waist_replace(block->items[k], LIST(target), LIST(source)));
    return terms_list(&statements);
}

/* These give the block without its statement `at`, if that need not be stored. */

static term *fit_operand(facts *known, term *block, int at)
{
    term *target = block->items[at]->items[DEFINE_TARGET];
    term *loop = block->items[at]->items[DEFINE_VALUE];
    narrow(known, target, loop);
    term *source = source_of(loop);
    return source && bits_of(source) <= bits_of(target) ? without_copy(known, block, at, source)
                                                        : block;
}

static term *read_in_place(facts *known, term *block, int at)
{
    const term *target = block->items[at]->items[DEFINE_TARGET];
    term *source = source_of(block->items[at]->items[DEFINE_VALUE]);
    return source && bits_of(source) == bits_of(target) ? without_copy(known, block, at, source)
                                                        : block;
}

/* Leading rows */

typedef struct {
    term *array;
    term_vector limits; /* each row that is read is before one of these */
    bool is_read_whole;
} reading;

static bool is_known_on_entry(term *t)
{
    FOR_ITEMS (variable, waist_free_variables(t))
        if (type_is_array(variable->type) ||
            !(variable->notes->is_input || variable->notes->role == VARIABLE_SIZE))
            return false;
    return true;
}

/* The first of `ends`, or a side of a minimum among them, that the row stays below. */
static term *limit_among(facts *known, const reading *r, term *row, const term *ends)
{
    FOR_ITEMS (end, ends) {
        term *limit = end->head == W_MIN ? limit_among(known, r, row, term_rest(end, 1)) : NULL;
        if (limit)
            return limit;
        if (is_known_on_entry(end) && prove(known, FORM(W_LT, row, end)) &&
            !prove(known, FORM(W_LE, type_shape(r->array)->items[0], end)))
            return end;
    }
    return NULL;
}

static void note_read(facts *known, reading *r, term *row, const term *ends)
{
    int64_t last = range_of(known, row).high;
    term *limit = last < INT32_MAX ? term_integer(last + 1) : limit_among(known, r, row, ends);
    if (limit)
        terms_add_new(&r->limits, limit);
    r->is_read_whole |= !limit;
}

/* `ends` are those of the binders around `t`. */
static void find_reads(facts *known, reading *r, term *t, term *ends, term_table *seen)
{
    if (!waist_mentions(t, r->array) || !table_visit(seen, t))
        return;
    r->is_read_whole |= t == r->array;
    bool is_read = t->head == W_GET && t->items[1] == r->array;
    if (is_read)
        note_read(known, r, t->items[2], ends);
    term_table inner = {0};
    FOR_ITEMS_FROM (item, t, is_read ? 2 : 0) {
        find_reads(known, r, item, ends, seen);
        if (item->head != W_OVER)
            continue;
        known = facts_enter(known, item);
        seen = &inner;
        FOR_ITEMS (end, waist_binders(item, BINDER_END))
            ends = term_cons(end, ends);
    }
}

static term *fit_rows(facts *known, term *block, int at)
{
    term *statement = block->items[at];
    term *loop = statement->items[DEFINE_VALUE];
    reading r = {.array = statement->items[DEFINE_TARGET]};
    FOR_ITEMS_FROM (later, block, at + 1)
        find_reads(known, &r, later, term_list(NULL, 0), &(term_table){0});
    if (r.is_read_whole || r.array->notes->is_output)
        return block;
    term *limit = term_integer(1);
    FOR_ITEMS (one, terms_list(&r.limits))
        limit = FORM(W_MAX, one, limit);
    term *over = loop->items[LOOP_OVER];
    term *rows = pe_simplify(known, FORM(W_MIN, over->items[1]->items[BINDER_END], limit));
    loop =
        term_with(loop, LOOP_OVER, term_with(over, 1, term_with(over->items[1], BINDER_END, rows)));
    r.array->type = type_array(type_element(r.array->type), type_shape(loop));
    return term_with(block, at, term_with(statement, DEFINE_VALUE, loop));
}

static term *fit_block(facts *known, const operands *found, term *block)
{
    for (int at = block->count - 1; at > 0; at--) {
        term *statement = block->items[at];
        const term *skeletal = loop_of(statement, W_SKELETAL);
        if (statement->head == W_REPEAT)
            block = term_with(
                block, at, term_with(statement, 2, fit_block(known, found, statement->items[2])));
        else if (skeletal && allows(known->engine, skeletal, "fills-leading-rows"))
            block = fit_rows(known, block, at);
        else if (loop_of(statement, W_COLLECT) && is_free(found, statement->items[DEFINE_TARGET]))
            block = fit_operand(known, block, at);
        else if (loop_of(statement, W_COLLECT) &&
                 terms_have(&found->in_place, statement->items[DEFINE_TARGET]))
            block = read_in_place(known, block, at);
        else if (loop_of(statement, W_COLLECT))
            narrow_fields(known, found, statement->items[DEFINE_TARGET],
                          statement->items[DEFINE_VALUE]);
    }
    return block;
}

static void keep_types(engine *e, const term *block)
{
    FOR_OPERANDS (statement, block) {
        const term *loop = loop_of(statement, W_SKELETAL);
        if (statement->head == W_REPEAT)
            keep_types(e, statement->items[2]);
        if (loop && allows(e, loop, "keeps-type")) {
            term *target = statement->items[DEFINE_TARGET];
            const term *operand = loop->items[SKELETAL_PLAN]->items[PLAN_OPERANDS];
            target->type = type_array(type_element(operand->type), type_shape(target));
        }
    }
}

term *fitting_of_skeletons(facts *known, term *block)
{
    operands found = {0};
    find_operands(known->engine, block, &found);
    block = fit_block(known, &found, block);
    keep_types(known->engine, block);
    return block;
}

static void narrow_block(facts *known, const operands *found, const term *block)
{
    FOR_OPERANDS (statement, block) {
        term *loop = loop_of(statement, W_COLLECT);
        if (statement->head == W_REPEAT)
            narrow_block(known, found, statement->items[2]);
        else if (loop && is_free(found, statement->items[DEFINE_TARGET]))
            narrow(known, statement->items[DEFINE_TARGET], loop);
        else if (loop)
            narrow_fields(known, found, statement->items[DEFINE_TARGET], loop);
    }
}

term *fitting_of_types(facts *known, term *block)
{
    operands found = {0};
    find_operands(known->engine, block, &found);
    narrow_block(known, &found, block);
    keep_types(known->engine, block);
    return block;
}
