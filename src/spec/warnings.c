#include "spec/warnings.h"

#include "infer/range.h"
#include "infer/types.h"
#include "infer/waist.h"
#include "pe/partial.h"
#include "spec/meaning.h"

typedef struct {
    term_table visited;
    term_vector reported; /* places, as strings */
    term_table summaries;
    facts *outermost;
} inspector;

static bool is_new_place(inspector *in, const term *t)
{
    return t->origin && terms_add_new(&in->reported, term_string(source_describe(t->origin)));
}

static bool always_saturates(facts *known, const term *cast)
{
    word type = cast->items[1]->word;
    range r = range_of(known, cast->items[2]);
    if (element_is_float(type))
        return false;
    if (type_number(cast->items[2]) == W_I64)
        return r.low > element_greatest(type) || r.high < element_least(type);
    return !r.may_be_nan && (r.real_low > (double)element_greatest(type) + 0.5 ||
                             r.real_high < (double)element_least(type) - 0.5);
}

/* `t` with each stage replaced by a variable that has its range once it is simplified. That shows,
   for instance, that a window has a tap, so its minimum is not the minimum of nothing. */
static term *summarised(void *context, term *t)
{
    inspector *in = context;
    term *result = t->count ? table_get(&in->summaries, t) : t;
    if (result)
        return result;
    result = term_map(t, summarised, in);
    if (t->head == W_COLLECT && waist_is_closed(t) && waist_reads_array(t) &&
        waist_free_variables(t)->count && type_element(type_of(t))->word == W_I64) {
        range r = range_of(in->outermost, pe_simplify(in->outermost, result));
        result = term_variable("stage", VARIABLE_VALUE, type_of(t));
        result->notes->bounds = range_as_bounds(r, W_I64);
    }
    return table_put(&in->summaries, t, result);
}

static bool may_wrap(inspector *in, facts *known, term *t)
{
    if (!range_of(known, t).may_wrap)
        return false;
    t = summarised(in, t);
    for (int i = 1; i < t->count && waist_is_primitive(t); i++)
        t = term_with(t, i, pe_simplify(known, t->items[i]));
    return range_of(known, t).may_wrap;
}

static void inspect(inspector *in, facts *known, term *t)
{
    /* The range of a loop covers what its combining function does. */
    if (!t->count || t->head == W_FN || !table_visit(&in->visited, t))
        return;
    known = facts_for_array(known, t);
    bool has_indices = t->count > LOOP_OVER && t->items[LOOP_OVER]->head == W_OVER;
    FOR_ITEMS (item, t)
        inspect(in, has_indices ? facts_enter(known, t->items[LOOP_OVER]) : known, item);
    if (t->head == W_CONVERT && always_saturates(known, t) && is_new_place(in, t))
        diag_warn(t->origin, "this value never fits %s, so it always saturates", t->items[1]->text);
    if (known->engine->warns_of_overflow && (waist_is_primitive(t) || t->head == W_REDUCE) &&
        may_wrap(in, known, t) && is_new_place(in, t))
        diag_warn(t->origin, "this may pass 64 bits and wrap [-Woverflow]");
}

static term *inspect_body(facts *known, term *body)
{
    inspector in = {.outermost = facts_trusting_promises(known)};
    inspect(&in, in.outermost, meaning_open(known->engine, body));
    return body;
}

term *warnings_report(engine *e, term *program)
{
    return pe_each_kernel(e, program, inspect_body);
}
