#include "cluster/stage_axes.h"

#include "apc/arms.h"
#include "cluster/blocks.h"
#include "cluster/shares.h"
#include "cluster/statements.h"
#include "cluster/walks.h"
#include "infer/types.h"
#include "infer/waist.h"
#include "spec/signature.h"

typedef struct {
    term_vector statements; /* in order, with those of loops */
    term_vector states;     /* and their next values */
} survey;

static void survey_block(survey *s, const term *block)
{
    FOR_OPERANDS (guarded, block) {
        term *statement = arms_unguarded(guarded);
        if (statement->head == W_REPEAT)
            survey_block(s, term_last(statement));
        else if (statement->head == W_ADVANCE)
            terms_add_all(&s->states, waist_free_variables(statement), 0);
        else
            terms_add(&s->statements, statement);
    }
}

/* An output's blocks are the caller's, and a state changes places with other arrays. */
static bool has_free_axes(const survey *s, const term *stages)
{
    FOR_ITEMS (stage, stages)
        if (stage->notes->is_output || terms_have(&s->states, stage))
            return false;
    return true;
}

/* The parts of a sum */

static void pass_over(facts *known, const survey *s, filling f)
{
    const term *stages = waist_fields(f.target), *over = f.over;
    FOR_ITEMS (stage, stages)
        if (!signature_stride_count(stage))
            return;
    if (has_free_axes(s, stages) && walks_counts_parts(known, over->items[1]->items[BINDER_END]) &&
        walks_go_down_largest(over->items[2]->items[BINDER_INDEX], f.value))
        FOR_ITEMS (stage, stages)
            stage->notes->whole_axes = 1;
}

term *stage_axes_pass_over_parts(facts *known, term *block)
{
    survey s = {0};
    survey_block(&s, block);
    FOR_ITEMS (statement, terms_list(&s.statements)) {
        filling f = statements_filling(statement);
        if (f.value)
            pass_over(known, &s, f);
    }
    return block;
}

/* Joined totals */

/* Whether it has no loops, and reads only small arrays and totals, some of them as large as it. */
static bool finishes_totals(filling f, const term_vector *totals)
{
    const term *shape = waist_binders(f.over, BINDER_END);
    bool has_like = false;
    FOR_ITEMS (array, waist_free_variables(f.value)) {
        if (terms_have(totals, array))
            has_like |= type_shape(array) == shape;
        else if (type_rank(array) && blocks_axis(array) >= 0)
            return false;
    }
    return has_like && !waist_holds(f.value, W_REDUCE);
}

term *stage_axes_keep_totals_whole(facts *known, term *block)
{
    (void)known;
    survey s = {0};
    term_vector totals = {0};
    survey_block(&s, block);
    FOR_ITEMS (statement, terms_list(&s.statements)) {
        if (statement->head == W_LOCAL)
            FOR_ITEMS_FROM (step, statement, LOCAL_STATEMENTS)
                if (step->head == W_COLLECTIVE)
                    terms_add_all(&totals, waist_fields(step->items[COLLECTIVE_TARGET]), 0);
        filling f = statements_filling(statement);
        if (!f.value || !finishes_totals(f, &totals))
            continue;
        const term *stages = waist_fields(f.target);
        if (!has_free_axes(&s, stages))
            continue;
        FOR_ITEMS (stage, stages)
            stage->notes->whole_axes = type_rank(stage);
        terms_add_all(&totals, stages, 0);
    }
    return block;
}
