#include "cluster/scans.h"

#include "apc/carry.h"
#include "apc/partition.h"
#include "apc/remarks.h"
#include "cluster/backwards.h"
#include "cluster/blocks.h"
#include "cluster/reads.h"
#include "cluster/spread.h"
#include "cluster/statements.h"
#include "infer/types.h"
#include "infer/waist.h"
#include "pe/partial.h"

static int axis_of(const term *carry)
{
    return (int)carry->items[CARRY_AXIS]->integer;
}

static bool is_split_along_scan(const term *statement)
{
    if (statement->head != W_CARRY)
        return false;
    term *fields = waist_fields(statement->items[CARRY_TARGET]);
    int axis = axis_of(statement);
    FOR_ITEMS (field, fields)
        if (blocks_axis(field) != axis ||
            type_shape(field)->items[axis] != type_shape(fields->items[0])->items[axis])
            return false;
    return true;
}

/* The totals */

/* The last element of each block of `scan`, from the first on and in order. */
static term *block_totals(facts *known, const term *scan, int axis, const term *shape)
{
    term *over = waist_over(shape), *indices = waist_binders(over, BINDER_INDEX);
    term *inner = scan->items[LOOP_OVER]->items[axis + 2];
    term *within = inner->items[BINDER_INDEX];
    term_vector others = {0};
    FOR_ITEMS (index, waist_binders(scan->items[LOOP_OVER], BINDER_INDEX))
        if (index != within)
            terms_add(&others, index);
    term *total =
        FORM(W_REDUCE, FORM(W_OVER, term_with(inner, BINDER_FIRST, term_integer(1))),
             term_integer(1), scan->items[SCAN_COMBINE],
             waist_substitute(scan->items[SCAN_VALUE], LIST(within), LIST(term_integer(0))),
             scan->items[SCAN_VALUE]);
    return pe_simplify(
        known, FORM(W_COLLECT, over, waist_substitute(total, terms_list(&others), indices)));
}

/* Adds the two stages that fill a carried scan's ENDS. */
static void add_ends(facts *known, const term *carried, int axis, term_vector *statements)
{
    term *scan = carried->items[CARRIED_SCAN], *ends = carried->items[CARRIED_ENDS];
    term *shape = type_shape(ends), *over = waist_over(shape);
    ends->type = type_array(term_word(type_number(ends)), shape);
    term *totals = term_variable(text_format("%s-totals", carried->items[CARRIED_BLOCKS]->text),
                                 VARIABLE_VALUE, ends->type);
    totals->origin = ends->origin;
    terms_add(statements, FORM(W_DEFINE, totals, block_totals(known, scan, axis, shape)));
    terms_add(statements, FORM(W_DEFINE, ends,
                               FORM(W_SCAN, over, term_integer(axis), scan->items[SCAN_COMBINE],
                                    waist_get(totals, waist_binders(over, BINDER_INDEX)))));
}

term *scans_total_blocks(facts *known, term *block)
{
    term_vector statements = {0};
    FOR_OPERANDS (statement, block) {
        if (statement->head == W_REPEAT)
            statement = term_with(statement, 2, scans_total_blocks(known, statement->items[2]));
        for (int at = CARRY_SCANS; is_split_along_scan(statement) && at < statement->count; at++) {
            term *carried = statement->items[at];
            add_ends(known, carried, axis_of(statement), &statements);
            statement = term_with(statement, at, term_with(carried, CARRIED_ENDS, term_integer(0)));
        }
        terms_add(&statements, statement);
    }
    return terms_form(W_DO, &statements);
}

/* The blocks */

static bool fills_blocks(facts *known, term *statement)
{
    (void)known;
    return is_split_along_scan(statement);
}

/* The scan of just the block that the row in hand lies in. */
static term *scan_of_own_block(const term *carry, term *scan)
{
    int axis = axis_of(carry);
    term *over = scan->items[LOOP_OVER];
    term *row = carry->items[CARRY_OVER]->items[axis + 1]->items[BINDER_INDEX];
    term *block = FORM(W_DIV, row, over->items[axis + 2]->items[BINDER_END]);
    term *binder = LIST(over->items[axis + 1]->items[BINDER_INDEX], block,
                        FORM(W_ADD, block, term_integer(1)));
    return term_with(scan, LOOP_OVER, term_with(over, axis + 1, binder));
}

static bool add_blocks(distributor *d, term *carry)
{
    if (!is_split_along_scan(carry) || !blocks_split_in(carry->items[CARRY_TARGET])->count)
        return false;
    term *target = carry->items[CARRY_TARGET];
    span rows = spread_rows(axis_of(carry));
    reads *r = reads_new(d, rows.first, rows.end, blocks_extent(waist_fields(target)->items[0]),
                         waist_fields(target));
    reads_note(r, carry->items[CARRY_OVER], rows.axis, carry->items[CARRY_VALUE], 0, 0);
    FOR_ITEMS_FROM (carried, carry, CARRY_SCANS)
        reads_note(r, carry->items[CARRY_OVER], rows.axis,
                   scan_of_own_block(carry, carried->items[CARRIED_SCAN]), 0, 0);
    spread_add(d, r, target, &rows, carry);
    return true;
}

const way scans_blocks_way = {fills_blocks, add_blocks};

/* Exact running totals */

static bool is_long_vector(facts *known, const term *nest)
{
    term *target = nest->items[NEST_TARGET];
    if (!blocks_is_split(target) || blocks_held_axis(target) != 0 ||
        type_element(target->type)->word != W_I64 ||
        waist_binders(nest->items[NEST_OVER], BINDER_END) != type_shape(target))
        return false;
    FOR_ITEMS_FROM (binder, nest->items[NEST_OVER], 2)
        if (!partition_is_short(known->engine, binder))
            return false;
    return true;
}

static bool add_exact(distributor *d, term *nest)
{
    if (nest->head != W_NEST || backwards_is_turned(nest) || !is_long_vector(d->known, nest))
        return false;
    term *target = nest->items[NEST_TARGET], *zero = term_integer(0), *one = term_integer(1);
    term *indices = waist_binders(nest->items[NEST_OVER], BINDER_INDEX), *row = indices->items[0];
    term *back = FORM(W_MAX, FORM(W_SUB, row, one), zero);
    term *before = term_variable("before", VARIABLE_PARAMETER, term_word(W_I64));
    term *value = waist_replace(nest->items[NEST_VALUE],
                                LIST(waist_get(target, term_with(indices, 0, back))), LIST(before));
    if (!waist_mentions(value, before) || waist_mentions(value, target))
        return false;
    facts *inside = facts_enter(d->known, nest->items[NEST_OVER]);
    term *is_first = FORM(W_LE, row, zero), *tests = LIST(is_first, FORM(W_LE, one, row));
    /* Facts about the row would drop clamps, and both arms of a choice may be evaluated. */
    term *first = pe_simplify(inside, waist_replace(value, tests, LIST(one, zero)));
    term *later = waist_replace(value, tests, LIST(zero, one));
    engine *e = d->known->engine;
    e->facts = inside;
    term *found = CALL(e, "running-total", before, first, pe_simplify(inside, later));
    e->facts = d->known;
    if (!match_is_true(found) || waist_mentions(first, before))
        return false;
    term *terms = pe_simplify(inside, FORM(W_IF, is_first, first, found->items[1]));
    ways_add(d, term_with(nest, NEST_VALUE, terms));
    distributor_add(d, FORM(W_COLLECTIVE, target, term_symbol("running-total"), found->items[0]));
    return true;
}

const way scans_exact_way = {NULL, add_exact};
