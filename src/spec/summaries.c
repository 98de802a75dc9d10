#include "spec/summaries.h"

#include "infer/alike.h"
#include "infer/ceilings.h"
#include "infer/types.h"
#include "infer/waist.h"
#include "pe/partial.h"
#include "spec/aides.h"
#include "spec/meaning.h"
#include "spec/shapes.h"

/* Each loop is replaced by a variable that has its bounds and ceilings, inner ones first. Maps
   stay, since their elements may have narrower bounds one by one. */
struct summariser {
    replacer replacer;
    facts *known;
    term_table keys;
    term_table numbers;     /* the key of a scalar -> the variable that stands for it */
    term_vector own_counts; /* those of the variables that only this file knows */
};

static term *summary(summariser *s, term *t)
{
    return aides_replace(&s->replacer, t);
}

static term *summarise_item(void *s, term *t)
{
    return summary(s, t);
}

static bool is_size(term *t)
{
    return waist_is_closed(t) && !waist_reads_array(t) && waist_free_variables(t)->count > 0;
}

static void find_candidates(term *t, term_table *seen, term_vector *found)
{
    if (!table_visit(seen, t))
        return;
    if (t->kind == TERM_VARIABLE && t->notes->role == VARIABLE_SIZE)
        terms_add_new(found, t);
    if (t->head == W_OVER)
        FOR_ITEMS (end, waist_binders(t, BINDER_END))
            if (is_size(end))
                terms_add_new(found, end);
    FOR_ITEMS (ceiling, ceilings_known(t))
        find_candidates(ceiling, seen, found);
    FOR_ITEMS (item, t)
        find_candidates(item, seen, found);
}

/* What is clamped to a size, as the starts of compressed rows are, is below one more than that. */
static void add_limit(const term *t, term_vector *found)
{
    while (t->head == W_COLLECT || t->head == W_CONVERT)
        t = term_last(t);
    for (int at = 1; t->head == W_MIN && at < t->count; at++)
        if (is_size(t->items[at]))
            terms_add_new(found, FORM(W_ADD, t->items[at], term_integer(1)));
}

/* A scatter that only picks among numbers has no others. */
static range range_of_elements(facts *known, term *t)
{
    const term *function = t->head == W_SCATTER ? t->items[SCATTER_COMBINE] : NULL;
    if (!function || (waist_combiner(function) != W_MIN && waist_combiner(function) != W_MAX &&
                      term_find(function->items[1], function->items[2]) < 0))
        return range_of(known, t);
    return range_hull(range_of(known, t->items[SCATTER_START]),
                      range_of(facts_enter(known, t->items[LOOP_OVER]), t->items[SCATTER_VALUE]));
}

/* `t` has been summarised and simplified. */
static void describe(const summariser *s, term *variable, term *t)
{
    if (type_number(t) != W_I64)
        return;
    variable->notes->bounds = range_as_bounds(range_of_elements(s->known, t), W_I64);
    if (!type_rank(t))
        return;
    term_vector candidates = {0};
    terms_add_all(&candidates, ceilings_around(t), 0);
    add_limit(t, &candidates);
    find_candidates(LIST(t, waist_over(type_shape(t))), &(term_table){0}, &candidates);
    variable->notes->ceilings = ceilings_proved(s->known, t, terms_list(&candidates));
}

static term *stand_in(const summariser *s, term *t)
{
    t = pe_simplify(s->known, t);
    term *variable = term_variable("summary", VARIABLE_VALUE, type_of(t));
    describe(s, variable, t);
    return variable;
}

static term *assumed(summariser *s, term *variable)
{
    s->known = ceilings_assume(s->known, variable);
    return variable;
}

static term *of_indices(summariser *s, const term *check)
{
    term *variable = stand_in(s, summary(s, check->items[VALID_VALUE]));
    term *end = pe_simplify(s->known, summary(s, check->items[VALID_END]));
    int64_t high = variable->notes->bounds->items[1]->integer, most = range_of(s->known, end).high;
    high = most > 0 && high > 0 ? (high < most ? high : most - 1) : 0;
    variable->notes->bounds = LIST(term_integer(0), term_integer(high));
    if (type_rank(variable) && is_size(end))
        variable->notes->ceilings = term_cons(end, ceilings_known(variable));
    return assumed(s, variable);
}

static term *of_count(summariser *s, term *count)
{
    term *key = alike_key(&s->keys, count);
    term *size = table_get(&s->numbers, key);
    if (size)
        return size;
    size = term_variable("count", VARIABLE_SIZE, term_word(W_I64));
    size->notes->bounds = LIST(term_integer(0), term_integer(LARGEST_EXTENT + 1));
    terms_add(&s->own_counts, size);
    return table_put(&s->numbers, key, size);
}

static term *of_states(summariser *s, const term *loop)
{
    term_vector states = {0};
    FOR_OPERANDS (state, loop->items[WHILE_STATES]) {
        term *shape = summary(s, meaning_open(s->known->engine, state->type));
        terms_add(&states, term_variable(state->text, VARIABLE_VALUE, shape));
    }
    return terms_form(W_TUPLE, &states);
}

static term *of_loop(summariser *s, term *loop)
{
    loop = term_map(loop, summarise_item, s);
    if (type_element(type_of(loop))->head != W_TUPLE_OF)
        return assumed(s, stand_in(s, loop));
    if (loop->head != W_FILTER || loop->items[FILTER_VALUE]->head != W_TUPLE)
        return loop;
    term_vector fields = {0};
    FOR_OPERANDS (field, loop->items[FILTER_VALUE])
        terms_add(&fields, assumed(s, stand_in(s, term_with(loop, FILTER_VALUE, field))));
    return terms_form(W_TUPLE, &fields);
}

static term *summarise(replacer *r, term *t)
{
    summariser *s = (summariser *)r;
    if (t->head == W_PREPARED || (t->head == W_VALID && t->count <= VALID_END))
        return summary(s, t->items[VALID_VALUE]);
    if (!t->count || !waist_is_closed(t))
        return NULL;
    if (t->head == W_VALID)
        return of_indices(s, t);
    if (shapes_is_count(t))
        return of_count(s, t);
    if (t->head == W_TAGGED && term_is_symbol(t->items[1], "extent"))
        return table_get(&s->numbers, alike_key(&s->keys, t));
    if (t->head == W_WHILE)
        return of_states(s, t);
    return t->head == W_ORDER || (waist_is_loop(t) && t->head != W_COLLECT) ? of_loop(s, t) : NULL;
}

summariser *summariser_new(facts *known)
{
    summariser *s = NEW(summariser);
    *s = (summariser){{summarise, {0}}, .known = known};
    return s;
}

static bool is_known_to_kernel(const summariser *s, term *t)
{
    FOR_ITEMS (variable, waist_free_variables(t))
        if (!variable->notes->is_input &&
            (variable->notes->role != VARIABLE_SIZE || terms_have(&s->own_counts, variable)))
            return false;
    return true;
}

void summariser_describe(summariser *s, term *input, term *value)
{
    value = meaning_open(s->known->engine, value);
    if (!shapes_is_count(value))
        describe(s, input, pe_simplify(s->known, summary(s, value)));
    if (!type_rank(input)) {
        table_put(&s->numbers, alike_key(&s->keys, value), input);
        return;
    }
    term_vector ceilings = {0};
    FOR_ITEMS (ceiling, ceilings_known(input))
        if (is_known_to_kernel(s, ceiling))
            terms_add(&ceilings, ceiling);
    input->notes->ceilings = terms_list(&ceilings);
    if (type_number(input) == W_I64)
        input->type =
            type_array(term_word(range_narrowest(range_of(s->known, input), 8)), type_shape(input));
}
