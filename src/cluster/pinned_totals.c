#include "cluster/pinned_totals.h"

#include "cluster/folds.h"
#include "infer/waist.h"

typedef struct {
    sharer sharer;     /* which has shared nothing */
    term_table totals; /* the stages that have such a total, or may once others are inlined */
} pinner;

static bool has_split_total(const pinner *p, const term *over, term *t, term_table *seen)
{
    if (t->head == W_REDUCE) {
        fold f = folds_of(&p->sharer, over, t);
        return f.walk.index && folds_may_be_joined(&p->sharer, &f, over) &&
               !waist_mentions_any(f.over, waist_binders(over, BINDER_INDEX));
    }
    FOR_OPERANDS (item, t)
        if (item->count && table_visit(seen, item) && has_split_total(p, over, item, seen))
            return true;
    return false;
}

/* Pins the totals that `t` reads inside a reduction or at a look-up, and gives whether it reads
   others. `seen` has a table for each value of `is_nested`. */
static bool pin_nested(const pinner *p, term *t, bool is_nested, term_table seen[2])
{
    if (!t->count || !table_visit(&seen[is_nested], t))
        return false;
    bool reads_others = false;
    FOR_ITEMS (item, t)
        reads_others |= pin_nested(p, item, is_nested || t->head == W_REDUCE, seen);
    if (t->head != W_GET || !table_get(&p->totals, t->items[1]))
        return reads_others;
    if (is_nested || waist_reads_array(term_rest(t, 2)))
        t->items[1]->notes->pinned = true;
    return reads_others || !t->items[1]->notes->pinned;
}

static void pin_in(pinner *p, const term *block)
{
    FOR_OPERANDS (statement, block) {
        if (statement->head == W_REPEAT)
            pin_in(p, term_last(statement));
        if (statement->head != W_DEFINE)
            continue;
        term *loop = statement->items[DEFINE_VALUE];
        bool reads_total = pin_nested(p, loop, false, (term_table[2]){0});
        if (loop->head == W_COLLECT &&
            (reads_total || has_split_total(p, loop->items[LOOP_OVER], loop->items[COLLECT_VALUE],
                                            &(term_table){0})))
            FOR_ITEMS (stage, waist_fields(statement->items[DEFINE_TARGET]))
                table_visit(&p->totals, stage);
    }
}

term *pinned_totals_pin(facts *known, term *block)
{
    if (!known->is_preparing)
        pin_in(&(pinner){.sharer.known = known}, block);
    return block;
}
