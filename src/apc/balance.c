#include "apc/balance.h"

#include "apc/clone.h"
#include "apc/cost.h"
#include "apc/partition.h"
#include "apc/remarks.h"
#include "apc/routine.h"
#include "infer/backchain.h"
#include "infer/prove.h"
#include "infer/ragged.h"
#include "infer/types.h"
#include "infer/waist.h"
#include "pe/partial.h"

typedef struct {
    engine *engine;
    term *row;
    term *offsets; /* of the loop whose entries cost most */
    int64_t cost;  /* of one of those */
    term_table holds_loop;
} survey;

/* Whether `t` holds a loop over the row's entries. Where one has been cut, the innermost count. */
static bool find_loops(survey *v, term *t)
{
    if (!t->count || !waist_mentions(t, v->row))
        return false;
    const term *known = table_get(&v->holds_loop, t);
    if (known)
        return known->integer;
    bool holds = false;
    FOR_ITEMS (item, t)
        holds |= find_loops(v, item);
    term *offsets = ragged_offsets(t, v->row);
    if (offsets && !find_loops(v, t->items[REDUCE_VALUE])) {
        int64_t cost =
            cost_of_value(v->engine, LIST(t->items[REDUCE_TEST], t->items[REDUCE_VALUE]));
        if (!v->offsets || cost > v->cost) {
            v->offsets = offsets;
            v->cost = cost;
        }
    }
    table_put(&v->holds_loop, t, term_integer(holds || offsets));
    return holds || offsets;
}

static int64_t cost_outside_loops(engine *e, term *value)
{
    const term *loops = ragged_outermost(value);
    term_vector totals = {0};
    FOR_ITEMS (loop, loops)
        terms_add(&totals, term_variable("total", VARIABLE_VALUE, type_of(loop)));
    return cost_of_value(e, waist_replace(value, loops, terms_list(&totals)));
}

term *balance_work(facts *known, const term *nest, term *kind, const slicing *s, term *statement)
{
    engine *e = known->engine;
    const term *over = nest->items[NEST_OVER];
    survey v = {.engine = e, .row = over->items[1]->items[BINDER_INDEX]};
    find_loops(&v, nest->items[NEST_VALUE]);
    if (!v.offsets || !prove(known, FORM(W_LT, over->items[1]->items[BINDER_END],
                                         type_shape(v.offsets)->items[0])))
        return NULL;
    int64_t of_row =
        backchain_number(e, "cost-of-row") + cost_outside_loops(e, nest->items[NEST_VALUE]);
    int64_t of_entry = backchain_number(e, "cost-of-entry") + v.cost;
    term *rows = LIST(v.offsets, type_element(v.offsets->type), s->start, s->stop,
                      term_float((double)of_row, W_F64), term_float((double)of_entry, W_F64));
    term *cost = CALL(e, "cost-of-mean-row", rows);
    FOR_ITEMS_FROM (extent, waist_binders(over, BINDER_END), 1)
        cost = FORM(W_MUL, cost, FORM(W_CONVERT, term_word(W_F64), extent));

    slicing even = {.start = s->start, .stop = s->stop};
    even.first = clone_bound("even_first", v.row);
    even.end = clone_bound("even_end", v.row);
    REMARK(e, SLICED_BY_ENTRIES, nest->items[NEST_TARGET], v.row, v.offsets);
    return FORM(W_WORK, kind,
                FORM(W_DO, FORM(W_DEFINE, s->first, CALL(e, "balanced-row", rows, even.first)),
                     FORM(W_DEFINE, s->end, CALL(e, "balanced-row", rows, even.end)),
                     routine_when(FORM(W_LT, s->first, s->end), statement)),
                slices_constraint(&even, cost));
}
