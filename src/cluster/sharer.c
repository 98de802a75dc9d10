#include "cluster/sharer.h"

#include "apc/totals.h"
#include "cluster/blocks.h"
#include "cluster/intervals.h"
#include "cluster/statements.h"
#include "infer/types.h"
#include "infer/waist.h"
#include "pe/partial.h"

static term *defined(sharer *s, const char *name, int64_t greatest, term *value)
{
    term *variable = statements_row(name);
    variable->notes->bounds = LIST(term_integer(0), term_integer(greatest));
    terms_add(&s->statements, FORM(W_DEFINE, variable, value));
    return variable;
}

row_range sharer_block(sharer *s, term *extent)
{
    FOR_ITEMS (block, terms_list(&s->blocks))
        if (block->items[0] == extent)
            return (row_range){block->items[1], block->items[2]};
    engine *e = s->known->engine;
    const char *name = extent->kind == TERM_VARIABLE ? extent->text : "row";
    int64_t most = range_of(s->known, FORM(W_MIN, extent, term_integer(LARGEST_EXTENT))).high;
    most = most > 0 ? most : 0;
    row_range rows;
    rows.first = defined(s, text_format("%s-first", name), most, CALL(e, "start-of-block", extent));
    rows.end = defined(s, text_format("%s-end", name), most, CALL(e, "end-of-block", extent));
    terms_add(&s->blocks, LIST(extent, rows.first, rows.end));
    return rows;
}

term *sharer_confined(term *binder, row_range rows)
{
    return LIST(binder->items[BINDER_INDEX], FORM(W_MAX, binder->items[BINDER_FIRST], rows.first),
                FORM(W_MIN, binder->items[BINDER_END], rows.end));
}

term *sharer_private(sharer *s, const term *model, const char *suffix, term *element, term *shape)
{
    term *array = term_variable(text_format("%s-%s", model->text, suffix), VARIABLE_VALUE,
                                type_array(element, shape));
    array->origin = model->origin;
    array->notes->pinned = true;
    table_visit(&s->privates, array);
    return array;
}

/* Shares */

/* A condition that holds if the run may have one of the block's rows. */
static term *touches(facts *known, const term *over, term *row, row_range block)
{
    term *run = over->items[1]->items[BINDER_INDEX];
    term *runs = FORM(W_OVER, over->items[1]);
    surroundings around = intervals_enter(intervals_start(facts_enter(known, runs)), runs);
    intervals_confine(around, run, (interval){run, run});
    interval rows = intervals_of(
        intervals_enter(around, term_cons(term_word(W_OVER), term_rest(over, 2))), row);
    return FORM(W_AND, rows.low ? FORM(W_LT, rows.low, block.end) : term_integer(1),
                rows.high ? FORM(W_LE, block.first, rows.high) : term_integer(1));
}

static term *extreme(facts *known, word which, term *binder, term *test, term *zero, term *value)
{
    term *combine = CALL(known->engine, "combiner", term_word(which), term_word(W_I64));
    return FORM(W_REDUCE, FORM(W_OVER, binder), test, combine, zero, value);
}

/* A rank keeps one run even if none touches its block, so that no run's start is lost. */
share sharer_runs(sharer *s, const term *model, const term *over, term *row, row_range block)
{
    term *binder = over->items[1], *zero = term_integer(0), *one = term_integer(1);
    term *run = binder->items[BINDER_INDEX], *runs = binder->items[BINDER_END];
    term *test = touches(s->known, over, row, block);
    int64_t most = range_of(s->known, FORM(W_MAX, runs, zero)).high;
    term *first =
        FORM(W_MIN, extreme(s->known, W_MIN, binder, test, runs, run), FORM(W_SUB, runs, one));
    term *low = defined(s, text_format("%s-first-run", model->text), most,
                        pe_simplify(s->known, FORM(W_MAX, first, zero)));
    term *end = extreme(s->known, W_MAX, binder, test, FORM(W_MIN, FORM(W_ADD, low, one), runs),
                        FORM(W_ADD, run, one));
    term *count = pe_simplify(s->known, FORM(W_MAX, FORM(W_SUB, end, low), zero));
    return (share){.low = low,
                   .count = defined(s, text_format("%s-runs", model->text), most, count)};
}

term *sharer_share(sharer *s, term *array, share runs)
{
    runs.array = sharer_private(s, array, "share", type_element(array->type),
                                term_with(type_shape(array), 0, runs.count));
    *(share *)table_put(&s->shares, array, NEW(share)) = runs;
    return runs.array;
}

bool sharer_may_share(const sharer *s, const term *array)
{
    return !array->notes->is_output && term_find(s->unshared, array) < 0;
}

/* Statements */

static term *one_or_tuple(term *items)
{
    return items->count == 1 ? items->items[0] : term_cons(term_word(W_TUPLE), items);
}

term *sharer_stage(term *targets, term *over, term *values)
{
    return FORM(W_DEFINE, one_or_tuple(targets), FORM(W_COLLECT, over, one_or_tuple(values)));
}

void sharer_add(sharer *s, term *statement)
{
    terms_add(&s->statements, s->guard ? FORM(W_WHEN, s->guard, statement) : statement);
}

typedef struct {
    const term *own;
    term_vector pairs; /* (ALIAS ARRAY) */
    term_table done;
    bool merges;
} aliaser;

static term *alias_of(aliaser *a, term *array)
{
    FOR_ITEMS (pair, terms_list(&a->pairs))
        if (pair->items[1] == array)
            return pair->items[0];
    term *alias = blocks_twin(array, array->text);
    terms_add(&a->pairs, LIST(alias, array));
    return alias;
}

static term *with_aliases(void *context, term *t)
{
    aliaser *a = context;
    term *done = t->count ? table_get(&a->done, t) : t;
    if (done)
        return done;
    done = term_map(t, with_aliases, a);
    if (t->head == W_GET && term_find(a->own, t) >= 0)
        done = term_with(done, 1, alias_of(a, t->items[1]));
    if (t->head == W_COLLECT && a->merges)
        done = term_with(done, COLLECT_VALUE, totals_join(done->items[COLLECT_VALUE]));
    return table_put(&a->done, t, done);
}

void sharer_add_merged(sharer *s, const term *own, term *statements, bool merges)
{
    aliaser a = {.own = own, .merges = merges};
    statements = term_map(statements, with_aliases, &a);
    sharer_add(s, term_cons(term_word(W_LOCAL), term_cons(terms_list(&a.pairs), statements)));
}

void sharer_add_local(sharer *s, const term *own, term *statements)
{
    sharer_add_merged(s, own, statements, false);
}

term *sharer_join(term *array, word combiner)
{
    return FORM(W_COLLECTIVE, array, term_symbol("all-reduce"), term_word(combiner));
}

term *sharer_relay(term *before, term *step, term *after)
{
    return LIST(FORM(W_COLLECTIVE, one_or_tuple(before), term_symbol("take-over")), step,
                FORM(W_COLLECTIVE, one_or_tuple(after), term_symbol("hand-on")));
}
