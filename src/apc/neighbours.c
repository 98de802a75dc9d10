#include "apc/neighbours.h"

#include "apc/cost.h"
#include "apc/fuse.h"
#include "apc/remarks.h"
#include "apc/totals.h"
#include "infer/alike.h"
#include "infer/backchain.h"
#include "infer/prove.h"
#include "infer/ragged.h"
#include "infer/types.h"
#include "infer/waist.h"
#include "pe/partial.h"

/* Loops in one arm of a choice */

typedef struct {
    term_table needs; /* of each term: a condition under which alone it is used */
    term_table done;
} guarder;

static term *both(term *need, term *test)
{
    return term_is_integer(need, 1) ? test : FORM(W_AND, need, test);
}

static void note_needs(guarder *g, term *t, term *need)
{
    const term *earlier = t->count ? table_get(&g->needs, t) : need;
    if (earlier == need || (earlier && term_is_integer(earlier, 1)))
        return;
    need = table_put(&g->needs, t, earlier ? term_integer(1) : need);
    /* A choice by the indices alone picks a component or a border, and all its arms are used. */
    word choice = t->count > 1 && waist_reads_array(t->items[1]) ? t->head : W_NONE;
    for (int at = 1; at < t->count; at++) {
        bool if_true = at == 2 && (choice == W_IF || choice == W_AND);
        bool if_false = (at == 3 && choice == W_IF) || (at == 2 && choice == W_OR);
        note_needs(g, t->items[at],
                   waist_is_loop(t) ? term_integer(1)
                   : if_true        ? both(need, t->items[1])
                   : if_false       ? both(need, prove_opposite(t->items[1]))
                                    : need);
    }
}

/* Moves the parts of a loop's test that its indices have no part in to `*need`. */
static term *own_test(term *test, const term *indices, term **need)
{
    if (test->head == W_AND) {
        term *first = own_test(test->items[1], indices, need);
        term *second = own_test(test->items[2], indices, need);
        return term_is_integer(second, 1) ? first : both(first, second);
    }
    if (!test->count || waist_mentions_any(test, indices))
        return test;
    *need = both(*need, test);
    return term_integer(1);
}

static term *only_if(term *loop, term *need)
{
    term *over = loop->items[LOOP_OVER], *binder = over->items[1];
    term *test = own_test(loop->items[REDUCE_TEST], waist_binders(over, BINDER_INDEX), &need);
    if (term_is_integer(need, 1))
        return loop;
    term *end = FORM(W_IF, need, binder->items[BINDER_END], binder->items[BINDER_FIRST]);
    over = term_with(over, 1, term_with(binder, BINDER_END, end));
    return term_with(term_with(loop, LOOP_OVER, over), REDUCE_TEST, test);
}

static term *guarded(void *context, term *t)
{
    guarder *g = context;
    term *result = t->count ? table_get(&g->done, t) : t;
    if (result)
        return result;
    result = waist_is_loop(t) ? t : term_map(t, guarded, g);
    term *need = table_get(&g->needs, t);
    if (ragged_is_loop(t))
        result = only_if(t, need ? guarded(g, need) : term_integer(1));
    return table_put(&g->done, t, result);
}

static term *guard_loops(term *value)
{
    guarder g = {0};
    note_needs(&g, value, term_integer(1));
    return guarded(&g, value);
}

/* Loops over one row */

static bool is_mergeable(term *loop)
{
    return type_number(loop) != W_NONE && ragged_may_be_cut(loop);
}

/* A loop that depends on a short last axis becomes a choice among loops that do not. */
static term *write_out_components(engine *e, const term *over, term *value)
{
    term *const *binder = term_last(over)->items;
    term *index = binder[BINDER_INDEX];
    term_vector loops = {0}, choices = {0};
    FOR_ITEMS (loop, ragged_outermost(value)) {
        if (over->count < 3 || !is_mergeable(loop) || !waist_mentions(loop, index) ||
            waist_mentions(LIST(loop->items[LOOP_OVER], loop->items[REDUCE_TEST]), index) ||
            !backchain_holds(e, QUESTION("separate-channels", binder[BINDER_END],
                                         term_integer(waist_size(loop)))))
            continue;
        term *choice = NULL;
        for (int64_t k = binder[BINDER_END]->integer - 1; k >= 0; k--) {
            term *own = waist_replace(loop, LIST(index), LIST(term_integer(k)));
            choice = choice ? FORM(W_IF, FORM(W_EQ, index, term_integer(k)), own, choice) : own;
        }
        terms_add(&loops, loop);
        terms_add(&choices, choice);
    }
    return waist_replace(value, terms_list(&loops), terms_list(&choices));
}

static term *merge_loops(term *value)
{
    term_vector loops = {0};
    FOR_ITEMS (loop, ragged_outermost(value))
        if (is_mergeable(loop))
            terms_add(&loops, loop);
    return totals_join_among(value, terms_list(&loops));
}

/* Work on the neighbour alone */

typedef struct {
    facts *known;
    term_vector statements;
    term_table tables, keys; /* the block's, by their loops; and for alike_key */

    /* Of the stage in hand */
    const char *name;
    int count; /* of its tables */

    /* Of the loop in hand */
    facts *inside;
    term *neighbour, *binder; /* an index that it reads from an array, and the tables' */
    term_table done;
} arranger;

/* How many reads `t` has; negative unless each is certainly within its array. */
static int safe_reads(facts *known, term *t, term_table *seen)
{
    if (!t->count || !table_visit(seen, t))
        return 0;
    if (waist_is_loop(t)) {
        if (t->head != W_REDUCE || waist_reads_array(t->items[LOOP_OVER]) ||
            waist_reads_array(t->items[REDUCE_ZERO]))
            return -1;
        known = facts_enter(known, t->items[LOOP_OVER]);
        seen = NEW(term_table);
    }
    int reads = t->head == W_GET;
    for (int at = 2; t->head == W_GET && at < t->count; at++)
        if (!prove(known, FORM(W_AND, FORM(W_LE, term_integer(0), t->items[at]),
                               FORM(W_LT, t->items[at], type_shape(t->items[1])->items[at - 2]))))
            return -1;
    FOR_ITEMS (item, t) {
        int more = safe_reads(known, item, seen);
        if (more < 0)
            return -1;
        reads += more;
    }
    return reads;
}

static term *table_for(arranger *a, term *t)
{
    term *over = FORM(W_OVER, a->binder);
    term *loop = FORM(W_COLLECT, over,
                      waist_replace(t, LIST(a->neighbour), LIST(a->binder->items[BINDER_INDEX])));
    if (!waist_is_closed(loop))
        return NULL;
    loop = pe_simplify(a->known, loop);
    term *table = table_get(&a->tables, alike_key(&a->keys, loop));
    if (table)
        return table;
    engine *e = a->known->engine;
    term *element = loop->items[COLLECT_VALUE];
    int reads = safe_reads(facts_enter(a->known, over), element, &(term_table){0});
    if (reads < 1 || !backchain_holds(e, QUESTION("tabulated-by-neighbour", term_integer(reads),
                                                  term_integer(cost_of_value(e, element)))))
        return NULL;
    const char *name = text_format("%s-terms", a->name);
    if (a->count++)
        name = text_format("%s-%d", name, a->count);
    table = term_variable(name, VARIABLE_VALUE, type_of(loop));
    fuse_choose_storage(a->known, table, loop);
    terms_add(&a->statements, FORM(W_DEFINE, table, loop));
    REMARK(e, OF_NEIGHBOURS, table);
    return table_put(&a->tables, alike_key(&a->keys, loop), table);
}

static term *look_up(void *context, term *t)
{
    arranger *a = context;
    term *result =
        t->count && t != a->neighbour && !waist_is_closed(t) ? table_get(&a->done, t) : t;
    if (result)
        return result;
    term *table = waist_is_primitive(t) ? table_for(a, t) : NULL;
    return table_put(&a->done, t,
                     table ? term_inherit(FORM(W_GET, table, a->neighbour), t)
                           : term_map(t, look_up, a));
}

/* The reads in `t` at a place that comes from the entry's data alone. */
static void find_gathers(term *t, term *indices, term_table *seen, term_vector *gathers)
{
    if (!t->count || !waist_mentions(t, indices->items[0]) || !table_visit(seen, t))
        return;
    if (t->head == W_GET && waist_reads_array(t->items[2]) &&
        waist_mentions(t->items[2], indices->items[0]) &&
        waist_is_closed(
            waist_replace(t->items[2], indices, LIST(term_integer(0), term_integer(0)))))
        terms_add(gathers, t);
    FOR_ITEMS (item, t)
        find_gathers(item, indices, seen, gathers);
}

static term *tabulate_in(arranger *a, const term *over, term *loop)
{
    term *entry = loop->items[LOOP_OVER]->items[1]->items[BINDER_INDEX];
    term_vector gathers = {0}, tried = {0};
    find_gathers(LIST(loop->items[REDUCE_TEST], loop->items[REDUCE_VALUE]),
                 LIST(entry, over->items[1]->items[BINDER_INDEX]), &(term_table){0}, &gathers);
    a->inside = facts_enter(facts_enter(a->known, over), loop->items[LOOP_OVER]);
    FOR_ITEMS (gather, terms_list(&gathers)) {
        term *count = type_shape(gather->items[1])->items[0];
        a->neighbour = gather->items[2];
        if (!prove(a->inside, FORM(W_LT, a->neighbour, count)))
            count = FORM(W_MAX, count, term_integer(1));
        if (!terms_add_new(&tried, LIST(a->neighbour, count)) ||
            !prove(a->inside, FORM(W_AND, FORM(W_LE, term_integer(0), a->neighbour),
                                   FORM(W_LT, a->neighbour, count))))
            continue;
        a->binder = waist_over(LIST(count))->items[1];
        a->done = (term_table){0};
        loop = term_with(loop, REDUCE_TEST, look_up(a, loop->items[REDUCE_TEST]));
        loop = term_with(loop, REDUCE_VALUE, look_up(a, loop->items[REDUCE_VALUE]));
    }
    return loop;
}

static term *tabulate(arranger *a, const term *over, term *value)
{
    term_vector loops = {0}, results = {0};
    FOR_ITEMS (loop, ragged_outermost(value))
        if (ragged_offsets(loop, over->items[1]->items[BINDER_INDEX])) {
            terms_add(&loops, loop);
            terms_add(&results, tabulate_in(a, over, loop));
        }
    return waist_replace(value, terms_list(&loops), terms_list(&results));
}

term *neighbours_arrange(facts *known, term *block)
{
    arranger a = {.known = known};
    FOR_OPERANDS (statement, block) {
        term *loop = statement->head == W_DEFINE ? statement->items[DEFINE_VALUE] : statement;
        if (statement->head == W_REPEAT) {
            statement = term_with(statement, 2, neighbours_arrange(known, statement->items[2]));
        } else if (loop->head == W_COLLECT && loop->items[LOOP_OVER]->count > 1 &&
                   ragged_outermost(loop->items[COLLECT_VALUE])->count) {
            const term *over = loop->items[LOOP_OVER];
            a.name = waist_fields(statement->items[DEFINE_TARGET])->items[0]->text;
            a.count = 0;
            term *value = guard_loops(tabulate(&a, over, loop->items[COLLECT_VALUE]));
            value = merge_loops(write_out_components(known->engine, over, value));
            statement = term_with(statement, DEFINE_VALUE, term_with(loop, COLLECT_VALUE, value));
        }
        terms_add(&a.statements, statement);
    }
    return terms_form(W_DO, &a.statements);
}

/* Prefetching */

typedef struct {
    engine *engine;
    term_table done;
} prefetcher;

static term *prefetched(void *context, term *t)
{
    prefetcher *p = context;
    term *result = t->count && !waist_is_closed(t) ? table_get(&p->done, t) : t;
    if (result)
        return result;
    result = term_map(t, prefetched, p);
    return table_put(&p->done, t,
                     ragged_is_loop(result) ? CALL(p->engine, "with-prefetch", result) : result);
}

term *neighbours_prefetched(engine *e, term *body)
{
    return ragged_outermost(body)->count ? prefetched(&(prefetcher){.engine = e}, body) : body;
}
