#include "apc/rows.h"

#include "apc/cost.h"
#include "apc/descent.h"
#include "apc/footprint.h"
#include "apc/layout.h"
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
    term *value, *row, *end;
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

static term *within_axis(term *array, int axis, term *place)
{
    term *last = FORM(W_SUB, type_shape(array)->items[axis], term_integer(1));
    return FORM(W_MAX, FORM(W_MIN, place, last), term_integer(0));
}

/* A block is read only at the loop's own row. */
static term *within_held(const confiner *c, term *array, int axis, term *place)
{
    const term *held = array->notes->held;
    term *one = term_integer(1);
    if (held->count <= HELD_LOW)
        return FORM(W_MIN, place, FORM(W_SUB, c->end, one));
    place = FORM(W_MAX, FORM(W_MIN, place, FORM(W_SUB, held->items[HELD_HIGH], one)),
                 held->items[HELD_LOW]);
    return term_is_symbol(term_last(held), "periodic") ? place : within_axis(array, axis, place);
}

static term *confined_place(confiner *c, term *array, int axis, term *place)
{
    const variable_notes *notes = array->kind == TERM_VARIABLE ? array->notes : NULL;
    if (notes && notes->held && notes->held->items[HELD_AXIS]->integer == axis)
        return within_held(c, array, axis, place);
    place = within_axis(array, axis, place);
    return axis == 0 && notes && notes->ring ? within_ring(c, array, place) : place;
}

static term *confined(void *context, term *t)
{
    confiner *c = context;
    if (!t->count || !waist_mentions(t, c->row))
        return t;
    term *result = table_get(&c->done, t);
    if (result)
        return result;
    result = term_map(t, confined, c);
    for (int at = 2; t->head == W_GET && at < t->count; at++)
        if (waist_mentions(t->items[at], c->row))
            result =
                term_with(result, at, confined_place(c, t->items[1], at - 2, result->items[at]));
    return table_put(&c->done, t, result);
}

term *rows_together(facts *known, const term *over, term *places, term *value, int count)
{
    FOR_ITEMS (array, waist_free_variables(value))
        if (array->notes->held && term_is_symbol(term_last(array->notes->held), "inspected"))
            return NULL; /* it has only what the loop's own rows read */
    const term *binder = over->items[rows_axis(known->engine, over) + 1];
    term *row = binder->items[BINDER_INDEX];
    term *final = FORM(W_SUB, binder->items[BINDER_END], term_integer(1));
    confiner c = {
        .known = known, .over = over, .value = value, .row = row, .end = binder->items[BINDER_END]};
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

/* Reads, and the work that is not the same for a whole picture. */
static int64_t work_of(engine *e, term *t, term_table *seen)
{
    if (!t->count || !table_visit(seen, t))
        return 0;
    int64_t work = 0;
    for (int at = 1; at < t->count && t->head != W_GET; at++)
        work += work_of(e, t->items[at], seen);
    bool is_constant = t->head == W_GET && waist_is_closed(t);
    return is_constant ? 0 : work + cost_of_operation(e, t);
}

static bool is_worth(engine *e, const char *question, int64_t a, int64_t b)
{
    return backchain_holds(e, QUESTION(question, term_integer(a), term_integer(b)));
}

static int64_t work_in(engine *e, term *t)
{
    return work_of(e, t, &(term_table){0});
}

/* The work for each row after a descent's first. */
static int64_t work_descending(facts *known, const term *binder, const term *over, term *body,
                               int *kept)
{
    return work_in(known->engine, descent_work(facts_enter(known, over), binder, body, kept));
}

static int widest_element(term *t)
{
    int bits = 8;
    FOR_ITEMS (array, waist_free_variables(t))
        if (type_rank(array) >= 2 && element_bits(type_element(array->type)->word) > bits)
            bits = element_bits(type_element(array->type)->word);
    return bits;
}

static bool has_rows(facts *known, const term *over, int axis)
{
    return axis >= 0 && backchain_number(known->engine, "rows-together") > 1 &&
           !partition_is_thin(known, over->items[axis + 1]);
}

bool rows_repay_descent(facts *known, const term *over, int axis, term *body)
{
    if (!has_rows(known, over, axis))
        return false;
    int kept;
    body = networks_open(body);
    int64_t each = work_descending(known, over->items[axis + 1], over, body, &kept);
    return is_worth(known->engine, "worth-sharing", work_in(known->engine, body), each) &&
           is_worth(known->engine, "side-descends", kept, each);
}

/* Work is counted for a whole band, in which a descent also has to start. */
rows_plan rows_plan_for(facts *known, const term *over, int axis, term *target, term *body,
                        int64_t most)
{
    engine *e = known->engine;
    rows_plan plan = {1, 1};
    if (most < 2 || !has_rows(known, over, axis))
        return plan;
    int64_t band = backchain_number(e, "rows-together");
    band = band < most ? band : most;
    term *opened = networks_open(body);
    int64_t one = work_in(e, opened);
    int kept;
    int64_t least = band * one;
    int64_t descending =
        one + (band - 1) * work_descending(known, over->items[axis + 1], over, opened, &kept);
    if (kept && is_worth(e, "worth-sharing", least, descending) &&
        is_worth(e, "descends", kept, widest_element(LIST(target, body)))) {
        plan.band = (int)band;
        least = descending;
    }
    int64_t count = backchain_number(e, "rows-written-out");
    count = count < band ? count : band;
    while (count > 1 && !is_worth(e, "fits-together", count, one))
        count /= 2;
    /* Only networks share more when they are written out than a descent can keep. */
    bool could_gain = count > 1 && (opened != body || (kept && plan.band == 1));
    term *rows =
        could_gain ? rows_together(known, over, term_list(NULL, 0), body, (int)count) : NULL;
    if (rows && is_worth(e, "worth-sharing", least * count,
                         band * work_in(e, term_cons(term_word(W_LIST), networks_open(rows)))))
        return (rows_plan){(int)count, 1};
    return plan;
}
