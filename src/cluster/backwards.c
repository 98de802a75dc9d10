#include "cluster/backwards.h"

#include "apc/clone.h"
#include "apc/partition.h"
#include "cluster/blocks.h"
#include "cluster/places.h"
#include "cluster/relay.h"
#include "infer/types.h"
#include "infer/waist.h"
#include "pe/partial.h"

bool backwards_is_turned(const term *statement)
{
    return statement->head == W_NEST && statement->count > NEST_PARTITIONS &&
           clone_constraint(statement->items[NEST_PARTITIONS], W_BACKWARDS);
}

static const term *binder_of_rows(const term *nest)
{
    return nest->items[NEST_OVER]->items[1 + blocks_axis(nest->items[NEST_TARGET])];
}

term *backwards_row(const term *nest, term *row)
{
    term *extent = binder_of_rows(nest)->items[BINDER_END];
    return FORM(W_SUB, FORM(W_SUB, extent, row), term_integer(1));
}

/* Which loops */

typedef struct {
    const term *target;
    term *row;
    term_table seen;
    int falling, others; /* the reads of long arrays whose rows follow the loop's */
} tally;

static void count_reads(tally *t, term *value)
{
    if (!value->count || !waist_mentions(value, t->row) || !table_visit(&t->seen, value))
        return;
    FOR_ITEMS (item, value)
        count_reads(t, item);
    term *array = value->head == W_GET ? value->items[1] : NULL;
    int axis =
        array && array != t->target && array->kind == TERM_VARIABLE ? blocks_axis(array) : -1;
    if (axis < 0 || !waist_mentions(value->items[2 + axis], t->row))
        return;
    bool falls =
        places_trend(value->items[2 + axis], t->row) == FORM(W_SUB, term_integer(0), t->row);
    t->falling += falls;
    t->others += !falls;
}

static bool repays_turning(facts *known, const term *statement)
{
    term *array = statement->head == W_NEST ? statement->items[NEST_TARGET] : NULL;
    if (!array || array->kind != TERM_VARIABLE || array->notes->pinned || array->notes->is_output ||
        blocks_axis(array) < 0 || statement->count == NEST_PARTITIONS ||
        !relay_depth(known, statement, blocks_axis(array)) ||
        waist_binders(statement->items[NEST_OVER], BINDER_END) != type_shape(array))
        return false;
    tally t = {.target = array, .row = binder_of_rows(statement)->items[BINDER_INDEX]};
    count_reads(&t, statement->items[NEST_VALUE]);
    return t.falling > t.others;
}

/* Their readers */

typedef struct {
    facts *known;
    const term *nest;
    term_table done;
    bool is_used_whole;
} turner;

static term *turned_reads(void *context, term *t)
{
    turner *u = context;
    term *array = u->nest->items[NEST_TARGET];
    u->is_used_whole |= t == array;
    term *result = t->count && waist_mentions(t, array) ? table_get(&u->done, t) : t;
    if (result)
        return result;
    if (t->head != W_GET || t->items[1] != array)
        return table_put(&u->done, t, term_map(t, turned_reads, u));
    term *indices = term_map(term_rest(t, 2), turned_reads, u);
    int axis = blocks_axis(array);
    term *row = pe_simplify(u->known, backwards_row(u->nest, indices->items[axis]));
    return table_put(&u->done, t, term_inherit(waist_get(array, term_with(indices, axis, row)), t));
}

static term *marked(term *nest)
{
    term_vector items = {0};
    terms_add_all(&items, nest->items[NEST_PARTITIONS], 0);
    terms_add(&items, LIST(term_word(W_BACKWARDS)));
    return term_with(nest, NEST_PARTITIONS, terms_list(&items));
}

term *backwards_turn(facts *known, term *block)
{
    for (int at = 1; at < block->count && !known->is_preparing; at++) {
        term *statement = block->items[at];
        if (statement->head == W_REPEAT)
            block = term_with(block, at,
                              term_with(statement, 2, backwards_turn(known, statement->items[2])));
        if (!repays_turning(known, statement))
            continue;
        turner u = {.known = known, .nest = statement};
        term *turned = term_map(term_with(block, at, term_integer(0)), turned_reads, &u);
        if (!u.is_used_whole)
            block = term_with(turned, at, marked(statement));
    }
    return block;
}
