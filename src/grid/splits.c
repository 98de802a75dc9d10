#include "grid/splits.h"

#include "apc/partition.h"
#include "grid/kernel.h"
#include "grid/regrouping.h"
#include "grid/trees.h"
#include "infer/types.h"
#include "infer/waist.h"
#include "pe/partial.h"

typedef struct {
    facts *known;
    const char *name;
    term *outer; /* the binders of the stage, if it is an array */
    term_vector *statements;
    term_table done;
    bool wants_trees;
} splitter;

static bool depends_on_arguments_alone(term *t)
{
    FOR_ITEMS (variable, waist_free_variables(t))
        if (variable->notes->role != VARIABLE_SIZE && !variable->notes->is_input)
            return false;
    return kernel_is_known_on_host(t);
}

/* The position of the binder to cut into runs; 0 if none will do. */
static int binder_to_cut(facts *known, const term *over, regrouping r)
{
    int at = 1;
    while (at < over->count && r.commutes && partition_is_short(known->engine, over->items[at]))
        at++;
    return at < over->count && waist_is_closed(term_rest(over->items[at], BINDER_FIRST)) ? at : 0;
}

/* Whether some read in `t` goes along an axis of a picture with `index`. A window's taps do not. */
static bool walks_axis(term *t, const term *index, term_table *seen)
{
    if (!waist_mentions(t, index) || !table_visit(seen, t))
        return false;
    if (t->head == W_GET && t->count > 3 && term_find(t, index) >= 0)
        return true;
    FOR_ITEMS (item, t)
        if (walks_axis(item, index, seen))
            return true;
    return false;
}

static term *count_of_runs(const splitter *s, term *loop, regrouping r, int at)
{
    facts *inside = facts_enter(s->known, s->outer);
    const term *over = loop->items[LOOP_OVER];
    term *length = pe_simplify(s->known, regrouping_length(over->items[at]));
    engine *e = s->known->engine;
    e->facts = s->known;
    if (s->outer->count > 1) {
        term *elements = kernel_trips(term_rest(s->outer, 1));
        bool is_axis = depends_on_arguments_alone(LIST(length, elements)) &&
                       walks_axis(loop->items[REDUCE_VALUE], over->items[at]->items[BINDER_INDEX],
                                  &(term_table){0});
        return is_axis ? CALL(e, "runs-of-axis", length, elements, match_truth(s->wants_trees))
                       : term_integer(1);
    }
    double terms =
        regrouping_most_terms(inside, over) / ((double)regrouping_most_trips(inside, over, at) + 1);
    if (regrouping_is_nested(loop, r))
        terms *= regrouping_most_terms(facts_enter(inside, over),
                                       loop->items[REDUCE_VALUE]->items[LOOP_OVER]);
    return CALL(e, "runs-of-reduction", length, match_truth(depends_on_arguments_alone(length)),
                term_integer(terms < INT32_MAX ? (int64_t)terms + 1 : INT32_MAX));
}

/* The binder, narrowed to one of `count` runs. */
static term *run_of(const term *binder, term *run, term *count)
{
    term *length = regrouping_length(binder), *first = binder->items[BINDER_FIRST];
    term *size = FORM(W_DIV, FORM(W_ADD, length, FORM(W_SUB, count, term_integer(1))), count);
    term *start = FORM(W_MUL, run, size);
    return LIST(binder->items[BINDER_INDEX], FORM(W_ADD, first, FORM(W_MIN, start, length)),
                FORM(W_ADD, first, FORM(W_MIN, FORM(W_ADD, start, size), length)));
}

static term *split(const splitter *s, term *loop)
{
    facts *inside = facts_enter(s->known, s->outer);
    term *over = loop->items[LOOP_OVER];
    regrouping r = regrouping_of_loop(inside, loop);
    int at = r.identity ? binder_to_cut(s->known, over, r) : 0;
    term *count = at ? pe_simplify(s->known, count_of_runs(s, loop, r, at)) : term_integer(1);
    if (term_is_integer(count, 1))
        return loop;

    term *shape = term_cons(count, waist_binders(s->outer, BINDER_END));
    term *runs = waist_over(shape), *again = waist_over(LIST(count));
    term *indices = waist_binders(runs, BINDER_INDEX),
         *outer = waist_binders(s->outer, BINDER_INDEX);
    term *part = term_with(loop, LOOP_OVER,
                           term_with(over, at, run_of(over->items[at], indices->items[0], count)));
    part = waist_substitute(term_with(part, REDUCE_ZERO, r.identity), outer, term_rest(indices, 1));
    term_vector arrays = {0};
    for (int field = 0; field < waist_fields(r.identity)->count; field++) {
        partial_type held = regrouping_type(inside, loop, r, field);
        term *array = term_variable(text_format("%s-runs", s->name), VARIABLE_VALUE,
                                    type_array(term_word(held.type), shape));
        array->notes->bounds = held.bounds;
        terms_add(&arrays, array);
    }
    term *stage = regrouping_joined(r.identity, &arrays);
    terms_add(s->statements,
              FORM(W_DEFINE, stage, pe_simplify(s->known, FORM(W_COLLECT, runs, part))));
    return FORM(W_REDUCE, again, term_integer(1), loop->items[REDUCE_COMBINE],
                loop->items[REDUCE_ZERO],
                regrouping_elements(stage, term_cons(again->items[1]->items[BINDER_INDEX], outer)));
}

static term *split_outermost(void *context, term *t)
{
    splitter *s = context;
    term *result = t->count ? table_get(&s->done, t) : t;
    if (result)
        return result;
    return table_put(&s->done, t,
                     t->head == W_REDUCE ? split(s, t) : term_map(t, split_outermost, s));
}

static bool has_one_long_axis_at_most(engine *e, const term *over)
{
    int count = 0;
    FOR_OPERANDS (binder, over)
        count += !partition_is_short(e, binder);
    return count <= 1 && over->count <= HIGHEST_RANK;
}

static term *split_definition(facts *known, term *definition, term_vector *statements)
{
    term *target = definition->items[DEFINE_TARGET], *value = definition->items[DEFINE_VALUE];
    splitter s = {known, kernel_stage_name(target), LIST(term_word(W_OVER)),
                  .statements = statements};
    if (value->head == W_REDUCE)
        return term_with(definition, DEFINE_VALUE, split(&s, value));
    if (value->head != W_COLLECT || waist_fields(target)->items[0]->notes->needed_if ||
        !has_one_long_axis_at_most(known->engine, value->items[LOOP_OVER]))
        return definition;
    s.outer = value->items[LOOP_OVER];
    s.wants_trees = trees_are_wanted(known, value);
    return term_with(
        definition, DEFINE_VALUE,
        term_with(value, COLLECT_VALUE, split_outermost(&s, value->items[COLLECT_VALUE])));
}

term *splits_of_reductions(facts *known, term *block)
{
    term_vector statements = {0};
    FOR_OPERANDS (statement, block) {
        if (statement->head == W_REPEAT)
            statement = term_with(statement, 2, splits_of_reductions(known, statement->items[2]));
        else if (statement->head == W_DEFINE)
            statement = split_definition(known, statement, &statements);
        terms_add(&statements, statement);
    }
    return terms_form(W_DO, &statements);
}
