#include "apc/filters.h"

#include "apc/cost.h"
#include "apc/fuse.h"
#include "apc/remarks.h"
#include "infer/backchain.h"
#include "infer/types.h"
#include "infer/waist.h"
#include "pe/partial.h"
#include "spec/capacities.h"

bool filters_has_blocks(const term *loop)
{
    return loop->count > FILTER_END;
}

static term *loop_of(const term *statement, word head)
{
    bool is_one = statement->head == W_DEFINE && statement->items[DEFINE_VALUE]->head == head;
    return is_one ? statement->items[DEFINE_VALUE] : NULL;
}

static term *targets_of(const term *statement)
{
    return waist_fields(statement->items[DEFINE_TARGET]);
}

static term *tuple_or_one(const term_vector *fields)
{
    term *tuple = terms_form(W_TUPLE, fields);
    return fields->count == 1 ? tuple->items[1] : tuple;
}

/* The position of the statement that defines `variable`, or -1. */
static int position_of(const term_vector *statements, const term *variable)
{
    for (int at = 0; at < statements->count; at++)
        if (statements->items[at]->head == W_DEFINE &&
            term_find(targets_of(statements->items[at]), variable) >= 0)
            return at;
    return -1;
}

/* Reading through a filter */

static term *fields_of(term *value, int count)
{
    term_vector fields = {0};
    for (int k = 0; k < count && count > 1 && value->head != W_TUPLE; k++)
        terms_add(&fields, FORM(W_FIELD, term_integer(k), value));
    return fields.count ? terms_list(&fields) : waist_fields(value);
}

/* `t`, with the values that `filter` keeps in place of its rows numbered `k`; or NULL if `t` needs
   `k` or those arrays in any other way. */
static term *through(const term *filter, term *k, term *t)
{
    const term *arrays = targets_of(filter);
    term_vector reads = {0};
    FOR_ITEMS (array, arrays)
        terms_add(&reads, FORM(W_GET, array, k));
    term *value = filter->items[DEFINE_VALUE]->items[FILTER_VALUE];
    t = waist_replace(t, terms_list(&reads), fields_of(value, arrays->count));
    return waist_mentions(t, k) || waist_mentions_any(t, arrays) ? NULL : t;
}

/* Whether the loop's first binder goes over `count` rows, or as many of them as an output holds. */
static bool goes_over(const term *loop, const term *count, bool may_be_capped)
{
    const term *over = loop->items[LOOP_OVER];
    if (over->count < 2 || !term_is_integer(over->items[1]->items[BINDER_FIRST], 0))
        return false;
    const term *end = over->items[1]->items[BINDER_END];
    for (int side = 1; may_be_capped && end->head == W_MIN && side <= 2; side++)
        if (end->items[side] == count && capacity_is_variable(end->items[3 - side]))
            return true;
    return end == count;
}

/* A %reduce or a %filter over the rows that `filter` keeps, as one over its own binders; or NULL.
 */
static term *nested_in(facts *known, const term *filter, term *loop)
{
    const term *source = filter->items[DEFINE_VALUE];
    if (!goes_over(loop, source->items[FILTER_COUNT], false))
        return NULL;
    const term *over = loop->items[LOOP_OVER];
    term *parts = through(filter, over->items[1]->items[BINDER_INDEX],
                          term_cons(term_rest(over, 2), term_rest(loop, LOOP_OVER + 1)));
    if (!parts)
        return NULL;
    term_vector binders = {0}, items = {0};
    terms_add_all(&binders, source->items[LOOP_OVER], 1);
    terms_add_all(&binders, parts->items[0], 0);
    terms_add(&items, terms_form(W_OVER, &binders));
    terms_add(&items, FORM(W_AND, source->items[FILTER_TEST], parts->items[1]));
    terms_add_all(&items, parts, 2);
    return pe_simplify(known, term_inherit(terms_form(loop->head, &items), loop));
}

/* Filters of filters */

typedef struct {
    term *outer;    /* the arrays of the first filter */
    term *inner;    /* the places among its rows that the second keeps */
    term *composed; /* an array for each of `outer`, with only those rows */
    term_table done;
} composer;

static term *composed_reads(void *context, term *t)
{
    composer *c = context;
    if (!waist_mentions(t, c->inner))
        return t;
    term *result = table_get(&c->done, t);
    if (result)
        return result;
    int field = t->head == W_GET && t->count == 3 ? term_find(c->outer, t->items[1]) : -1;
    bool is_nested = field >= 0 && t->items[2]->head == W_GET && t->items[2]->items[1] == c->inner;
    result = is_nested ? term_with(t->items[2], 1, c->composed->items[field]) : t;
    return table_put(&c->done, t, term_map(result, composed_reads, c));
}

/* If the places that statement `at` keeps serve only to read the rows of `filter`, it keeps those
   rows instead. */
static void compose(facts *known, term_vector *statements, const term *filter, int at)
{
    term *places = statements->items[at]->items[DEFINE_TARGET];
    term *loop = statements->items[at]->items[DEFINE_VALUE];
    term *k = loop->items[LOOP_OVER]->items[1]->items[BINDER_INDEX];
    if (loop->items[FILTER_VALUE] != k || places->notes->pinned)
        return;
    term_vector arrays = {0}, reads = {0}, later = {0};
    FOR_ITEMS (array, targets_of(filter)) {
        term *copy = term_variable(places->text, VARIABLE_VALUE,
                                   type_array(type_element(array->type), type_shape(places)));
        copy->notes->bounds = array->notes->bounds;
        terms_add(&arrays, copy);
        terms_add(&reads, FORM(W_GET, array, k));
    }
    loop = nested_in(known, filter, term_with(loop, FILTER_VALUE, tuple_or_one(&reads)));
    composer c = {targets_of(filter), places, terms_list(&arrays), {0}};
    for (int next = at + 1; next < statements->count; next++)
        terms_add(&later, composed_reads(&c, statements->items[next]));
    if (!loop || waist_mentions(terms_list(&later), places))
        return;
    REMARK(known->engine, RENAMED, places, terms_list(&arrays)->items[0]);
    statements->items[at] = FORM(W_DEFINE, tuple_or_one(&arrays), loop);
    for (int next = 0; next < later.count; next++)
        statements->items[at + 1 + next] = later.items[next];
}

static void nest_readers(facts *known, term_vector *statements, int at)
{
    const term *filter = statements->items[at];
    for (int later = at + 1; later < statements->count; later++) {
        term *statement = statements->items[later];
        term *loop = loop_of(statement, W_FILTER);
        loop = loop ? loop : loop_of(statement, W_REDUCE);
        term *nested = loop ? nested_in(known, filter, loop) : NULL;
        if (nested)
            statements->items[later] = term_with(statement, DEFINE_VALUE, nested);
        else if (loop && loop->head == W_FILTER)
            compose(known, statements, filter, later);
    }
}

/* Blocks */

/* The items of what the function `in-blocks` gives. */
enum { PLAN_STAGES, PLAN_TOTAL, PLAN_OVER, PLAN_TEST, PLAN_START, PLAN_END };

static term *plan_blocks(facts *known, const term *name, const term *loop)
{
    term *plan = CALL(known->engine, "in-blocks", term_string(name->text), loop->items[LOOP_OVER],
                      loop->items[FILTER_TEST]);
    return match_is_true(plan) ? plan : NULL;
}

/* The plan's stages, ready to run. */
static term *stages_of(facts *known, const term *plan)
{
    term_vector stages = {0};
    FOR_ITEMS (stage, plan->items[PLAN_STAGES]) {
        stage = pe_simplify(known, stage);
        fuse_choose_storage(known, stage->items[DEFINE_TARGET], stage->items[DEFINE_VALUE]);
        terms_add(&stages, stage);
    }
    return terms_list(&stages);
}

/* The statement that counts takes the plan's total, and has its stages before it. */
static term *counted_by(facts *known, const term *plan, term *statement, term_table *preludes)
{
    statement = term_with(statement, DEFINE_VALUE, pe_simplify(known, plan->items[PLAN_TOTAL]));
    table_put(preludes, statement->items[DEFINE_TARGET], stages_of(known, plan));
    return statement;
}

/* Whether all that the loop's blocks need is there before statement `at`. */
static bool is_ready_at(const term_vector *statements, const term *loop, int at)
{
    FOR_ITEMS (variable,
               waist_free_variables(LIST(loop->items[LOOP_OVER], loop->items[FILTER_TEST])))
        for (int later = at; later < statements->count; later++)
            if (statements->items[later]->head == W_DEFINE &&
                term_find(targets_of(statements->items[later]), variable) >= 0)
                return false;
    return true;
}

static void cut_filter(facts *known, term_vector *statements, int at, term_table *preludes)
{
    term *loop = statements->items[at]->items[DEFINE_VALUE];
    term *target = statements->items[at]->items[DEFINE_TARGET], *count = loop->items[FILTER_COUNT];
    int counted = position_of(statements, count);
    const term *plan =
        plan_blocks(known, counted < 0 ? waist_fields(target)->items[0] : count, loop);
    if (!plan)
        return;
    if (counted >= 0 && statements->items[counted]->items[DEFINE_TARGET] == count &&
        !table_get(preludes, count) && is_ready_at(statements, loop, counted))
        statements->items[counted] = counted_by(known, plan, statements->items[counted], preludes);
    else
        table_put(preludes, target, stages_of(known, plan));
    term *cut =
        FORM(W_FILTER, plan->items[PLAN_OVER], plan->items[PLAN_TEST], loop->items[FILTER_VALUE],
             count, plan->items[PLAN_START], plan->items[PLAN_END]);
    statements->items[at] = FORM(W_DEFINE, target, pe_simplify(known, term_inherit(cut, loop)));
}

/* A filter's count may be all that is left of it. */
static term *cut_count(facts *known, term *statement, term_table *preludes)
{
    const term *loop = loop_of(statement, W_REDUCE);
    const term *over = loop ? loop->items[LOOP_OVER] : NULL;
    bool is_count = loop && term_is_integer(loop->items[REDUCE_VALUE], 1) &&
                    term_is_integer(loop->items[REDUCE_ZERO], 0) &&
                    waist_combiner(loop->items[REDUCE_COMBINE]) == W_ADD && over->count > 1 &&
                    term_is_integer(over->items[1]->items[BINDER_FIRST], 0);
    const term *plan = is_count ? plan_blocks(known, statement->items[DEFINE_TARGET], loop) : NULL;
    return plan ? counted_by(known, plan, statement, preludes) : statement;
}

static term_vector with_blocks(facts *known, term_vector statements)
{
    term_table preludes = {0}; /* a statement's target -> the stages to put before it */
    for (int at = 0; at < statements.count; at++)
        if (loop_of(statements.items[at], W_FILTER))
            cut_filter(known, &statements, at, &preludes);
    term_vector all = {0};
    FOR_ITEMS (statement, terms_list(&statements)) {
        statement = cut_count(known, statement, &preludes);
        const term *prelude = statement->head == W_DEFINE
                                  ? table_get(&preludes, statement->items[DEFINE_TARGET])
                                  : NULL;
        if (prelude)
            terms_add_all(&all, prelude, 0);
        terms_add(&all, statement);
    }
    return all;
}

/* Readers that become the filter */

/* The elements in a row of the %collect, or -1 if that is not a small constant. */
static int64_t row_length(const term *loop)
{
    int64_t length = 1;
    FOR_ITEMS_FROM (binder, loop->items[LOOP_OVER], 2) {
        const term *end = binder->items[BINDER_END];
        if (end->kind != TERM_INTEGER || end->integer < 1 || end->integer > INT16_MAX / length)
            return -1;
        length *= end->integer;
    }
    return length;
}

/* `value` over these binders, written out as an %array. */
static term *written_out(const term *binders, term *value)
{
    if (!binders->count)
        return value;
    term *row = written_out(term_rest(binders, 1), value);
    term *const *binder = binders->items[0]->items;
    term_vector items = {0};
    for (int64_t k = 0; k < binder[BINDER_END]->integer; k++)
        terms_add(&items, waist_substitute(row, LIST(binder[BINDER_INDEX]), LIST(term_integer(k))));
    return terms_form(W_ARRAY, &items);
}

typedef struct {
    term_vector targets, values;
    term *count;
    bool needs_all; /* some target must have every row, whatever an output's capacity */
} gathering;

/* Adds what a reader of `filter` stores. Returns whether the filter can do that in its place. */
static bool gather(facts *known, const term *filter, const term *reader, gathering *g)
{
    const term *loop = loop_of(reader, W_COLLECT);
    if (!loop || !goes_over(loop, filter->items[DEFINE_VALUE]->items[FILTER_COUNT], true) ||
        targets_of(reader)->items[0]->notes->needed_if)
        return false;
    term *const *rows = loop->items[LOOP_OVER]->items[1]->items;
    term *value = through(filter, rows[BINDER_INDEX], loop->items[COLLECT_VALUE]);
    if (!value || value->head == W_SLIDE)
        return false;
    term *rest = term_cons(term_word(W_OVER), term_rest(loop->items[LOOP_OVER], 2));
    facts *inside = facts_enter(known, filter->items[DEFINE_VALUE]->items[LOOP_OVER]);
    value = pe_simplify(facts_enter(inside, rest), value);
    FOR_ITEMS (field, fields_of(value, targets_of(reader)->count)) {
        if (!backchain_holds(known->engine,
                             QUESTION("stored-by-filter",
                                      term_integer(cost_of_value(known->engine, field)),
                                      term_integer(row_length(loop)))))
            return false;
        terms_add(&g->values, written_out(term_rest(rest, 1), field));
    }
    terms_add_all(&g->targets, targets_of(reader), 0);
    term *all = filter->items[DEFINE_VALUE]->items[FILTER_COUNT];
    g->needs_all |= rows[BINDER_END] == all;
    FOR_OPERANDS (bound, rows[BINDER_END])
        if (capacity_is_variable(bound) && !waist_mentions(g->count, bound))
            g->count = FORM(W_MIN, g->count, bound);
    return !g->needs_all || g->count == all;
}

/* The one loop stands where the last reader did, so nothing before that may need the others. */
static void join_readers(facts *known, term_vector *statements, int at)
{
    term *filter = terms_list(statements)->items[at];
    int last = statements->count - 1;
    while (last > at && !waist_mentions_any(statements->items[last], targets_of(filter)))
        last--;
    gathering g = {.count = filter->items[DEFINE_VALUE]->items[FILTER_COUNT]};
    term_vector rest = {0};
    for (int later = at + 1; later <= last; later++) {
        term *statement = statements->items[later];
        if (waist_mentions_any(statement, terms_list(&g.targets)))
            return;
        if (!waist_mentions_any(statement, targets_of(filter)))
            terms_add(&rest, statement);
        else if (!gather(known, filter, statement, &g))
            return;
    }
    if (!g.targets.count)
        return;
    term *loop = term_with(term_with(filter->items[DEFINE_VALUE], FILTER_COUNT, g.count),
                           FILTER_VALUE, tuple_or_one(&g.values));
    terms_add(&rest, FORM(W_DEFINE, tuple_or_one(&g.targets), pe_simplify(known, loop)));
    terms_add_all(&rest, terms_list(statements), last + 1);
    statements->count = at + 1;
    terms_add_all(statements, terms_list(&rest), 0);
}

/* The pass */

static bool is_own_filter(const term *statement)
{
    return loop_of(statement, W_FILTER) && !targets_of(statement)->items[0]->notes->pinned;
}

static term *join_in(void *context, term *t)
{
    facts *known = context;
    if (t->head == W_REPEAT)
        return term_with(t, 2, join_in(known, t->items[2]));
    if (t->head != W_DO)
        return t;
    term_vector statements = {0}, filters = {0};
    terms_add_all(&statements, term_map(t, join_in, known), 1);
    for (int at = 0; at < statements.count; at++)
        if (is_own_filter(statements.items[at]))
            nest_readers(known, &statements, at);
    statements = with_blocks(known, statements);
    FOR_ITEMS (statement, terms_list(&statements))
        if (is_own_filter(statement))
            terms_add(&filters, targets_of(statement)->items[0]);
    FOR_ITEMS (array, terms_list(&filters))
        join_readers(known, &statements, position_of(&statements, array));
    return terms_form(W_DO, &statements);
}

term *filters_join(facts *known, term *block)
{
    term *joined = join_in(known, block);
    return joined == block ? block : fuse_without_dead_stages(joined);
}
