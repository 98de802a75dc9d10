#include "cluster/staged_totals.h"

#include "cluster/blocks.h"
#include "grid/regrouping.h"
#include "infer/backchain.h"
#include "infer/types.h"
#include "infer/waist.h"

static term *over_of(term *binders)
{
    return term_cons(term_word(W_OVER), binders);
}

/* The fold as a total, over one binder, of totals. */
static term *in_runs(const sharer *s, const fold *f)
{
    term *over = f->total->items[LOOP_OVER], *runs = over->items[1], *inner = term_rest(over, 2);
    if (runs->items[BINDER_INDEX] == f->walk.index) {
        const term *both = CALL(s->known->engine, "runs-of-rows", runs);
        runs = both->items[0];
        inner = term_cons(both->items[1], inner);
    }
    if (!inner->count)
        return f->total;
    term *run = term_with(term_with(f->total, LOOP_OVER, over_of(inner)), REDUCE_ZERO, f->identity);
    return term_derive(FORM(W_REDUCE, over_of(LIST(runs)), term_integer(1),
                            f->total->items[REDUCE_COMBINE], f->total->items[REDUCE_ZERO], run),
                       f->total);
}

/* Where a run is one term, the stage may be as large as the operand, but no larger. */
static bool may_store(const sharer *s, const fold *f, const term *total, const term *over)
{
    const term *runs = total->items[LOOP_OVER];
    term *const *run = runs->items[1]->items;
    return runs->count == 2 && term_is_integer(run[BINDER_FIRST], 0) &&
           term_is_integer(total->items[REDUCE_TEST], 1) &&
           type_number(total->items[REDUCE_VALUE]) != W_NONE &&
           (run[BINDER_INDEX] != f->walk.index || folds_results_per_term(s, f, over) <= 1);
}

term *staged_totals_add(sharer *s, const fold *f, const term *model, const term *over)
{
    if (waist_mentions_any(f->over, waist_binders(over, BINDER_INDEX)) ||
        regrouping_most_trips(s->known, f->total->items[LOOP_OVER], 1) <=
            backchain_number(s->known->engine, "most-blocks-gathered"))
        return NULL;
    term *total = f->identity ? in_runs(s, f) : f->total;
    if (!may_store(s, f, total, over))
        return NULL;
    term *all = over_of(term_cons(total->items[LOOP_OVER]->items[1], term_rest(over, 1)));
    term *value = total->items[REDUCE_VALUE];
    term *stage = term_variable(text_format("%s-blocks", model->text), VARIABLE_VALUE,
                                type_array(type_of(value), waist_binders(all, BINDER_END)));
    stage->origin = model->origin;
    if (blocks_axis(stage) != 0)
        return NULL;
    sharer_add(s, sharer_stage(LIST(stage), all, LIST(value)));
    table_visit(&s->runs, stage);
    return term_with(total, REDUCE_VALUE, waist_get(stage, waist_binders(all, BINDER_INDEX)));
}
