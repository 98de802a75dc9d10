#include "apc/carry.h"

#include "apc/clone.h"
#include "apc/cost.h"
#include "apc/layout.h"
#include "apc/partition.h"
#include "apc/routine.h"
#include "infer/backchain.h"
#include "infer/types.h"
#include "infer/waist.h"
#include "pe/partial.h"

static term *indices_of(const term *loop)
{
    return waist_binders(loop->items[LOOP_OVER], BINDER_INDEX);
}

/* The axis that counts a scan's blocks. */
static int block_axis(const term *scan)
{
    return (int)scan->items[SCAN_AXIS]->integer - 1;
}

static term *block_size(const term *scan)
{
    return scan->items[LOOP_OVER]->items[block_axis(scan) + 2]->items[BINDER_END];
}

/* `indices` with `block` and `within` in place of the one that the scan cuts into blocks. */
static term *split_index(const term *indices, const term *scan, term *block, term *within)
{
    term_vector split = {0};
    terms_add_all(&split, term_list(indices->items, block_axis(scan)), 0);
    terms_add_all(&split, LIST(block, within), 0);
    terms_add_all(&split, indices, block_axis(scan) + 1);
    return terms_list(&split);
}

/* The block in which the reader's element lies. */
static term *own_block(facts *known, const term *over, const term *scan)
{
    term *index = over->items[block_axis(scan) + 1]->items[BINDER_INDEX];
    return pe_simplify(facts_enter(known, over), FORM(W_DIV, index, block_size(scan)));
}

static term *own_element(facts *known, const term *over, term *blocks, const term *scan)
{
    term *indices = waist_binders(over, BINDER_INDEX);
    term *within = FORM(W_MOD, indices->items[block_axis(scan)], block_size(scan));
    return waist_get(blocks, split_index(indices, scan, own_block(known, over, scan),
                                         pe_simplify(facts_enter(known, over), within)));
}

static term *last_block(facts *known, const term *over, const term *scan)
{
    term *length = over->items[block_axis(scan) + 1]->items[BINDER_END];
    term *last = FORM(W_MAX, FORM(W_SUB, length, term_integer(1)), term_integer(0));
    return pe_simplify(known, FORM(W_DIV, last, block_size(scan)));
}

static term *replaced(void *results, term *t)
{
    term *result = table_get(results, t);
    return result ? result : table_put(results, t, term_map(t, replaced, results));
}

/* Finding them */

static bool is_defined_by(const term *statement, word loop)
{
    return statement && statement->head == W_DEFINE && statement->items[DEFINE_VALUE]->head == loop;
}

static bool is_private_scan(const term *block, const term *statement, int readers)
{
    if (!is_defined_by(statement, W_SCAN))
        return false;
    const term *array = statement->items[DEFINE_TARGET];
    if (array->kind != TERM_VARIABLE || array->notes->pinned || array->notes->is_output)
        return false;
    FOR_OPERANDS (other, block)
        readers -= other != statement && waist_mentions(other, array);
    return readers == 0;
}

/* Whether `ends` scans the last element of each of `blocks` but the last, with the same function.
 */
static bool scans_ends(facts *known, const term *over, term *blocks, const term *scan,
                       const term *ends)
{
    int axis = block_axis(scan);
    if (axis != ends->items[SCAN_AXIS]->integer || block_size(scan)->kind != TERM_INTEGER ||
        scan->items[LOOP_OVER]->count != over->count + 1 || indices_of(ends)->count >= over->count)
        return false;
    term *extents = term_with(waist_binders(over, BINDER_END), axis, last_block(known, over, scan));
    term *last = split_index(indices_of(ends), scan, indices_of(ends)->items[axis],
                             term_integer(block_size(scan)->integer - 1));
    return waist_binders(ends->items[LOOP_OVER], BINDER_END) == extents &&
           ends->items[SCAN_VALUE] == waist_get(blocks, last) &&
           ends->items[SCAN_COMBINE] == scan->items[SCAN_COMBINE];
}

/* A reduction in `t` over earlier blocks' ends, which is the same throughout `block`. */
static term *find_offset(term *t, term *ends, term *indices, int axis, term *block)
{
    if (!waist_mentions(t, ends))
        return NULL;
    if (t->head != W_REDUCE) {
        FOR_ITEMS (item, t)
            if (waist_mentions(item, ends))
                return find_offset(item, ends, indices, axis, block);
        return NULL;
    }
    term *const *binder = t->items[LOOP_OVER]->items[1]->items;
    term_table others = {0};
    table_put(&others, block, term_integer(0));
    table_put(&others, waist_get(ends, term_with(indices, axis, binder[BINDER_INDEX])),
              term_integer(0));
    bool is_offset = binder[BINDER_END] == block &&
                     !waist_mentions_any(replaced(&others, t), LIST(ends, indices->items[axis]));
    return is_offset ? t : NULL;
}

/* (BLOCKS SCAN ENDS OFFSET) if `loop` can carry what these two statements define, or NULL. */
static term *carried(facts *known, const term *loop, const term *first, const term *second)
{
    term *over = loop->items[LOOP_OVER];
    term *blocks = first->items[DEFINE_TARGET];
    term *scan = first->items[DEFINE_VALUE];
    term *ends = second->items[DEFINE_TARGET];
    if (!scans_ends(known, over, blocks, scan, second->items[DEFINE_VALUE]))
        return NULL;
    for (int axis = 0; axis + 1 < over->count; axis++)
        if (axis != block_axis(scan) && !partition_is_short(known->engine, over->items[axis + 1]))
            return NULL;
    term *value = loop->items[COLLECT_VALUE];
    term *offset =
        find_offset(value, ends, indices_of(loop), block_axis(scan), own_block(known, over, scan));
    if (!offset || waist_mentions(offset, blocks) || !waist_mentions(value, blocks))
        return NULL;
    term_table reads = {0};
    table_put(&reads, own_element(known, over, blocks, scan), term_integer(0));
    table_put(&reads, offset, term_integer(0));
    return waist_mentions_any(replaced(&reads, value), LIST(blocks, ends))
               ? NULL
               : LIST(blocks, scan, ends, offset);
}

static bool has_same_blocks(const term_vector *scans, const term *scan)
{
    const term *other = scans->count ? scans->items[0]->items[CARRIED_SCAN] : scan;
    return block_axis(other) == block_axis(scan) && block_size(other) == block_size(scan);
}

/* The statement at `reader`. The arrays of the scans that it carries are added to `gone`. */
static term *with_scans(facts *known, const term *block, int reader, term_table *gone)
{
    term *statement = block->items[reader];
    term *loop = statement->items[DEFINE_VALUE];
    term *value = loop->items[COLLECT_VALUE];
    int64_t cost = cost_of_value(known->engine, value);
    term_vector scans = {0};
    for (int at = 1; at + 1 < reader; at++) {
        const term *first = block->items[at];
        const term *second = block->items[at + 1];
        term *found = is_private_scan(block, first, 2) && is_private_scan(block, second, 1)
                          ? carried(known, loop, first, second)
                          : NULL;
        if (!found || !has_same_blocks(&scans, found->items[CARRIED_SCAN]))
            continue;
        terms_add(&scans, found);
        cost -= cost_of_value(known->engine, LIST(found->items[CARRIED_SCAN]->items[SCAN_COMBINE],
                                                  found->items[CARRIED_OFFSET]));
    }
    if (!scans.count || !backchain_holds(known->engine, QUESTION("carried", term_integer(cost))))
        return statement;
    term_vector items = {0};
    terms_add_all(&items,
                  LIST(statement->items[DEFINE_TARGET], loop->items[LOOP_OVER], value,
                       term_integer(block_axis(scans.items[0]->items[CARRIED_SCAN]))),
                  0);
    FOR_ITEMS (found, terms_list(&scans)) {
        terms_add(&items, found);
        table_visit(gone, found->items[CARRIED_BLOCKS]);
        table_visit(gone, found->items[CARRIED_ENDS]);
    }
    return terms_form(W_CARRY, &items);
}

term *carry_scans(facts *known, term *block)
{
    term_table gone = {0};
    term_vector changed = {0};
    for (int at = 1; at < block->count; at++) {
        term *statement = block->items[at];
        if (statement->head == W_REPEAT)
            statement = term_with(statement, 2, carry_scans(known, statement->items[2]));
        else if (is_defined_by(statement, W_COLLECT))
            statement = with_scans(known, block, at, &gone);
        terms_add(&changed, statement);
    }
    term_vector kept = {0};
    FOR_ITEMS (statement, terms_list(&changed))
        if (statement->head != W_DEFINE || !table_get(&gone, statement->items[DEFINE_TARGET]))
            terms_add(&kept, statement);
    return terms_form(W_DO, &kept);
}

/* Their design */

typedef enum { ONE_PASS, TOTALS, OFFSETS, BLOCKS } work_kind;

/* The statements for one block: at its first element, at each later one, and after its last. */
typedef struct {
    facts *known;
    const term *carry;
    int axis;
    work_kind kind;
    term *block, *start, *last_block;
    term *from, *to; /* the first element that is stored, and the end of the rows to do */
    facts *at_start, *at_later;
    term_vector first, later, after;
} carrier;

static term *local_variable(const char *name, term *value)
{
    term *variable = term_variable(name, VARIABLE_VALUE, type_widened(type_of(value)));
    variable->notes->pinned = true;
    return variable;
}

/* Stores the end of the block, given the total of its own elements. */
static term *end_store(const carrier *c, const term *carried, term *place, term *total)
{
    term *ends = carried->items[CARRIED_ENDS];
    place = term_with(place, c->axis, c->block);
    term *alone = layout_stores(c->at_start, ends, place, total);
    if (c->kind == TOTALS)
        return alone;
    term *before =
        waist_get(ends, term_with(place, c->axis, FORM(W_SUB, c->block, term_integer(1))));
    term *joined = layout_stores(
        c->at_start, ends, place,
        waist_apply(carried->items[CARRIED_SCAN]->items[SCAN_COMBINE], before, total));
    return c->kind == OFFSETS ? joined
                              : FORM(W_WHEN, FORM(W_LT, term_integer(0), c->block), joined, alone);
}

static term *next_total(facts *known, const term *scan, term *total, term *element)
{
    term *next = waist_apply(scan->items[SCAN_COMBINE], total, pe_simplify(known, element));
    return FORM(W_SET, total, layout_loads(known, next));
}

/* Adds the steps of one scan at `place`, and gives the variable that holds its total. */
static term *add_running_total(carrier *c, const term *carried, term *place)
{
    const term *scan = carried->items[CARRIED_SCAN];
    term *index = place->items[c->axis];
    term *next = waist_substitute(scan->items[SCAN_VALUE], indices_of(scan),
                                  split_index(place, scan, c->block, FORM(W_SUB, index, c->start)));
    term *total = local_variable("total", next);
    term *first = waist_substitute(next, LIST(index), LIST(c->start));
    terms_add(&c->first, FORM(W_DEFINE, total, layout_loads(c->at_start, first)));
    if (c->from != c->start) {
        term *one = term_integer(1);
        term *skipped =
            FORM(W_OVER, LIST(index, FORM(W_ADD, c->start, one), FORM(W_ADD, c->from, one)));
        terms_add(&c->first, routine_loops(skipped, next_total(facts_enter(c->at_start, skipped),
                                                               scan, total, next)));
    }
    terms_add(&c->later, next_total(c->at_later, scan, total, next));
    if (c->kind != BLOCKS)
        terms_add(&c->after, end_store(c, carried, place, total));
    return total;
}

/* Adds the steps for one channel. */
static void add_steps(carrier *c, term *place)
{
    const term *over = c->carry->items[CARRY_OVER];
    term *indices = waist_binders(over, BINDER_INDEX);
    term_table meanings = {0};
    FOR_ITEMS_FROM (carried, c->carry, CARRY_SCANS) {
        const term *scan = carried->items[CARRIED_SCAN];
        if (c->kind == OFFSETS) {
            term *own =
                waist_get(carried->items[CARRIED_ENDS], term_with(place, c->axis, c->block));
            terms_add(&c->after, end_store(c, carried, place, own));
            continue;
        }
        table_put(&meanings, own_element(c->known, over, carried->items[CARRIED_BLOCKS], scan),
                  add_running_total(c, carried, place));
        if (c->kind == TOTALS)
            continue;
        term_table blocks = {0};
        table_put(&blocks, own_block(c->known, over, scan), c->block);
        table_put(&meanings, own_block(c->known, over, scan), c->block);
        term *value =
            waist_substitute(replaced(&blocks, carried->items[CARRIED_OFFSET]), indices, place);
        term *offset = local_variable("offset", value);
        terms_add(&c->first, FORM(W_DEFINE, offset, layout_loads(c->at_start, value)));
        table_put(&meanings, carried->items[CARRIED_OFFSET], offset);
    }
    if (c->kind == TOTALS || c->kind == OFFSETS)
        return;
    term *value =
        waist_substitute(replaced(&meanings, c->carry->items[CARRY_VALUE]), indices, place);
    term *target = c->carry->items[CARRY_TARGET];
    terms_add(&c->first,
              layout_stores(c->at_start, target, term_with(place, c->axis, c->from),
                            waist_substitute(value, LIST(place->items[c->axis]), LIST(c->from))));
    terms_add(&c->later, layout_stores(c->at_later, target, place, value));
}

/* Each channel, which is an index on the short axes after the blocks, has its own totals. */
static void add_channels(carrier *c, term *place, int axis)
{
    if (axis == place->count) {
        add_steps(c, place);
        return;
    }
    const term *binder = c->carry->items[CARRY_OVER]->items[axis + 1];
    for (int64_t k = 0; k < binder->items[BINDER_END]->integer; k++)
        add_channels(c, term_with(place, axis, term_integer(k)), axis + 1);
}

/* The first block, which has nothing before it, gets a loop of its own if that saves a test. */
static term *later_loops(const carrier *c, const term *rest)
{
    term *steps = terms_form(W_DO, &c->later);
    term *is_later = FORM(W_LT, term_integer(0), c->block);
    term_table later = {0};
    term_table first = {0};
    table_put(&later, is_later, term_integer(1));
    table_put(&first, is_later, term_integer(0));
    if (replaced(&later, steps) == steps)
        return routine_loops(rest, steps);
    return FORM(W_WHEN, is_later,
                routine_loops(rest, pe_simplify(c->at_later, replaced(&later, steps))),
                routine_loops(rest, pe_simplify(c->at_later, replaced(&first, steps))));
}

static term *block_routine(carrier c, facts *known, term *first, term *end)
{
    static const char *const names[] = {"one pass", "totals", "offsets", "blocks"};
    static const char *const comments[] = {
        "the scan, a block after another.", "the total of each block of the scan.",
        "the running total of the blocks' totals.",
        "the scan of each block, after the total of those before."};
    const term *over = c.carry->items[CARRY_OVER];
    term *const *along = over->items[c.axis + 1]->items;
    term *outer =
        term_with(term_list(over->items, c.axis + 2), c.axis + 1, LIST(c.block, first, end));
    term *stop = FORM(W_ADD, c.start, block_size(term_last(c.carry)->items[CARRIED_SCAN]));
    c.at_start =
        facts_assume(facts_enter(known, outer), FORM(W_LT, c.kind == TOTALS ? stop : c.from, c.to));
    term *rest = FORM(W_OVER, LIST(along[BINDER_INDEX], FORM(W_ADD, c.from, term_integer(1)),
                                   pe_simplify(c.at_start, FORM(W_MIN, stop, c.to))));
    c.at_later = facts_enter(c.at_start, rest);
    add_channels(&c, waist_binders(over, BINDER_INDEX), c.axis + 1);
    if (c.later.count)
        terms_add(&c.first, later_loops(&c, rest));
    terms_add(&c.first,
              routine_when(c.kind == ONE_PASS ? FORM(W_LT, c.block, c.last_block) : term_integer(1),
                           terms_form(W_DO, &c.after)));
    const char *name = waist_fields(c.carry->items[CARRY_TARGET])->items[0]->text;
    return routine_call(known, text_format("%s %s", name, names[c.kind]),
                        text_format("%s: %s", name, comments[c.kind]), NULL,
                        routine_loops(outer, terms_form(W_DO, &c.first)));
}

static term *block_cost(const carrier *c)
{
    enum { STEP_COST = 3 };
    term *extents = waist_binders(c->carry->items[CARRY_OVER], BINDER_END);
    double cost = STEP_COST * (c->carry->count - CARRY_SCANS);
    FOR_ITEMS (extent,
               term_with(extents, c->axis, block_size(term_last(c->carry)->items[CARRIED_SCAN])))
        cost *= (double)extent->integer;
    return term_float(cost, W_F64);
}

/* The work for the blocks from `start` to `stop`. */
static term *work(carrier c, work_kind kind, term *start, term *stop)
{
    static const char *const kinds[] = {"one-pass", "totals", "offsets", "blocks"};
    c.kind = kind;
    if (kind == ONE_PASS || kind == OFFSETS)
        return FORM(W_WORK, term_symbol(kinds[kind]), block_routine(c, c.known, start, stop));
    term *first = clone_bound("first", c.block);
    term *end = clone_bound("end", c.block);
    return FORM(W_WORK, term_symbol(kinds[kind]),
                block_routine(c, facts_assume(c.known, FORM(W_LE, end, stop)), first, end),
                FORM(W_SLICES, first, end, start, stop, block_cost(&c)));
}

/* Any run of rows. It starts at the first element of a block, but stores only its own. */
static term *work_on_rows(carrier c, const span *part)
{
    term *size = block_size(term_last(c.carry)->items[CARRIED_SCAN]), *one = term_integer(1);
    slicing s = slices_of_axis(c.known, c.carry->items[CARRY_OVER], c.axis, part);
    c.kind = BLOCKS;
    c.from = FORM(W_MAX, c.start, s.first);
    c.to = s.end;
    term *call = block_routine(c, s.known, FORM(W_DIV, s.first, size),
                               FORM(W_ADD, FORM(W_DIV, FORM(W_SUB, s.end, one), size), one));
    term *kind = term_symbol("blocks");
    if (!backchain_holds(c.known->engine, QUESTION("sliced", term_symbol("whole"))))
        return FORM(
            W_WORK, kind,
            routine_when(pe_simplify(c.known, FORM(W_LT, s.start, s.stop)),
                         waist_substitute(call, LIST(s.first, s.end), LIST(s.start, s.stop))));
    REMARK(c.known->engine, SLICED, c.carry->items[CARRY_TARGET],
           c.carry->items[CARRY_OVER]->items[c.axis + 1]->items[BINDER_INDEX]);
    return FORM(
        W_WORK, kind, call,
        slices_constraint(&s, term_float(block_cost(&c)->real / (double)size->integer, W_F64)));
}

term *carry_design(facts *known, const term *carry, const span *part)
{
    const term *over = carry->items[CARRY_OVER];
    const term *scan = term_last(carry)->items[CARRIED_SCAN];
    term_vector arrays = {0};
    terms_add_all(&arrays, waist_fields(carry->items[CARRY_TARGET]), 0);
    bool has_offsets = term_is_integer(term_last(carry)->items[CARRIED_ENDS], 0);
    FOR_ITEMS_FROM (carried, carry, CARRY_SCANS)
        if (!has_offsets)
            terms_add(&arrays, carried->items[CARRIED_ENDS]);
    term *targets = terms_form(W_TUPLE, &arrays);
    term *guard = partition_has_trips(known, over);
    if (term_is_integer(guard, 0))
        return FORM(W_DESIGN, targets, guard);
    carrier c = {.known = facts_assume(known, guard),
                 .carry = carry,
                 .axis = (int)carry->items[CARRY_AXIS]->integer,
                 .block = term_variable("block", VARIABLE_INDEX, term_word(W_I64))};
    term *zero = term_integer(0);
    c.block->notes->bounds = LIST(zero, term_integer(LARGEST_EXTENT));
    c.start = c.from = FORM(W_MUL, block_size(scan), c.block);
    c.to = over->items[c.axis + 1]->items[BINDER_END];
    c.last_block = last_block(c.known, over, scan);
    term *count = pe_simplify(c.known, FORM(W_ADD, c.last_block, term_integer(1)));
    REMARK(known->engine, IN_BLOCKS, carry->items[CARRY_TARGET], block_size(scan));
    REMARK(known->engine, CARRIES_TOTAL, carry->items[CARRY_TARGET]);
    if (has_offsets)
        return FORM(W_DESIGN, targets, guard, work_on_rows(c, part));
    term *alone = work(c, ONE_PASS, zero, count);
    if (!backchain_holds(known->engine, QUESTION("sliced", term_symbol("whole"))))
        return FORM(W_DESIGN, targets, guard, alone);
    REMARK(known->engine, SLICED_BLOCKS, carry->items[CARRY_TARGET]);
    return FORM(W_DESIGN, targets, guard, alone, work(c, TOTALS, zero, c.last_block),
                work(c, OFFSETS, term_integer(1), c.last_block), work(c, BLOCKS, zero, count));
}
