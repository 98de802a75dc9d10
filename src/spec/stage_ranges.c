#include "spec/stage_ranges.h"

#include "infer/facts.h"
#include "infer/types.h"
#include "infer/waist.h"
#include "pe/partial.h"
#include "spec/meaning.h"
#include "transform/phase.h"
#include "transform/rewrite.h"

void stage_ranges_note(engine *e, term *target, term *loop)
{
    if (target->kind == TERM_VARIABLE)
        engine_register(e, "stage loop", target, loop);
    for (int k = 1; k < target->count && loop->head == W_WHILE; k++)
        engine_register(e, "bounded stage", target->items[k], loop->items[WHILE_STATES]->items[k]);
}

static term *bounds_of(engine *e, term *t);

/* A variable like this one that has bounds. Its loop is taken as the present phase will leave it.
 */
static term *bounded(engine *e, term *variable)
{
    term *twin = engine_find(e, "bounded stage", variable);
    term *loop = engine_find(e, "stage loop", variable);
    if (twin || !loop)
        return twin ? twin : variable;
    const term *block =
        rewrite_bottom_up(e, phase_rules(e, e->current_phase->name), FORM(W_DO, loop));
    twin = term_variable(variable->text, VARIABLE_VALUE, variable->type);
    twin->notes->bounds = bounds_of(e, term_last(block));
    engine_register(e, "bounded stage", variable, twin);
    return twin;
}

typedef struct {
    engine *engine;
    term_table done;
} hider;

/* A loop that will be a stage is known by its bounds already. To simplify it again inside each of
   its readers would take a time exponential in the length of a pipeline. Maps stay, since their
   elements may have narrower bounds one by one. */
static term *hide_loops(void *context, term *t)
{
    hider *h = context;
    term *result = t->count ? table_get(&h->done, t) : t;
    if (result)
        return result;
    if (!waist_is_loop(t) || t->head == W_COLLECT || t->head == W_WHILE || !waist_is_closed(t) ||
        type_element(type_of(t))->count)
        return table_put(&h->done, t, term_map(t, hide_loops, h));
    result = engine_find(h->engine, "bounded stage", t);
    if (!result) {
        result = term_variable("loop", VARIABLE_VALUE, type_of(t));
        result->notes->bounds = t->head == W_SCATTER ? NULL : bounds_of(h->engine, t);
        engine_register(h->engine, "bounded stage", t, result);
    }
    return table_put(&h->done, t, result);
}

static term *bounds_of(engine *e, term *t)
{
    t = meaning_open(e, meaning_check(e, &(term_table){0}, t));
    t = term_map(t, hide_loops, &(hider){.engine = e});
    term *variables = waist_free_variables(t);
    term_vector twins = {0};
    FOR_ITEMS (variable, variables)
        terms_add(&twins, bounded(e, variable));
    facts *known = facts_trusting_promises(e->facts);
    t = pe_simplify(known, waist_substitute(t, variables, terms_list(&twins)));
    return range_as_bounds(range_of(known, t), type_number(t));
}

term *stage_ranges_helper(engine *e, term *arguments)
{
    term *bounds = bounds_of(e, arguments->items[0]);
    return bounds ? bounds : match_truth(false);
}
