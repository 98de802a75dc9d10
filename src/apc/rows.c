#include "apc/rows.h"

#include "apc/footprint.h"
#include "apc/fuse.h"
#include "apc/networks.h"
#include "apc/partition.h"
#include "infer/backchain.h"
#include "infer/types.h"
#include "infer/waist.h"
#include "pe/partial.h"

int rows_axis(engine *e, const term *over)
{
    int found = 0;
    for (int axis = over->count - 2; axis >= 0; axis--)
        if (!partition_is_short(e, over->items[axis + 1]) && ++found == 2)
            return axis;
    return -1;
}

typedef struct {
    facts *known;
    const term *over;
    term *value, *row;
    term_table done, reaches;
    bool is_lost;
} confiner;

/* A ring has no rows but those that the loop's real rows read. */
static term *within_ring(confiner *c, term *array, term *place)
{
    reach *rows = table_get(&c->reaches, array);
    if (!rows) {
        footprint reads = footprint_of(c->known, c->over, c->value, LIST(array));
        rows = table_put(&c->reaches, array, NEW(reach));
        *rows = footprint_along(&reads, 0);
        c->is_lost |= !rows->is_known;
    }
    term *last = FORM(W_ADD, c->over->items[1]->items[BINDER_END], term_integer(rows->high - 1));
    return FORM(W_MAX, FORM(W_MIN, place, last), FORM(W_ADD, c->row, term_integer(rows->low)));
}

static term *confined(void *context, term *t)
{
    confiner *c = context;
    term *result = waist_mentions(t, c->row) && t->count ? table_get(&c->done, t) : t;
    if (result)
        return result;
    result = term_map(t, confined, c);
    for (int at = 2; t->head == W_GET && at < t->count; at++) {
        term *array = t->items[1];
        if (!waist_mentions(t->items[at], c->row))
            continue;
        term *last = FORM(W_SUB, type_shape(array)->items[at - 2], term_integer(1));
        term *place = FORM(W_MAX, FORM(W_MIN, result->items[at], last), term_integer(0));
        bool is_ring = at == 2 && array->kind == TERM_VARIABLE && array->notes->ring;
        result = term_with(result, at, is_ring ? within_ring(c, array, place) : place);
    }
    return table_put(&c->done, t, result);
}

term *rows_together(facts *known, const term *over, term *places, term *value, int count)
{
    const term *binder = over->items[rows_axis(known->engine, over) + 1];
    term *row = binder->items[BINDER_INDEX];
    term *final = FORM(W_SUB, binder->items[BINDER_END], term_integer(1));
    confiner c = {.known = known, .over = over, .value = value, .row = row};
    term_vector rows = {0};
    for (int below = count - 1; below >= 0; below--) {
        term *later = FORM(W_ADD, row, term_integer(below));
        terms_add(&rows, LIST(waist_substitute(places, LIST(row), LIST(FORM(W_MIN, later, final))),
                              confined(&c, waist_substitute(value, LIST(row), LIST(later)))));
    }
    return c.is_lost ? NULL : pe_simplify(facts_enter(known, over), terms_list(&rows));
}

term *rows_loops(const term *over, int axis, int count, term *body)
{
    for (int at = over->count - 1; at > 0; at--)
        body = FORM(W_FOR, FORM(W_OVER, over->items[at]), term_integer(at == axis + 1 ? count : 1),
                    body);
    return body;
}

/* Reads, and the work that differs from column to column. */
static int64_t work_of(engine *e, term *t, const term *column, term_table *seen)
{
    if (!t->count || !waist_mentions(t, column) || !table_visit(seen, t))
        return 0;
    int64_t work = fuse_primitive_cost(e, t);
    for (int at = 0; at < t->count && t->head != W_GET; at++)
        work += work_of(e, t->items[at], column, seen);
    return work;
}

int rows_worth_joining(facts *known, const term *over, term *value)
{
    engine *e = known->engine;
    int axis = rows_axis(e, over);
    int count = (int)backchain_number(e, "rows-together");
    if (count < 2 || axis < 0 || partition_is_thin(known, over->items[axis + 1]))
        return 1;
    int across = axis + 1;
    while (partition_is_short(e, over->items[across + 1]))
        across++;
    const term *column = over->items[across + 1]->items[BINDER_INDEX];
    int64_t one = work_of(e, networks_open(value), column, &(term_table){0});
    for (; count > 1 && !backchain_holds(e, QUESTION("fits-together", term_integer(count * one)));)
        count /= 2;
    if (count < 2)
        return 1;
    term *rows = rows_together(known, over, term_list(NULL, 0), value, count);
    if (!rows)
        return 1;
    int64_t together = work_of(e, networks_open(rows), column, &(term_table){0});
    return backchain_holds(
               e, QUESTION("worth-sharing", term_integer(count * one), term_integer(together)))
               ? count
               : 1;
}
