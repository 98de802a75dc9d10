#include "cluster/inspection.h"

#include "apc/partition.h"
#include "apc/routine.h"
#include "cluster/blocks.h"
#include "cluster/statements.h"
#include "infer/prove.h"
#include "infer/types.h"
#include "infer/waist.h"
#include "pe/partial.h"

static term *row_bound(const char *name)
{
    term *bound = term_variable(name, VARIABLE_INDEX, term_word(W_I64));
    bound->notes->bounds = LIST(term_integer(0), term_integer(LARGEST_EXTENT));
    return bound;
}

inspected inspection_start(distributor *d, term *nest)
{
    term *target = waist_fields(nest->items[NEST_TARGET])->items[0];
    return (inspected){.d = d,
                       .nest = nest,
                       .axis = blocks_held_axis(target),
                       .rows = blocks_extent(target),
                       .first = row_bound("first-row"),
                       .end = row_bound("end-row")};
}

term *inspection_row(const inspected *stage)
{
    return stage->nest->items[NEST_OVER]->items[stage->axis + 1]->items[BINDER_INDEX];
}

term *inspection_place(const term *read)
{
    return read->items[2 + blocks_held_axis(read->items[1])];
}

bool inspection_is_own(const inspected *stage, const term *read)
{
    term *extent = blocks_extent(read->items[1]);
    return inspection_place(read) == inspection_row(stage) &&
           (extent == stage->rows || prove(stage->d->known, FORM(W_EQ, extent, stage->rows)));
}

static void find_foreign(const inspected *stage, term *t, term_table *seen, term_vector *arrays)
{
    if (blocks_is_split(t) && term_find(waist_fields(stage->nest->items[NEST_TARGET]), t) < 0)
        terms_add_new(arrays, t);
    if (!t->count || !table_visit(seen, t))
        return;
    bool is_own = t->head == W_GET && blocks_is_split(t->items[1]) && inspection_is_own(stage, t);
    FOR_ITEMS_FROM (item, t, is_own ? 2 : 0)
        find_foreign(stage, item, seen, arrays);
}

term *inspection_foreign_arrays(const inspected *stage, term *t)
{
    term_vector arrays = {0};
    find_foreign(stage, t, &(term_table){0}, &arrays);
    return terms_list(&arrays);
}

typedef struct {
    facts *known;
    const term *arrays;
    inspection_noter *note;
    void *context;
    term_table binders;
} inspector;

/* The body of one loop. What is noted outside it need not be noted again. */
typedef struct scope {
    const struct scope *outer;
    term_table seen;
    term_vector notes;
} scope;

/* A loop whose index no note needs is only the test that it has a trip. */
static void add_inside(const inspector *in, term *binder, term *body, term_vector *notes)
{
    term *over = FORM(W_OVER, binder);
    term *loop = waist_mentions(body, binder->items[BINDER_INDEX])
                     ? routine_loops(over, body)
                     : routine_when(partition_has_trips(in->known, over), body);
    FOR_OPERANDS (note, loop->head == W_DO ? loop : FORM(W_DO, loop))
        terms_add_new(notes, note);
}

static bool is_new(scope *s, term *t)
{
    for (const scope *outer = s->outer; outer; outer = outer->outer)
        if (table_get(&outer->seen, t))
            return false;
    return table_visit(&s->seen, t);
}

static void add_notes(inspector *in, scope *s, term *t);

static void add_loops(inspector *in, scope *s, const term *binders, term *value)
{
    if (!binders->count) {
        add_notes(in, s, value);
        return;
    }
    term *binder = binders->items[0];
    add_notes(in, s, binder);
    table_put(&in->binders, binder->items[BINDER_INDEX], binder);
    scope inner = {.outer = s};
    add_loops(in, &inner, term_rest(binders, 1), value);
    if (inner.notes.count)
        add_inside(in, binder, terms_form(W_DO, &inner.notes), &s->notes);
}

static void add_notes(inspector *in, scope *s, term *t)
{
    if (!t->count || !waist_mentions_any(t, in->arrays) || !is_new(s, t))
        return;
    if (t->head == W_REDUCE) {
        term *const *item = t->items;
        add_notes(in, s, item[REDUCE_ZERO]);
        add_loops(in, s, term_rest(item[LOOP_OVER], 1),
                  LIST(item[REDUCE_TEST], item[REDUCE_VALUE], item[REDUCE_COMBINE]));
        return;
    }
    FOR_ITEMS (item, t)
        add_notes(in, s, item);
    bool is_wanted = t->head == W_GET && term_find(in->arrays, t->items[1]) >= 0;
    term *note = is_wanted ? in->note(in->context, t, &in->binders) : NULL;
    if (note)
        terms_add_new(&s->notes, note);
}

term *inspection_loops(const inspected *stage, const term *arrays, inspection_noter *note,
                       void *context)
{
    facts *known = facts_assume(stage->d->known, FORM(W_LE, stage->end, stage->rows));
    inspector in = {.known = known, .arrays = arrays, .note = note, .context = context};
    const term *over = stage->nest->items[NEST_OVER];
    term_vector others = {0};
    scope row = {0};
    for (int axis = 0; axis + 1 < over->count; axis++)
        if (axis != stage->axis)
            terms_add(&others, over->items[axis + 1]);
    add_loops(&in, &row, terms_list(&others), stage->nest->items[NEST_VALUE]);
    term *const *binder = over->items[stage->axis + 1]->items;
    term *ends = pe_simplify(known, LIST(FORM(W_MAX, stage->first, binder[BINDER_FIRST]),
                                         FORM(W_MIN, stage->end, binder[BINDER_END])));
    return routine_loops(FORM(W_OVER, term_cons(binder[BINDER_INDEX], ends)),
                         terms_form(W_DO, &row.notes));
}

bool inspection_can_precede(const inspected *stage, term *loops)
{
    FOR_ITEMS (variable, waist_free_variables(loops))
        if (variable->notes->needed_if)
            return false;
    return waist_is_closed(LIST(FORM(W_BIND, stage->first, stage->end), loops)) &&
           !waist_mentions_any(loops, waist_fields(stage->nest->items[NEST_TARGET])) &&
           !(stage->d->outer && waist_mentions_any(loops, stage->d->changed));
}

term *inspection_guarded(const inspected *stage, term *loops)
{
    const distributor *d = stage->d;
    term_vector guards = {0};
    if (!d->outer && d->guard)
        terms_add(&guards, d->guard);
    for (const distributor *outer = d->outer; outer; outer = outer->outer) {
        FOR_ITEMS (statement, terms_list(&outer->statements)) {
            term *target = statement->head == W_WHEN ? statements_target(statement) : NULL;
            if (target && waist_mentions_any(stage->nest, waist_fields(target)))
                terms_add_new(&guards, statement->items[1]);
        }
    }
    return routine_when(waist_all(terms_list(&guards)), loops);
}

term *inspection_view(term *array)
{
    term *view = blocks_twin(array, text_format("%s-near", array->text));
    view->notes->is_input = true;
    view->notes->held = LIST(array->notes->held->items[HELD_AXIS], term_integer(0),
                             blocks_extent(array), term_symbol("inspected"));
    return view;
}

term *inspection_table_read(term *index)
{
    if (waist_is_closed(index))
        return NULL;
    FOR_ITEMS (item, index) {
        term *read = inspection_table_read(item);
        if (read)
            return read;
    }
    bool is_read = index->head == W_GET && index->items[1]->kind == TERM_VARIABLE;
    return is_read && !waist_is_closed(index->items[2]) ? index : NULL;
}

bool inspection_reads_prepared(term *t)
{
    FOR_ITEMS (variable, waist_free_variables(t))
        if (variable->notes->is_hidden && type_is_array(variable->type))
            return true;
    return false;
}
