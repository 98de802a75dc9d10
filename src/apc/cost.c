#include "apc/cost.h"

#include "apc/clone.h"
#include "apc/networks.h"
#include "apc/partition.h"
#include "infer/backchain.h"
#include "infer/ragged.h"
#include "infer/waist.h"
#include "pe/partial.h"

int64_t cost_of_operation(engine *e, const term *t)
{
    if (t->head == W_NTH_LEAST)
        return networks_cost(t);
    if (!waist_is_primitive(t) && !waist_is_loop(t) && t->head != W_GET &&
        (t->head || !t->count || t->items[0]->kind != TERM_SYMBOL))
        return 0;
    term *known = engine_find(e, "cost", t->items[0]);
    if (!known) {
        known = backchain_which(e, QUESTION("cost", t->items[0]));
        known = known && known->kind == TERM_INTEGER ? known : term_integer(1);
        engine_register(e, "cost", t->items[0], known);
    }
    return known->integer;
}

static int64_t new_cost(engine *e, term_table *seen, term *t)
{
    if (!t->count || t->head == W_GET || !table_visit(seen, t))
        return 0;
    int64_t cost = cost_of_operation(e, t);
    FOR_ITEMS (item, t)
        cost += new_cost(e, seen, item);
    return cost;
}

int64_t cost_of_value(engine *e, term *t)
{
    return new_cost(e, &(term_table){0}, t);
}

static term *in_middle(const term *over, term *t)
{
    for (int axis = over->count - 1; axis > 0; axis--) {
        term *const *binder = over->items[axis]->items;
        term *middle =
            FORM(W_SHR, FORM(W_ADD, binder[BINDER_FIRST], binder[BINDER_END]), term_integer(1));
        t = waist_substitute(t, LIST(binder[BINDER_INDEX]), LIST(middle));
    }
    return t;
}

/* For an estimate it does not matter that the end of a run may wrap. */
static int64_t most_trips(facts *known, term *const *binder)
{
    term *end = binder[BINDER_END];
    int at = end->head == W_ADD ? term_find(end, binder[BINDER_FIRST]) : -1;
    return at > 0 ? range_most_trips(known, term_integer(0), end->items[3 - at])
                  : range_most_trips(known, binder[BINDER_FIRST], end);
}

/* A count that is small at most, such as a binary search's, is not worth a long formula. */
static term *estimated_trips(facts *known, term *const *binder)
{
    enum { FEW_TRIPS = 64, LONG_FORMULA = 16 };
    term *trips = FORM(W_SUB, binder[BINDER_END], binder[BINDER_FIRST]);
    if (waist_size(trips) > LONG_FORMULA && most_trips(known, binder) <= FEW_TRIPS)
        trips = term_integer(most_trips(known, binder) / 2);
    return FORM(W_CONVERT, term_word(W_F64), FORM(W_MAX, trips, term_integer(1)));
}

/* How many steps a reduction in `t` takes, with those inside it. NULL if there is none. */
static term *reduction_steps(facts *known, term *t, term_table *seen)
{
    term *steps = NULL;
    for (int i = t->count - 1; i > 0 && !steps && t->head != W_GET; i--)
        if (table_visit(seen, t->items[i]))
            steps = reduction_steps(known, t->items[i], seen);
    if (t->head != W_REDUCE)
        return steps;
    const term *over = t->items[LOOP_OVER];
    steps = steps ? steps : term_float(1, W_F64);
    if (ragged_is_loop(t)) {
        int64_t most = most_trips(known, over->items[1]->items);
        if (most > RAGGED_PIECE)
            return term_float((double)backchain_number(known->engine, "typical-row"), W_F64);
        steps = FORM(W_MUL, steps, term_float((double)most, W_F64));
    }
    FOR_OPERANDS (binder, over)
        if (!waist_reads_array(term_rest(binder, BINDER_FIRST)))
            steps = FORM(W_MUL, steps, estimated_trips(known, binder->items));
    return in_middle(over, steps);
}

term *cost_of_step(facts *known, const term *nest, int axis)
{
    const term *over = nest->items[NEST_OVER];
    term *value = nest->items[NEST_VALUE];
    for (int at = NEST_PARTITIONS; at < nest->count; at++)
        if (clone_constraint(nest->items[at], W_SLICES))
            value = pe_simplify(facts_enter(known, nest->items[at]->items[PARTITION_OVER]),
                                nest->items[NEST_VALUE]);
    term *cost = term_float((double)cost_of_value(known->engine, value) + 1, W_F64);
    term *steps = reduction_steps(known, value, &(term_table){0});
    if (steps && waist_is_closed(in_middle(over, steps)))
        cost = FORM(W_ADD, cost, FORM(W_MUL, term_float(2, W_F64), in_middle(over, steps)));
    bool has_strips = false;
    FOR_ITEMS_FROM (partition, nest, NEST_PARTITIONS)
        has_strips |= clone_constraint(partition, W_STRIPS) != NULL;
    if (has_strips && !waist_mentions_any(value, waist_fields(nest->items[NEST_TARGET])))
        cost = FORM(W_FDIV, cost,
                    term_float((double)backchain_number(known->engine, "vector-gain"), W_F64));
    for (int other = 1; other < over->count; other++)
        if (other != axis + 1)
            cost = FORM(W_MUL, cost,
                        FORM(W_CONVERT, term_word(W_F64), over->items[other]->items[BINDER_END]));
    return pe_simplify(known, cost);
}
