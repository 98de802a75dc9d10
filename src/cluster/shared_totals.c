#include "cluster/shared_totals.h"

#include "apc/totals.h"
#include "cluster/folds.h"
#include "cluster/staged_totals.h"
#include "cluster/statements.h"
#include "grid/regrouping.h"
#include "infer/types.h"
#include "infer/waist.h"

typedef struct {
    sharer *s;
    term *target, *over, *value; /* a number has no binders */
    bool was_merged;
    term_table done;
    term_vector parts, locals, own; /* the private arrays to be joined, their values, and reads */
    term_vector joins;
} stage;

static term *first_target(const stage *g)
{
    return waist_fields(g->target)->items[0];
}

/* `step` may use the table `done` for what it has seen. */
static void rewrite(stage *g, term *(*step)(void *, term *))
{
    g->done = (term_table){0};
    g->value = step(g, g->value);
}

/* A number is joined as an array of one. */
static term *binders_of_parts(const stage *g)
{
    return g->over->count > 1 ? g->over : waist_over(LIST(term_integer(1)));
}

static term *element_of_part(const stage *g, term *part)
{
    return waist_get(part, g->over->count > 1 ? waist_binders(g->over, BINDER_INDEX)
                                              : LIST(term_integer(0)));
}

static term *new_part(stage *g, const char *suffix, term *value)
{
    return sharer_private(g->s, first_target(g), suffix, type_of(value),
                          waist_binders(binders_of_parts(g), BINDER_END));
}

/* Which folds are taken */

static bool is_in_runs(const stage *g, const fold *f)
{
    return g->over->count > 1 && waist_mentions(f->over, g->over->items[1]->items[BINDER_INDEX]);
}

/* Such a stage's few rows are parts of some other axis, so it is far wider than it is long. */
static bool reads_other_parts(const stage *g, const fold *f)
{
    const term *array = f->walk.leader->items[1];
    return g->over->count > 1 && !array->notes->is_input && !table_get(&g->s->runs, array) &&
           walks_counts_parts(g->s->known, f->walk.extent);
}

static bool goes_down_own_rows(const stage *g, const fold *f)
{
    return f->walk.index && !f->walk.neighbour && folds_may_be_joined(g->s, f, g->over) &&
           (f->walk.shared || !reads_other_parts(g, f));
}

/* Reading shares */

static bool reads_only_marks(const sharer *s, term *t)
{
    FOR_ITEMS (get, walks_shared_reads(s, t))
        if (!((const share *)table_get(&s->shares, get->items[1]))->holds_marks)
            return false;
    return true;
}

/* Whether the fold's value for a whole run combines its values for the ranks' parts of that run. */
static bool goes_on_combining(const sharer *s, const fold *f)
{
    term *get = f->value;
    if (get->head == W_NE && term_is_integer(get->items[2], 0) &&
        range_fits(range_of(s->known, get->items[1]), W_BOOL) &&
        (f->combiner == W_MIN || f->combiner == W_MAX))
        get = get->items[1];
    const share *runs = get->head == W_GET ? table_get(&s->shares, get->items[1]) : NULL;
    if (!runs)
        return f->combiner == W_MAX && walks_shared_reads(s, f->value)->count &&
               reads_only_marks(s, f->value);
    term *all = LIST(f->walk.index, term_integer(0), f->walk.extent);
    return runs->combiner == f->combiner &&
           (!runs->has_bound ||
            (term_find(f->over, all) >= 0 && f->tests == LIST(term_integer(1)) &&
             !waist_mentions(waist_binders(f->over, BINDER_END), f->walk.index)));
}

/* The total of this rank's shares, if joining those gives the fold's; or NULL. */
static term *total_of_shares(const sharer *s, const fold *f)
{
    const walk *w = &f->walk;
    term *terms = LIST(f->tests, f->value), *low = w->shared->low;
    if (walks_shared_reads(s, terms) != w->own || !reads_only_marks(s, f->tests) ||
        !goes_on_combining(s, f))
        return NULL;
    term_vector reads = {0}, blanks = {0};
    FOR_ITEMS (get, w->own) {
        const share *runs = table_get(&s->shares, get->items[1]);
        if (runs->low != low)
            return NULL;
        terms_add(&reads, term_with(term_with(get, 1, runs->array), 2, FORM(W_SUB, w->index, low)));
        terms_add(&blanks, term_rest(get, 3));
    }
    if (waist_mentions(waist_replace(terms, w->own, terms_list(&blanks)), w->index))
        return NULL;
    term *total = folds_confined(f, (row_range){low, FORM(W_ADD, low, w->shared->count)});
    return waist_replace(total, w->own, terms_list(&reads));
}

/* Totals whose terms read neighbouring rows */

/* If the stage's own indices move the rows too, they are a window's, and a halo serves them. */
static term *with_neighbours_staged(void *context, term *t)
{
    stage *g = context;
    term *result = t->count ? table_get(&g->done, t) : t;
    if (result)
        return result;
    if (t->head != W_REDUCE)
        return table_put(&g->done, t, term_map(t, with_neighbours_staged, g));
    result = term_with(t, REDUCE_ZERO, with_neighbours_staged(g, t->items[REDUCE_ZERO]));
    fold f = folds_of(g->s, g->over, result);
    term *staged = f.walk.neighbour && !f.walk.shared && !reads_other_parts(g, &f) &&
                           !walks_move_with(g->s, &f.walk, waist_binders(g->over, BINDER_INDEX)) &&
                           folds_may_be_joined(g->s, &f, g->over)
                       ? staged_totals_add(g->s, &f, first_target(g), g->over)
                       : NULL;
    return table_put(&g->done, t, staged ? staged : result);
}

/* Totals whose terms commute */

/* What this rank adds to a total. `*start` gets what is to be combined with the joined result, if
   anything. */
static term *own_total(stage *g, const fold *f, term **start)
{
    if (!f->combiner || !goes_down_own_rows(g, f))
        return NULL;
    term *own = f->walk.shared ? total_of_shares(g->s, f)
                               : folds_confined(f, sharer_block(g->s, f->walk.extent));
    if (!own)
        return NULL;
    terms_add_all(&g->own, f->walk.own, 0);
    term *zero = f->total->items[REDUCE_ZERO];
    *start = NULL;
    if (folds_may_repeat_zero(f))
        return own;
    fold earlier = zero->head == W_REDUCE ? folds_of(g->s, g->over, zero) : (fold){0};
    term *own_zero = earlier.combiner == f->combiner ? own_total(g, &earlier, start) : NULL;
    *start = own_zero ? *start : zero;
    return term_with(own, REDUCE_ZERO, own_zero ? own_zero : f->identity);
}

static term *with_totals_joined(void *context, term *t)
{
    stage *g = context;
    term *result = t->count ? table_get(&g->done, t) : t;
    if (result)
        return result;
    if (t->head != W_REDUCE)
        return table_put(&g->done, t, term_map(t, with_totals_joined, g));
    fold f = folds_of(g->s, g->over, t);
    term *start, *own = own_total(g, &f, &start);
    if (!own)
        return table_put(&g->done, t,
                         term_with(t, REDUCE_ZERO, with_totals_joined(g, t->items[REDUCE_ZERO])));
    term *part = new_part(g, "total", t);
    terms_add(&g->parts, part);
    terms_add(&g->locals, own);
    terms_add(&g->joins, sharer_join(part, f.combiner));
    SHARER_REMARK(g->s, JOINED_TOTALS, first_target(g), f.walk.leader->items[1]);
    result = element_of_part(g, part);
    if (start)
        result = waist_apply(t->items[REDUCE_COMBINE], with_totals_joined(g, start), result);
    return table_put(&g->done, t, result);
}

static void join_totals(stage *g)
{
    rewrite(g, with_totals_joined);
    if (!g->parts.count)
        return;
    term *own = sharer_stage(terms_list(&g->parts), binders_of_parts(g), terms_list(&g->locals));
    sharer_add_merged(g->s, terms_list(&g->own), term_cons(own, terms_list(&g->joins)),
                      g->was_merged);
}

/* Totals that keep their order */

/* Whether all the terms of one row come before those of the next, in the outermost loop. */
static bool takes_rows_in_turn(const stage *g, const fold *f)
{
    facts *inside = facts_enter(g->s->known, g->over);
    const term *over = f->total->items[LOOP_OVER];
    int at = term_find(waist_binders(over, BINDER_INDEX), f->walk.index) + 1;
    for (int before = 1; before < at; before++)
        if (regrouping_most_trips(inside, over, before) > 1)
            return false;
    return at > 0;
}

/* A private array for each field of `value`. */
static term *new_parts(stage *g, const char *suffix, term *value)
{
    term_vector parts = {0};
    const term *type = type_of(value);
    for (int k = 0; k < (type->head == W_TUPLE_OF ? type->count - 1 : 1); k++)
        terms_add(&parts, new_part(g, suffix, regrouping_field(value, k)));
    return terms_list(&parts);
}

static term *fill_of(const stage *g, term *parts, term *value)
{
    term_vector fields = {0};
    for (int k = 0; k < parts->count; k++)
        terms_add(&fields, regrouping_field(value, k));
    return sharer_stage(parts, binders_of_parts(g), terms_list(&fields));
}

static term *elements_of_parts(const stage *g, const term *parts, term *like)
{
    term_vector fields = {0};
    FOR_ITEMS (part, parts)
        terms_add(&fields, element_of_part(g, part));
    term *tuple = terms_form(W_TUPLE, &fields);
    return type_of(like)->head == W_TUPLE_OF ? tuple : tuple->items[1];
}

/* Given an identity, the ranks total their rows at once, and only combine the results in turn. */
static term *relayed(stage *g, const fold *f)
{
    term *zero = f->total->items[REDUCE_ZERO];
    term *own = folds_confined(f, sharer_block(g->s, f->walk.extent));
    term *before = new_parts(g, "so-far", own), *after = new_parts(g, "total", own);
    term *so_far = elements_of_parts(g, before, own), *next = term_with(own, REDUCE_ZERO, so_far);
    term_vector statements = {0};
    if (f->identity) {
        term *parts = new_parts(g, "own", own);
        terms_add(&statements, fill_of(g, parts, term_with(own, REDUCE_ZERO, f->identity)));
        next = waist_apply(own->items[REDUCE_COMBINE], so_far, elements_of_parts(g, parts, own));
    }
    terms_add(&statements, fill_of(g, before, zero));
    terms_add(&statements, fill_of(g, after, so_far));
    terms_add_all(&statements, sharer_relay(before, fill_of(g, after, next), after), 0);
    sharer_add_local(g->s, f->walk.own, terms_list(&statements));
    if (f->identity)
        SHARER_REMARK(g->s, JOINED_IN_ORDER, first_target(g), f->walk.leader->items[1]);
    else
        SHARER_REMARK(g->s, RELAYED_TOTALS, first_target(g), f->walk.leader->items[1]);
    return elements_of_parts(g, after, own);
}

static term *relay_of(stage *g, term *total)
{
    fold f = folds_of(g->s, g->over, total);
    if (f.combiner || f.walk.shared || !goes_down_own_rows(g, &f) || is_in_runs(g, &f))
        return total;
    if (takes_rows_in_turn(g, &f))
        return relayed(g, &f);
    if (term_find(waist_binders(total->items[LOOP_OVER], BINDER_INDEX), f.walk.index) >= 0)
        return total;
    term *of_blocks = staged_totals_add(g->s, &f, first_target(g), g->over);
    return of_blocks ? relay_of(g, of_blocks) : total;
}

static term *with_totals_relayed(void *context, term *t)
{
    stage *g = context;
    term *result = t->count ? table_get(&g->done, t) : t;
    if (result)
        return result;
    if (t->head != W_REDUCE)
        return table_put(&g->done, t, term_map(t, with_totals_relayed, g));
    term *zero = with_totals_relayed(g, t->items[REDUCE_ZERO]);
    return table_put(&g->done, t, relay_of(g, term_with(t, REDUCE_ZERO, zero)));
}

/* Partial results */

static bool is_like(const fold *f, const fold *model)
{
    return f->combiner && f->walk.index && !f->walk.neighbour && !f->walk.shared &&
           folds_may_repeat_zero(f) && f->walk.extent == model->walk.extent &&
           waist_substitute(f->over, waist_binders(f->over, BINDER_INDEX),
                            waist_binders(model->over, BINDER_INDEX)) == model->over &&
           term_find(waist_binders(f->over, BINDER_INDEX), f->walk.index) ==
               term_find(waist_binders(model->over, BINDER_INDEX), model->walk.index);
}

/* Adds a fold for each field, and gives whether they are totals of the same runs of own rows. */
static bool find_runs(stage *g, const term *values, fold *folds)
{
    bool may_share = true;
    for (int k = 0; k < values->count; k++) {
        term *target = waist_fields(g->target)->items[k];
        term *total = folds_unconverted(values->items[k]);
        fold *f = &folds[k];
        *f = total->head == W_REDUCE ? folds_of(g->s, g->over, total) : (fold){0};
        bool is_runs =
            f->walk.index && is_in_runs(g, f) &&
            folds_may_be_joined(g->s, f, term_cons(term_word(W_OVER), term_rest(g->over, 2)));
        if (is_runs)
            table_visit(&g->s->runs, target);
        may_share = may_share && is_runs && sharer_may_share(g->s, target) &&
                    f->over->count == folds[0].over->count && is_like(f, &folds[0]);
    }
    return may_share;
}

static bool share_runs(stage *g)
{
    const term *targets = waist_fields(g->target), *values = waist_fields(g->value);
    fold *folds = NEW_ARRAY(fold, values->count);
    if (values->count != targets->count || !find_runs(g, values, folds))
        return false;
    row_range block = sharer_block(g->s, folds[0].walk.extent);
    term_vector loops = {0}, arrays = {0}, locals = {0};
    terms_add_all(&loops, g->over, 1);
    terms_add_all(&loops, folds[0].over, 1);
    share runs =
        sharer_runs(g->s, first_target(g), terms_form(W_OVER, &loops), folds[0].walk.index, block);
    term *run = g->over->items[1]->items[BINDER_INDEX];
    for (int k = 0; k < targets->count; k++) {
        const fold *f = &folds[k];
        runs.combiner = f->combiner;
        runs.has_bound = !folds_is_identity(f->total->items[REDUCE_ZERO], f->identity);
        terms_add(&arrays, sharer_share(g->s, targets->items[k], runs));
        terms_add(&locals,
                  waist_replace(values->items[k], LIST(f->total), LIST(folds_confined(f, block))));
        terms_add_all(&g->own, f->walk.own, 0);
        SHARER_REMARK(g->s, SHARED_RUNS, targets->items[k], term_last(terms_list(&arrays)));
    }
    term *over = term_with(g->over, 1, LIST(run, term_integer(0), runs.count));
    term *moved = waist_replace(terms_list(&locals), LIST(run), LIST(FORM(W_ADD, runs.low, run)));
    term *own = waist_replace(terms_list(&g->own), LIST(run), LIST(FORM(W_ADD, runs.low, run)));
    sharer_add_merged(g->s, own, LIST(sharer_stage(terms_list(&arrays), over, moved)),
                      g->was_merged);
    return true;
}

/* Statements */

/* It has no value if it is of another kind. */
static stage stage_of(sharer *s, const term *statement)
{
    stage g = {.s = s, .target = statement->items[DEFINE_TARGET], .over = LIST(term_word(W_OVER))};
    term *last = term_last(statement);
    filling f = statements_filling(statement);
    if (f.value) {
        g.over = f.over;
        g.value = f.value;
    } else if (statement->head == W_DEFINE && (last->head == W_REDUCE || !waist_is_loop(last))) {
        g.value = last;
    }
    return g;
}

static void add_remainder(const stage *g, term *statement)
{
    term *value = g->was_merged ? totals_join(g->value) : g->value;
    if (type_is_array(first_target(g)->type))
        sharer_add(g->s, FORM(W_DEFINE, g->target, FORM(W_COLLECT, g->over, value)));
    else if (value->head != W_TUPLE)
        sharer_add(g->s, term_with(statement, DEFINE_VALUE, value));
    else
        for (int k = 1; k < value->count; k++)
            sharer_add(g->s, FORM(W_DEFINE, g->target->items[k], value->items[k]));
}

bool shared_totals_add(sharer *s, term *statement)
{
    if (statement->head != W_NEST && statement->head != W_DEFINE)
        return false;
    stage g = stage_of(s, statement);
    if (!g.value || !waist_holds(g.value, W_REDUCE) || first_target(&g)->notes->needed_if ||
        waist_mentions_any(g.value, waist_fields(g.target)))
        return false;
    term *apart = folds_apart(g.value);
    g.was_merged = apart != g.value;
    g.value = apart;
    if (share_runs(&g))
        return true;
    rewrite(&g, with_neighbours_staged);
    join_totals(&g);
    rewrite(&g, with_totals_relayed);
    if (g.value == apart)
        return false;
    add_remainder(&g, statement);
    return true;
}
