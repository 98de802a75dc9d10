#include "apc/abreast.h"

#include "apc/counts.h"
#include "apc/totals.h"
#include "infer/backchain.h"
#include "infer/types.h"
#include "infer/waist.h"

typedef struct {
    engine *engine;
    term_table producers; /* the %collect of each stage that may be inlined */
    term_table partial;   /* the stages that hold partial results */
} merger;

static term *targets_of(const term *statement)
{
    return waist_fields(statement->items[DEFINE_TARGET]);
}

/* Finding siblings */

static bool is_total(term *value)
{
    return value->head == W_REDUCE || (value->head == W_CONVERT && is_total(term_last(value)));
}

static void survey(merger *m, const term *block)
{
    FOR_OPERANDS (statement, block) {
        if (statement->head != W_DEFINE)
            continue;
        term *target = statement->items[DEFINE_TARGET], *loop = statement->items[DEFINE_VALUE];
        if (loop->head == W_COLLECT && target->kind == TERM_VARIABLE && !target->notes->pinned)
            table_put(&m->producers, target, loop);
        term *read = loop->head == W_REDUCE ? loop->items[REDUCE_VALUE] : loop;
        read = read->head == W_CONVERT ? term_last(read) : read;
        while (read->head == W_REDUCE)
            read = read->items[REDUCE_VALUE];
        const term *results = loop->head == W_REDUCE && read->head == W_GET
                                  ? table_get(&m->producers, read->items[1])
                                  : NULL;
        if (results && is_total(results->items[COLLECT_VALUE]) && !read->items[1]->notes->needed_if)
            table_visit(&m->partial, read->items[1]);
    }
}

static bool may_have_siblings(const merger *m, const term *statement)
{
    return statement->head == W_DEFINE && (statement->items[DEFINE_VALUE]->head == W_SCATTER ||
                                           table_get(&m->partial, targets_of(statement)->items[0]));
}

static void add_arrays_read(const merger *m, term *t, term_vector *arrays)
{
    FOR_ITEMS (variable, waist_free_variables(t)) {
        term *loop = table_get(&m->producers, variable);
        if (type_is_array(variable->type) && terms_add_new(arrays, variable) && loop)
            add_arrays_read(m, loop, arrays);
    }
}

static bool read_one_array(const merger *m, term *a, term *b)
{
    term_vector of_a = {0}, of_b = {0};
    add_arrays_read(m, a, &of_a);
    add_arrays_read(m, b, &of_b);
    return waist_mentions_any(terms_list(&of_a), terms_list(&of_b));
}

/* `loop` in the indices of `model`; NULL unless their binders are then the same. */
static term *in_indices_of(const term *model, term *loop)
{
    term *over = model->items[LOOP_OVER];
    if (loop->head != model->head || loop->items[LOOP_OVER]->count != over->count)
        return NULL;
    term *renamed = waist_replace(loop, waist_binders(loop->items[LOOP_OVER], BINDER_INDEX),
                                  waist_binders(over, BINDER_INDEX));
    return renamed->items[LOOP_OVER] == over ? renamed : NULL;
}

/* Counting has a design of its own, which is given up only to share the work of finding a bin. */
static bool is_better_alone(term *loop, term *other)
{
    if (loop->head != W_SCATTER || !counts_are_pooled(loop))
        return false;
    FOR_ITEMS (scatter, waist_scatters(other))
        if (term_last(waist_scatter_place(scatter)) == term_last(waist_scatter_place(loop)))
            return false;
    return true;
}

/* Joining them */

static term *concatenated(const term *a, const term *b)
{
    term_vector items = {0};
    terms_add_all(&items, a, 0);
    terms_add_all(&items, b, 0);
    return terms_list(&items);
}

static term *tuple_of(term *a, term *b)
{
    return term_cons(term_word(W_TUPLE), concatenated(waist_fields(a), waist_fields(b)));
}

/* The two statements as one; or NULL. */
static term *joined(const merger *m, const term *earlier, const term *later)
{
    term *a = earlier->items[DEFINE_VALUE];
    term *b = may_have_siblings(m, later) ? in_indices_of(a, later->items[DEFINE_VALUE]) : NULL;
    if (!b || !read_one_array(m, a, b) || is_better_alone(a, b) || is_better_alone(b, a))
        return NULL;
    term *targets = tuple_of(earlier->items[DEFINE_TARGET], later->items[DEFINE_TARGET]);
    if (!backchain_holds(m->engine,
                         QUESTION("loops-abreast", a->items[0], term_integer(targets->count - 1))))
        return NULL;
    return FORM(W_DEFINE, targets,
                a->head == W_SCATTER
                    ? waist_joined_scatters(concatenated(waist_scatters(a), waist_scatters(b)))
                    : term_with(a, COLLECT_VALUE,
                                tuple_of(a->items[COLLECT_VALUE], b->items[COLLECT_VALUE])));
}

/* Joins the statement at `at` to its next sibling, if it has one. The statements between them that
   need it then follow the pair. */
static bool join_downwards(const merger *m, term_vector *statements, int at)
{
    term_vector waiting = {0}, free = {0}, results = {0};
    terms_add_all(&results, targets_of(statements->items[at]), 0);
    for (int later = at + 1; later < statements->count; later++) {
        term *other = statements->items[later];
        if (other->head != W_DEFINE)
            return false;
        bool waits = waist_mentions_any(other, terms_list(&results));
        term *both = waits ? NULL : joined(m, statements->items[at], other);
        if (both) {
            terms_add(&free, both);
            FOR_ITEMS (statement, concatenated(terms_list(&free), terms_list(&waiting)))
                statements->items[at++] = statement;
            while (++later < statements->count)
                statements->items[at++] = statements->items[later];
            statements->count = at;
            return true;
        }
        terms_add(waits ? &waiting : &free, other);
        if (waits)
            terms_add_all(&results, targets_of(other), 0);
    }
    return false;
}

static term *with_totals_joined(const merger *m, term *statement)
{
    term *loop = statement->items[DEFINE_VALUE];
    if (loop->head != W_COLLECT || statement->items[DEFINE_TARGET]->head != W_TUPLE ||
        !backchain_holds(m->engine, LIST(term_symbol("totals-abreast"))))
        return statement;
    return term_with(statement, DEFINE_VALUE,
                     term_with(loop, COLLECT_VALUE, totals_join(loop->items[COLLECT_VALUE])));
}

term *abreast_merge(facts *known, term *block)
{
    merger m = {.engine = known->engine};
    survey(&m, block);
    term_vector statements = {0};
    terms_add_all(&statements, block, 1);
    for (int at = 0; at < statements.count; at++) {
        while (may_have_siblings(&m, statements.items[at]) && join_downwards(&m, &statements, at))
            continue;
        term *statement = statements.items[at];
        if (statement->head == W_REPEAT)
            statements.items[at] =
                term_with(statement, 2, abreast_merge(known, statement->items[2]));
        else if (may_have_siblings(&m, statement))
            statements.items[at] = with_totals_joined(&m, statement);
    }
    return terms_form(W_DO, &statements);
}
