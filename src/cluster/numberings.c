#include "cluster/numberings.h"

#include "cluster/blocks.h"
#include "infer/backchain.h"
#include "infer/types.h"
#include "infer/waist.h"
#include "pe/partial.h"
#include "spec/aides.h"
#include "spec/meaning.h"
#include "spec/shapes.h"

enum { MESH_SETS = 1 };
enum { SET_NAME, SET_COUNT };

/* What the iterations of a kernel use. It is still one nest of terms. */
typedef struct {
    engine *engine;
    term_table calls; /* each table of a mesh, as it was lowered -> the call that it was */

    term_vector tables;  /* the calls that the steps use */
    term_vector extents; /* the first of each array that changes, until it has a numbering */
    term_vector offsets; /* the prepared arrays in both bounds of a step's loop */
    bool has_gather;     /* an array that changes is read at prepared places */
} survey;

static bool find_calls(survey *s)
{
    engine *e = s->engine;
    term *name = term_variable("operator", VARIABLE_UNKNOWN, NULL);
    bool has_any = false;
    FOR_ITEMS (answer, backchain_all(e, QUESTION("has-element-sets", name)))
        FOR_ITEMS (call, engine_names(e, "lowered"))
            if (call->items[0] == answer->items[1]) {
                table_put(&s->calls, meaning_lower(e, call), call);
                has_any = true;
            }
    return has_any;
}

static void find_prepared(term *t, term_table *seen, term_vector *found)
{
    if (t->head == W_PREPARED)
        terms_add_new(found, t);
    else if (t->count && table_visit(seen, t))
        FOR_ITEMS (item, t)
            find_prepared(item, seen, found);
}

static void note_offsets(survey *s, const term *binder)
{
    term_vector in_first = {0}, in_end = {0};
    find_prepared(binder->items[BINDER_FIRST], &(term_table){0}, &in_first);
    find_prepared(binder->items[BINDER_END], &(term_table){0}, &in_end);
    FOR_ITEMS (array, terms_list(&in_first))
        if (terms_have(&in_end, array))
            terms_add_new(&s->offsets, array);
}

static bool is_split(const term *loop)
{
    term *shape = waist_binders(loop->items[LOOP_OVER], BINDER_END);
    return shape->count &&
           blocks_axis(term_variable("", VARIABLE_VALUE, type_array(term_word(W_I64), shape))) == 0;
}

static bool is_read(const term *t)
{
    return t->head == W_GET || term_is_form(t, "%read");
}

/* One table is made from others, which the step itself does not read. */
static void survey_step(survey *s, term *t, const term *states, term_table *seen)
{
    if (!t->count || !table_visit(seen, t))
        return;
    term *call = table_get(&s->calls, t);
    if (call) {
        terms_add_new(&s->tables, call);
        return;
    }
    if (t->head == W_COLLECT && waist_mentions_any(t, states) && is_split(t))
        terms_add_new(&s->extents, t->items[LOOP_OVER]->items[1]->items[BINDER_END]);
    if (t->head == W_REDUCE && waist_mentions_any(t, states))
        FOR_OPERANDS (binder, t->items[LOOP_OVER])
            note_offsets(s, binder);
    if (is_read(t) && !s->has_gather && waist_mentions_any(t->items[1], states))
        s->has_gather = waist_holds(term_rest(t, 2), W_PREPARED);
    FOR_ITEMS (item, t)
        survey_step(s, item, states, seen);
}

static void survey_loops(survey *s, term *t, term_table *seen)
{
    if (!t->count || t->head == W_PREPARED || !table_visit(seen, t))
        return;
    if (t->head == W_WHILE)
        survey_step(s, t->items[WHILE_BODY], term_rest(t->items[WHILE_STATES], 1),
                    &(term_table){0});
    FOR_ITEMS (item, t)
        survey_loops(s, item, seen);
}

/* A mesh that is made from another, as by renumbering it, is the one that the steps run on. */
static term *take_deepest(term_vector *calls)
{
    int best = 0;
    for (int at = 1; at < calls->count; at++)
        if (calls->items[at]->depth > calls->items[best]->depth)
            best = at;
    term *call = calls->items[best];
    calls->items[best] = calls->items[--calls->count];
    return call;
}

static term *checked(engine *e, term *t)
{
    return meaning_check(e, &(term_table){0}, t);
}

static term *lowered(engine *e, term *t)
{
    return meaning_lower(e, checked(e, t));
}

static bool is_same_extent(const survey *s, term *a, term *b)
{
    return shapes_start_alike(s->engine, LIST(checked(s->engine, a)), LIST(checked(s->engine, b)));
}

/* Whether this count is among the extents that have no numbering yet. Afterwards it is not. */
static bool take_extent(survey *s, term *count)
{
    int before = s->extents.count;
    count = before ? meaning_extent(s->engine, lowered(s->engine, count)) : count;
    for (int at = before - 1; at >= 0; at--)
        if (is_same_extent(s, s->extents.items[at], count))
            s->extents.items[at] = s->extents.items[--s->extents.count];
    return s->extents.count < before;
}

static term *numbering(const survey *s, term *order_and_slots)
{
    engine *e = s->engine;
    term_vector parts = {0};
    FOR_ITEMS (array, order_and_slots)
        terms_add(&parts, lowered(e, array));
    term *order = checked(e, order_and_slots->items[0]);
    term *bounds = FORM(W_ADD, type_shape(order)->items[0], term_integer(1));
    FOR_ITEMS (offsets, terms_list(&s->offsets)) {
        const term *shape = type_shape(checked(e, offsets));
        if (shape->count != 1 || !is_same_extent(s, shape->items[0], bounds))
            continue;
        const term *rows = CALL(e, "rows-in-order", order, offsets);
        terms_add(&parts,
                  FORM(W_TUPLE, offsets, lowered(e, rows->items[0]), lowered(e, rows->items[1])));
    }
    return terms_form(W_TUPLE, &parts);
}

static void ask_of_mesh(survey *s, term *mesh, term_vector *statements)
{
    term_vector names = {0};
    FOR_ITEMS_FROM (set, mesh, MESH_SETS)
        if (take_extent(s, set->items[SET_COUNT]))
            terms_add(&names, set->items[SET_NAME]);
    if (!names.count)
        return;
    FOR_ITEMS (arrays, CALL(s->engine, "numberings-of", mesh, terms_list(&names))) {
        term *request = term_variable("numbering", VARIABLE_VALUE, term_word(W_I64));
        engine_register(s->engine, "request for a numbering", request, request);
        terms_add(statements, FORM(W_DEFINE, request, numbering(s, arrays)));
    }
}

static term *ask(facts *known, term *body)
{
    survey s = {.engine = known->engine};
    if (!find_calls(&s))
        return body;
    survey_loops(&s, body, &(term_table){0});
    term_vector statements = {0}, meshes = {0};
    terms_add_all(&statements, body, 1);
    while (s.has_gather && s.tables.count) {
        term *call = take_deepest(&s.tables);
        term *mesh = CALL(s.engine, "element-sets", call->items[0], call);
        if (mesh->count && terms_add_new(&meshes, mesh))
            ask_of_mesh(&s, mesh, &statements);
    }
    return term_inherit(terms_form(W_DO, &statements), body);
}

term *numberings_ask(engine *e, term *program)
{
    return pe_each_kernel(e, program, ask);
}

static bool is_in_handle(const term *t)
{
    FOR_OPERANDS (field, t)
        if (t->head != W_TUPLE || !is_in_handle(field))
            return false;
    return t->count || (t->kind == TERM_VARIABLE && t->notes->is_hidden);
}

static term *note(facts *known, term *body)
{
    engine *e = known->engine;
    term_vector statements = {0};
    FOR_OPERANDS (statement, body) {
        if (statement->head != W_DEFINE ||
            !engine_find(e, "request for a numbering", statement->items[DEFINE_TARGET])) {
            terms_add(&statements, statement);
            continue;
        }
        term *arrays = statement->items[DEFINE_VALUE];
        if (is_in_handle(arrays) && !engine_find(e, "numbering", arrays->items[NUMBERING_ORDER]))
            engine_register(e, "numbering", arrays->items[NUMBERING_ORDER], arrays);
    }
    return term_inherit(terms_form(W_DO, &statements), body);
}

term *numberings_note(engine *e, term *program)
{
    return pe_each_kernel(e, program, note);
}

term *numberings_of(const engine *e, const term *kernel)
{
    term_vector numberings = {0};
    FOR_ITEMS (input, aides_hidden(kernel, W_INPUT))
        if (engine_find(e, "numbering", input))
            terms_add(&numberings, engine_find(e, "numbering", input));
    return terms_list(&numberings);
}
