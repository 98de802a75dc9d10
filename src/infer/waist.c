#include "infer/waist.h"

#include "infer/element.h"
#include "infer/types.h"

bool waist_is_primitive(const term *t)
{
    return t->head >= W_ADD && t->head <= W_TAGGED;
}

bool waist_is_loop(const term *t)
{
    return t->head >= W_COLLECT && t->head <= W_WHILE;
}

int waist_first_operand(const term *primitive)
{
    word head = primitive->head;
    return head == W_MATH || (head >= W_CONVERT && head <= W_TAGGED) ? 2 : 1;
}

static bool binds(const term *t, const term *variable)
{
    FOR_ITEMS (item, t) {
        if (item->head == W_BIND && term_find(item, variable) >= 0)
            return true;
        for (int i = 1; item->head == W_OVER && i < item->count; i++)
            if (term_equal(item->items[i]->items[BINDER_INDEX], variable))
                return true;
        if (t->head == W_DO && item->head == W_DEFINE &&
            term_find(waist_fields(item->items[DEFINE_TARGET]), variable) >= 0)
            return true;
    }
    return false;
}

term *waist_free_variables(term *t)
{
    t = t->plain;
    if (t->free_variables)
        return t->free_variables;
    term_vector found = {0};
    if (t->kind == TERM_VARIABLE)
        terms_add(&found, t);
    FOR_ITEMS (item, t) {
        term_vector earlier = found; /* one item's own variables are distinct already */
        FOR_ITEMS (variable, waist_free_variables(item))
            if (!terms_have(&earlier, variable) && !binds(t, variable))
                terms_add(&found, variable);
    }
    return t->free_variables = terms_list(&found);
}

bool waist_mentions(term *t, const term *variable)
{
    return term_find(waist_free_variables(t), variable) >= 0;
}

bool waist_mentions_any(term *t, const term *variables)
{
    FOR_ITEMS (variable, waist_free_variables(t))
        if (term_find(variables, variable) >= 0)
            return true;
    return false;
}

bool waist_is_closed(term *t)
{
    FOR_ITEMS (variable, waist_free_variables(t))
        if (variable->notes->role == VARIABLE_INDEX || variable->notes->role == VARIABLE_PARAMETER)
            return false;
    return true;
}

typedef struct {
    term *variables, *values;
    term_table done;
} substitution;

static term *renamed(void *context, term *t)
{
    substitution *s = context;
    if (t->kind == TERM_VARIABLE)
        return term_equal(t, s->variables) ? s->values : t;
    if (!waist_mentions(t, s->variables))
        return t;
    term *done = table_get(&s->done, t);
    return done ? done : table_put(&s->done, t, term_map(t, renamed, s));
}

/* Each copy of a loop gets indices of its own, so that no loop ever holds another with the same. */
static term *with_fresh_indices(term *t)
{
    for (int at = 0; at < t->count; at++) {
        if (t->items[at]->head != W_OVER)
            continue;
        FOR_ITEMS (index, waist_binders(t->items[at], BINDER_INDEX)) {
            term *fresh = term_variable(index->text, VARIABLE_INDEX, index->plain->type);
            *fresh->notes = *index->notes;
            t = term_map(t, renamed, &(substitution){.variables = index, .values = fresh});
        }
    }
    return t;
}

static term *substitute(void *context, term *t)
{
    substitution *s = context;
    if (!waist_mentions_any(t, s->variables))
        return t;
    if (t->kind == TERM_VARIABLE)
        return s->values->items[term_find(s->variables, t)];
    term *done = table_get(&s->done, t);
    return done ? done : table_put(&s->done, t, term_map(with_fresh_indices(t), substitute, s));
}

term *waist_substitute(term *t, term *variables, term *values)
{
    return substitute(&(substitution){.variables = variables, .values = values}, t);
}

static term *replace_in(void *results, term *t)
{
    term *result = table_get(results, t);
    return result ? result : table_put(results, t, term_map(t, replace_in, results));
}

term *waist_replace(term *t, const term *parts, const term *values)
{
    term_table results = {0};
    for (int k = 0; k < parts->count; k++)
        table_put(&results, parts->items[k], values->items[k]);
    return replace_in(&results, t);
}

term *waist_apply(const term *function, term *x, term *y)
{
    return waist_substitute(function->items[2], term_rest(function->items[1], 1), LIST(x, y));
}

word waist_combiner(const term *function)
{
    const term *body = function->items[2];
    return term_rest(body, 1) == term_rest(function->items[1], 1) ? body->head : W_NONE;
}

static term *written_indices(const term *scatter)
{
    term *index = scatter->items[SCATTER_INDEX];
    return waist_fields(index->head == W_TAGGED ? term_last(index) : index);
}

int waist_scatter_axis(const term *scatter)
{
    return type_rank(scatter->items[SCATTER_START]) - written_indices(scatter)->count;
}

term *waist_scatter_place(const term *scatter)
{
    term *const *indices = waist_binders(scatter->items[LOOP_OVER], BINDER_INDEX)->items;
    term_vector place = {0};
    terms_add_all(&place, term_list(indices, waist_scatter_axis(scatter)), 0);
    terms_add_all(&place, written_indices(scatter), 0);
    return terms_list(&place);
}

term *waist_scatters(term *loop)
{
    const term *starts = loop->items[SCATTER_START];
    if (starts->head != W_LIST)
        return LIST(loop);
    term_vector scatters = {0};
    for (int k = 1; k < starts->count; k++) {
        term *scatter = loop;
        for (int item = SCATTER_COMBINE; item <= SCATTER_VALUE; item++)
            scatter = term_with(scatter, item, loop->items[item]->items[k]);
        terms_add(&scatters, scatter);
    }
    return terms_list(&scatters);
}

term *waist_joined_scatters(const term *scatters)
{
    term *loop = scatters->items[0];
    for (int item = SCATTER_COMBINE; item <= SCATTER_VALUE && scatters->count > 1; item++) {
        term_vector parts = {0};
        FOR_ITEMS (scatter, scatters)
            terms_add(&parts, scatter->items[item]);
        loop = term_with(loop, item, terms_form(W_LIST, &parts));
    }
    return loop;
}

bool waist_picks_field(const term *t, int k, const term *function)
{
    if (t->head == W_IF)
        return waist_picks_field(t->items[2], k, function) &&
               waist_picks_field(t->items[3], k, function);
    return t->head == W_FIELD && term_is_integer(t->items[1], k) &&
           term_find(function->items[1], t->items[2]) >= 0;
}

term *waist_binders(const term *over, int item)
{
    term_vector items = {0};
    FOR_OPERANDS (binder, over)
        terms_add(&items, binder->items[item]);
    return terms_list(&items);
}

term *waist_over(const term *extents)
{
    static const char *const names[HIGHEST_RANK] = {"i", "j", "k", "l", "u", "v"};
    term_vector binders = {0};
    for (int axis = 0; axis < extents->count; axis++) {
        term *index = term_variable(names[axis % HIGHEST_RANK], VARIABLE_INDEX, term_word(W_I64));
        index->notes->bounds = LIST(term_integer(0), term_integer(LARGEST_EXTENT));
        terms_add(&binders, LIST(index, term_integer(0), extents->items[axis]));
    }
    return terms_form(W_OVER, &binders);
}

term *waist_get(term *array, const term *indices)
{
    return term_cons(term_word(W_GET), term_cons(array, indices));
}

term *waist_fields(term *t)
{
    return t->head == W_TUPLE ? term_rest(t, 1) : LIST(t);
}

term *waist_all(const term *conditions)
{
    term *all = NULL;
    FOR_ITEMS (condition, conditions)
        all = all ? FORM(W_AND, all, condition) : condition;
    return all ? all : term_integer(1);
}

static bool holds(term_table *seen, term *t, word head)
{
    for (int i = 0; i < t->count && t->head != head; i++)
        if (table_visit(seen, t->items[i]) && holds(seen, t->items[i], head))
            return true;
    return t->head == head;
}

bool waist_reads_array(term *t)
{
    return holds(&(term_table){0}, t, W_GET);
}

bool waist_holds(term *t, word head)
{
    return holds(&(term_table){0}, t, head);
}

static int count_new(term_table *seen, term *t)
{
    if (!t->count || !table_visit(seen, t))
        return 0;
    int size = 1;
    FOR_ITEMS (item, t)
        size += count_new(seen, item);
    return size;
}

int waist_size(term *t)
{
    return count_new(&(term_table){0}, t);
}
