#include "apc/contraction.h"

#include "apc/cost.h"
#include "apc/remarks.h"
#include "infer/backchain.h"
#include "infer/types.h"
#include "infer/waist.h"
#include "pe/partial.h"

/* Recognising */

typedef struct {
    const term *i, *j;
    term_vector rows, columns;
    term_table seen;
} separation;

/* Whether only scalar operations join what depends on i with what depends on j. */
static bool separate(separation *s, term *t)
{
    bool has_row = waist_mentions(t, s->i), has_column = waist_mentions(t, s->j);
    if (has_row != has_column)
        terms_add_new(has_row ? &s->rows : &s->columns, t);
    if (!has_row || !has_column || !table_visit(&s->seen, t))
        return true;
    if (!waist_is_primitive(t))
        return false;
    FOR_ITEMS_FROM (operand, t, waist_first_operand(t))
        if (!separate(s, operand))
            return false;
    return true;
}

static bool has_read_along(const term *operands, const term *k)
{
    FOR_ITEMS (operand, operands)
        if (waist_mentions(operand, k) && waist_reads_array(operand))
            return true;
    return false;
}

/* Whether `t` is a reduction of numbers that takes the same steps for every i and j. */
static bool is_regular(const contraction *c, term *t)
{
    if (t->head != W_REDUCE || t->items[LOOP_OVER]->count != 2 || type_of(t)->count)
        return false;
    term *steps = LIST(t->items[LOOP_OVER], t->items[REDUCE_TEST], t->items[REDUCE_COMBINE]);
    return term_is_integer(t->items[REDUCE_TEST], 1) && !waist_reads_array(steps) &&
           !waist_mentions_any(steps, LIST(c->i, c->j));
}

static bool has_indices(term *t)
{
    FOR_ITEMS (variable, waist_free_variables(t))
        if (variable->notes->role == VARIABLE_INDEX)
            return true;
    return false;
}

/* A bound on the steps from `first` to `end` that depends on no index, or NULL. */
static term *most_steps(facts *known, term *first, term *end)
{
    if (end->head == W_MIN) {
        term *most = most_steps(known, first, end->items[1]);
        return most ? most : most_steps(known, first, end->items[2]);
    }
    if (first->head == W_MAX) {
        term *most = most_steps(known, first->items[1], end);
        return most ? most : most_steps(known, first->items[2], end);
    }
    term *gap = pe_simplify(known, FORM(W_SUB, end, first));
    return has_indices(gap) || !range_fits(range_of(known, gap), W_U32) ? NULL : gap;
}

static bool is_contraction(facts *known, term *total, contraction *c)
{
    if (!is_regular(c, total))
        return false;
    term *inner = total->items[REDUCE_VALUE];
    inner = inner->head == W_CONVERT ? inner->items[2] : inner;
    bool has_runs = is_regular(c, inner) && term_is_number(inner->items[REDUCE_ZERO]);
    c->total = total;
    c->run = has_runs ? inner : total;
    term *const *binder = c->run->items[LOOP_OVER]->items[1]->items;
    c->k = binder[BINDER_INDEX];
    separation s = {.i = c->i, .j = c->j};
    if (!separate(&s, c->run->items[REDUCE_VALUE]))
        return false;
    c->row_operands = terms_list(&s.rows);
    c->column_operands = terms_list(&s.columns);
    if (!has_read_along(c->row_operands, c->k) || !has_read_along(c->column_operands, c->k))
        return false;
    c->longest = has_runs ? most_steps(facts_enter(known, total->items[LOOP_OVER]),
                                       binder[BINDER_FIRST], binder[BINDER_END])
                          : NULL;
    return !has_runs || c->longest;
}

static bool search(facts *known, term *t, const term *except, contraction *c, term_table *seen)
{
    if (!t->count || t == except || !table_visit(seen, t))
        return false;
    if (waist_is_loop(t))
        return is_contraction(known, t, c);
    FOR_ITEMS (item, t)
        if (search(known, item, except, c, seen))
            return true;
    return false;
}

static bool find_except(facts *known, const term *loop, const term *except, contraction *found)
{
    if (loop->head != W_COLLECT && loop->head != W_SKELETAL)
        return false;
    const term *over = loop->items[LOOP_OVER];
    if (over->count < 3 || !waist_holds(loop->items[COLLECT_VALUE], W_REDUCE))
        return false;
    *found = (contraction){.i = over->items[over->count - 2]->items[BINDER_INDEX],
                           .j = term_last(over)->items[BINDER_INDEX]};
    return search(facts_enter(known, over), loop->items[COLLECT_VALUE], except, found,
                  &(term_table){0});
}

bool contraction_find(facts *known, const term *loop, contraction *found)
{
    return find_except(known, loop, NULL, found);
}

term *contraction_helper(engine *e, term *arguments)
{
    term *total = arguments->items[0];
    term_vector indices = {0};
    FOR_ITEMS (variable, waist_free_variables(total))
        if (variable->notes->role == VARIABLE_INDEX)
            terms_add(&indices, variable);
    for (int first = 0; first < indices.count; first++)
        for (int second = 0; second < first; second++)
            if (is_contraction(
                    e->facts, total,
                    &(contraction){.i = indices.items[first], .j = indices.items[second]}))
                return match_truth(true);
    return match_truth(false);
}

/* Feeding */

typedef struct {
    facts *known;
    term_table loops; /* of the stages that could be computed anywhere */
    term_table done;
} feeder;

static term *read_through(void *context, term *t)
{
    feeder *f = context;
    term *result = t->count ? table_get(&f->done, t) : t;
    if (result)
        return result;
    result = term_map(t, read_through, f);
    const term *loop = t->head == W_GET ? table_get(&f->loops, t->items[1]) : NULL;
    if (loop)
        result = waist_substitute(loop->items[COLLECT_VALUE],
                                  waist_binders(loop->items[LOOP_OVER], BINDER_INDEX),
                                  term_rest(result, 2));
    return table_put(&f->done, t, result);
}

static term *feed(void *context, term *statement)
{
    feeder *f = context;
    if (statement->head == W_REPEAT)
        return term_with(statement, 2, term_map(statement->items[2], feed, f));
    if (statement->head != W_DEFINE || statement->items[DEFINE_VALUE]->head != W_COLLECT)
        return statement;
    term *target = statement->items[DEFINE_TARGET], *loop = statement->items[DEFINE_VALUE];
    contraction c;
    if (contraction_find(f->known, loop, &c)) {
        term *run = term_with(c.run, REDUCE_VALUE, read_through(f, c.run->items[REDUCE_VALUE]));
        return term_with(statement, DEFINE_VALUE, waist_replace(loop, LIST(c.run), LIST(run)));
    }
    if (target->kind != TERM_VARIABLE || target->notes->pinned || target->notes->needed_if)
        return statement;
    term *value = read_through(f, loop->items[COLLECT_VALUE]);
    engine *e = f->known->engine;
    if (backchain_holds(e, QUESTION("fed-to-contraction", term_integer(cost_of_value(e, value)))))
        table_put(&f->loops, target, term_with(loop, COLLECT_VALUE, value));
    return statement;
}

static bool has_contraction(facts *known, const term *block)
{
    contraction c;
    FOR_OPERANDS (statement, block)
        if (statement->head == W_REPEAT
                ? has_contraction(known, statement->items[2])
                : statement->head == W_DEFINE &&
                      contraction_find(known, statement->items[DEFINE_VALUE], &c))
            return true;
    return false;
}

term *contraction_feed(facts *known, term *block)
{
    return has_contraction(known, block) ? term_map(block, feed, &(feeder){.known = known}) : block;
}

/* Marking */

bool contraction_is_marked(const term *loop)
{
    return loop->head == W_SKELETAL &&
           term_is_symbol(loop->items[SKELETAL_PLAN]->items[1], "contraction");
}

static void pin(engine *e, term *array)
{
    if (!type_rank(array) || array->notes->is_input || array->notes->is_output)
        return;
    array->notes->pinned = true;
    REMARK(e, IS_CONTRACTED, array);
}

static void add_marked(facts *known, term_vector *statements, term *statement)
{
    term *target = statement->items[DEFINE_TARGET], *loop = statement->items[DEFINE_VALUE];
    term *over = loop->items[LOOP_OVER];
    contraction first, second;
    while (contraction_find(known, loop, &first) &&
           find_except(known, loop, first.total, &second)) {
        term *own = term_inherit(FORM(W_COLLECT, over, first.total), loop);
        const char *name = waist_fields(target)->items[0]->text;
        term *stage = term_variable(text_format("%s-total-%d", name, statements->count + 1),
                                    VARIABLE_VALUE, type_of(own));
        stage->origin = loop->origin;
        add_marked(known, statements, FORM(W_DEFINE, stage, own));
        loop = waist_replace(loop, LIST(first.total),
                             LIST(waist_get(stage, waist_binders(over, BINDER_INDEX))));
    }
    FOR_ITEMS (array, waist_free_variables(LIST(target, loop)))
        pin(known->engine, array);
    term *plan = FORM(W_LIST, term_symbol("contraction"), term_integer(0), term_integer(0));
    term *marked = term_inherit(FORM(W_SKELETAL, over, loop->items[COLLECT_VALUE], plan), loop);
    terms_add(statements, term_with(statement, DEFINE_VALUE, marked));
}

term *contraction_mark(facts *known, term *block)
{
    term_vector statements = {0};
    contraction c;
    FOR_OPERANDS (statement, block) {
        if (statement->head == W_REPEAT)
            terms_add(&statements,
                      term_with(statement, 2, contraction_mark(known, statement->items[2])));
        else if (statement->head == W_DEFINE && statement->items[DEFINE_VALUE]->head == W_COLLECT &&
                 contraction_find(known, statement->items[DEFINE_VALUE], &c))
            add_marked(known, &statements, statement);
        else
            terms_add(&statements, statement);
    }
    return terms_form(W_DO, &statements);
}
