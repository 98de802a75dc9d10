#include "apc/hubs.h"

#include "apc/fuse.h"
#include "apc/remarks.h"
#include "infer/backchain.h"
#include "infer/prove.h"
#include "infer/ragged.h"
#include "infer/types.h"
#include "infer/waist.h"
#include "pe/partial.h"

typedef struct {
    facts *known;
    int64_t size; /* of a shared piece; 0 if there is no one to share with */
    term_vector statements;

    /* Of the stage in hand */
    term *target, *over, *row;
    int count; /* of its loops that are shared */
} sharer;

static bool is_at_most(facts *known, const term *loop, int64_t length)
{
    return prove(known, FORM(W_LE, ragged_length(loop), term_integer(length)));
}

/* Sums that nothing shares */

typedef struct {
    facts *known;
    term_table done;
} cutter;

static term *cut_sums(void *context, term *t)
{
    cutter *c = context;
    term *result = t->count ? table_get(&c->done, t) : t;
    if (result)
        return result;
    result = term_map(t, cut_sums, c);
    if (ragged_has_order(result))
        result = is_at_most(c->known, result, RAGGED_RUN)
                     ? ragged_piece(result, RAGGED_RUN, term_integer(0), ragged_length(result))
                     : ragged_cut(result, NULL);
    return table_put(&c->done, t, result);
}

/* Hubs */

/* The length of the first array that is read at the entries; or NULL. */
static term *count_of_entries(term *t, const term *entry)
{
    if (!waist_mentions(t, entry))
        return NULL;
    FOR_ITEMS (item, t) {
        term *count = count_of_entries(item, entry);
        if (count)
            return count;
    }
    return t->head == W_GET && waist_mentions(t->items[2], entry)
               ? type_shape(t->items[1])->items[0]
               : NULL;
}

static term *new_stage(sharer *s, const char *noun, term *over, term *value)
{
    const char *name = text_format("%s-%s", waist_fields(s->target)->items[0]->text, noun);
    if (s->count > 1)
        name = text_format("%s-%d", name, s->count);
    const term *parts = waist_fields(value);
    term_vector arrays = {0};
    FOR_ITEMS (part, parts) {
        term *array = term_variable(
            parts->count > 1 ? text_format("%s-%c", name, 'a' + arrays.count % 26) : name,
            VARIABLE_VALUE, type_array(type_of(part), waist_binders(over, BINDER_END)));
        fuse_choose_storage(s->known, array, FORM(W_COLLECT, over, part));
        terms_add(&arrays, array);
    }
    term *target =
        value->head == W_TUPLE ? terms_form(W_TUPLE, &arrays) : terms_list(&arrays)->items[0];
    terms_add(&s->statements, FORM(W_DEFINE, target, FORM(W_COLLECT, over, value)));
    REMARK(s->known->engine, OF_HUBS, target);
    return target;
}

static term *element_of(term *target, term *index)
{
    term_vector parts = {0};
    FOR_ITEMS (array, waist_fields(target))
        terms_add(&parts, FORM(W_GET, array, index));
    return target->head == W_TUPLE ? terms_form(W_TUPLE, &parts) : terms_list(&parts)->items[0];
}

/* There are none unless the stage has elements, since the loop's reads may lean on that. */
static term *count_of_slots(const sharer *s, term *entries)
{
    term *count = FORM(W_ADD, FORM(W_DIV, entries, term_integer(s->size)), term_integer(1));
    FOR_ITEMS (extent, waist_binders(s->over, BINDER_END))
        count = FORM(W_MUL, FORM(W_MIN, extent, term_integer(1)), count);
    return pe_simplify(s->known, count);
}

static term *shared(sharer *s, term *loop, term *offsets, term *entries)
{
    term *zero = term_integer(0), *size = term_integer(s->size), *run = term_integer(RAGGED_RUN);
    term *slots = count_of_slots(s, entries);
    term *slot = term_variable("slot", VARIABLE_INDEX, term_word(W_I64));
    term *over = FORM(W_OVER, LIST(slot, zero, slots));
    term *start = FORM(W_GET, offsets, s->row);
    s->count++;

    /* Where the row's piece that holds the slot's last entry starts. */
    term *last = FORM(W_ADD, FORM(W_MUL, size, slot), term_integer(s->size - 1));
    term *beyond_run = FORM(W_SUB, FORM(W_SUB, last, start), run);
    term *offset = FORM(W_ADD, FORM(W_MUL, size, FORM(W_DIV, beyond_run, size)), run);
    term *is_whole = FORM(W_AND, FORM(W_LE, run, offset),
                          FORM(W_LE, offset, FORM(W_SUB, ragged_length(loop), size)));
    term *found =
        CALL(s->known->engine, "row-of-entry", offsets, s->over->items[1]->items[BINDER_END], last);
    term *hubs = new_stage(s, "hubs", over, found);
    term *total = ragged_piece(loop, s->size, offset, FORM(W_IF, is_whole, size, zero));
    term *totals = new_stage(s, "pieces", over,
                             waist_substitute(total, LIST(s->row), LIST(FORM(W_GET, hubs, slot))));

    REMARK(s->known->engine, FINDS_HUBS, hubs, size);
    REMARK(s->known->engine, SHARES_HUBS, totals, size);

    ragged_help help = {s->size, term_variable("offset", VARIABLE_INDEX, term_word(W_I64)), 0, 0};
    term *own = FORM(W_DIV, FORM(W_ADD, start, help.offset), size);
    term *within = FORM(W_MAX, FORM(W_MIN, own, FORM(W_SUB, slots, term_integer(1))), zero);
    help.is_known =
        FORM(W_AND, FORM(W_EQ, own, within), FORM(W_EQ, FORM(W_GET, hubs, within), s->row));
    help.total = element_of(totals, within);
    return ragged_cut(loop, &help);
}

static term *share_loops(sharer *s, term *value)
{
    term_vector loops = {0}, results = {0};
    FOR_ITEMS (loop, ragged_outermost(value)) {
        term *offsets = ragged_offsets(loop, s->row);
        if (!offsets || !ragged_may_be_cut(loop) ||
            !waist_is_closed(waist_replace(loop, LIST(s->row), LIST(term_integer(0)))) ||
            is_at_most(facts_enter(s->known, s->over), loop, s->size))
            continue;
        term *entries = count_of_entries(LIST(loop->items[REDUCE_TEST], loop->items[REDUCE_VALUE]),
                                         loop->items[LOOP_OVER]->items[1]->items[BINDER_INDEX]);
        if (!entries || prove(s->known, FORM(W_LE, entries, term_integer(s->size))))
            continue;
        terms_add(&loops, loop);
        terms_add(&results, shared(s, loop, offsets, entries));
    }
    return loops.count ? waist_replace(value, terms_list(&loops), terms_list(&results)) : value;
}

static term *share_in_block(facts *known, int64_t size, term *block);

/* The block with the hubs of its iterates shared; NULL if they have none. */
static term *share_in_steps(facts *known, int64_t size, term *block)
{
    term *result = NULL;
    for (int at = 1; at < block->count; at++) {
        term *repeat = block->items[at];
        term *step =
            repeat->head == W_REPEAT ? share_in_block(known, size, repeat->items[2]) : NULL;
        if (step && step->plain != repeat->items[2]->plain)
            result = term_with(result ? result : block, at, term_with(repeat, 2, step));
    }
    return result;
}

/* Beside an iterate that goes over rows at every step, a loop that does so once matters little. */
static term *share_in_block(facts *known, int64_t size, term *block)
{
    term *with_steps = share_in_steps(known, size, block);
    if (with_steps && !backchain_holds(known->engine, LIST(term_symbol("hubs-beside-steps"))))
        return with_steps;
    sharer s = {.known = known, .size = size};
    FOR_OPERANDS (statement, with_steps ? with_steps : block) {
        term *loop = statement->head == W_DEFINE ? statement->items[DEFINE_VALUE] : statement;
        if (loop->head == W_COLLECT && loop->items[LOOP_OVER]->count > 1) {
            s.target = statement->items[DEFINE_TARGET];
            s.over = loop->items[LOOP_OVER];
            s.row = s.over->items[1]->items[BINDER_INDEX];
            s.count = 0;
            if (!waist_fields(s.target)->items[0]->notes->needed_if)
                loop = term_with(loop, COLLECT_VALUE, share_loops(&s, loop->items[COLLECT_VALUE]));
            statement = term_with(statement, DEFINE_VALUE, loop);
        }
        terms_add(&s.statements, statement);
    }
    return terms_form(W_DO, &s.statements);
}

term *hubs_cut_loops(facts *known, term *block)
{
    const term *size = backchain_which(known->engine, LIST(term_symbol("shared-piece")));
    if (size && backchain_holds(known->engine, LIST(term_symbol("repays-code"))))
        block =
            share_in_block(known, size->integer < RAGGED_PIECE ? RAGGED_RUN : RAGGED_PIECE, block);
    return cut_sums(&(cutter){.known = known}, block);
}
