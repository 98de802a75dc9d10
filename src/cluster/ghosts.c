#include "cluster/ghosts.h"

#include "apc/layout.h"
#include "apc/partition.h"
#include "apc/remarks.h"
#include "cluster/blocks.h"
#include "cluster/ghost_plans.h"
#include "cluster/relay.h"
#include "cluster/spread.h"
#include "cluster/statements.h"
#include "infer/types.h"
#include "infer/waist.h"

/* How a stage reads one split array. */
typedef struct {
    const inspected *stage;
    bool is_steady;      /* the array */
    bool is_inspectable; /* its reads can be found beforehand */
    bool is_in_runs;     /* every place moves with the loops' indices alone */
    bool is_ragged;      /* some place is an entry of a compressed row */
    bool has_ghosts;     /* some place comes from a table, and repays a plan */
    term *needs;         /* the split arrays of which the inspector reads other ranks' rows */
} reading;

static bool moves_evenly(term *place)
{
    term *const *item = place->items;
    if (!place->count || waist_is_closed(place))
        return true;
    return (place->head == W_ADD || place->head == W_SUB || place->head == W_MUL ||
            place->head == W_MIN || place->head == W_MAX) &&
           moves_evenly(item[1]) && moves_evenly(item[2]);
}

static bool is_entry(term *place, const term_table *binders)
{
    FOR_ITEMS (variable, waist_free_variables(place)) {
        const term *binder = table_get(binders, variable);
        if (binder && inspection_table_read(binder->items[BINDER_FIRST]))
            return true;
    }
    return false;
}

static term *survey_read(void *context, term *read, const term_table *binders)
{
    reading *r = context;
    term *place = inspection_place(read);
    bool is_ragged = is_entry(place, binders);
    r->is_in_runs &= moves_evenly(place);
    r->is_ragged |= is_ragged;
    r->has_ghosts |= (!r->is_steady && is_ragged) ||
                     (inspection_table_read(place) &&
                      (!r->is_steady || is_ragged || inspection_reads_prepared(place)));
    return LIST(place);
}

/* Whether `t` uses the array in another way than by a %get. */
static bool is_passed(term *t, const term *array, term_table *seen)
{
    if (t == array || !waist_mentions(t, array) || !table_visit(seen, t))
        return t == array;
    FOR_ITEMS_FROM (item, t, t->head == W_GET && t->items[1] == array ? 2 : 0)
        if (is_passed(item, array, seen))
            return true;
    return false;
}

static reading reading_of(const inspected *stage, term *array)
{
    const distributor *d = stage->d;
    reading r = {.stage = stage,
                 .is_steady = !d->outer || term_find(d->changed, array) < 0,
                 .is_in_runs = true};
    term *loops = inspection_loops(stage, LIST(array), survey_read, &r);
    r.needs = inspection_foreign_arrays(stage, loops);
    r.is_inspectable = inspection_can_precede(stage, loops) &&
                       !(d->outer && waist_mentions_any(type_shape(array), d->changed)) &&
                       !is_passed(stage->nest, array, &(term_table){0});
    return r;
}

static bool may_reach(reading r)
{
    return r.is_inspectable && r.is_steady && r.is_in_runs;
}

/* Each of its rows must lie together, in each of its planes. */
static bool may_be_field(term *array, reading r)
{
    int axis = blocks_held_axis(array);
    return r.is_inspectable && !may_reach(r) && axis <= 1 &&
           layout_strides(array)->count <= axis + 1;
}

/* Arrays that are fetched once */

typedef struct {
    engine *engine;
    term *view;
} reacher;

static term *note_reach(void *context, term *read, const term_table *binders)
{
    const reacher *r = context;
    (void)binders;
    return CALL(r->engine, "note-reach", r->view, inspection_place(read));
}

static term *reached(const inspected *stage, term *array)
{
    distributor *d = stage->d;
    reacher r = {d->known->engine, inspection_view(array)};
    term *loops = inspection_guarded(stage, inspection_loops(stage, LIST(array), note_reach, &r));
    term *reach = FORM(W_REACH, r.view, array, stage->rows, stage->first, stage->end, loops);
    terms_add(&distributor_earliest(d, reach, LIST(array))->statements, reach);
    REMARK(r.engine, READS_RUNS, d->reader, array);
    return r.view;
}

/* Gives the stage the rows that it reads of `array`, or else all of them. `waiting` has the arrays
   whose inspectors need this one. */
static void fetch(inspected *stage, term *array, const term *waiting)
{
    reading r = reading_of(stage, array);
    bool is_reached = may_reach(r) && term_find(waiting, array) < 0;
    if (is_reached)
        FOR_ITEMS (needed, r.needs)
            fetch(stage, needed, term_cons(array, waiting));
    if (!waist_mentions(stage->nest, array))
        return;
    term *copy = is_reached ? reached(stage, array) : distributor_on_copies(stage->d, array);
    stage->nest = waist_replace(stage->nest, LIST(array), LIST(copy));
}

static term *foreign_arrays(const inspected *stage)
{
    return inspection_foreign_arrays(stage, stage->nest->items[NEST_VALUE]);
}

/* The way */

/* Those that can have ghosts; none unless that is worth while for one. */
static term *fields_of(const inspected *stage)
{
    term_vector fields = {0}, needed = {0}, wanted = {0};
    FOR_ITEMS (array, foreign_arrays(stage)) {
        reading r = reading_of(stage, array);
        if (!may_be_field(array, r))
            continue;
        terms_add(&fields, array);
        terms_add_all(&needed, r.needs, 0);
        if (r.has_ghosts)
            terms_add(&wanted, array);
    }
    term_vector free = {0};
    FOR_ITEMS (field, terms_list(&fields))
        if (!terms_have(&needed, field))
            terms_add(&free, field);
    bool is_wanted = waist_mentions_any(terms_list(&free), terms_list(&wanted));
    return is_wanted ? terms_list(&free) : term_list(NULL, 0);
}

static bool suits(distributor *d, term *statement)
{
    return statement->head == W_NEST && blocks_split_in(statement->items[NEST_TARGET])->count &&
           !blocks_split_in(
                LIST(statement->items[NEST_OVER], term_rest(statement, NEST_PARTITIONS)))
                ->count &&
           spread_way.fills_blocks(d->known, statement) &&
           !relay_depth(d->known, statement,
                        blocks_held_axis(waist_fields(statement->items[NEST_TARGET])->items[0]));
}

static bool add_ghosts(distributor *d, term *statement)
{
    if (!suits(d, statement))
        return false;
    inspected stage = inspection_start(d, statement);
    const term *fields = fields_of(&stage);
    FOR_ITEMS (array, foreign_arrays(&stage)) {
        reading r = reading_of(&stage, array);
        if (fields->count ? term_find(fields, array) < 0 : r.is_ragged && may_reach(r))
            fetch(&stage, array, term_list(NULL, 0));
    }
    fields = fields->count ? foreign_arrays(&stage) : fields;
    if (!fields->count)
        return stage.nest != statement && spread_way.add(d, stage.nest);
    ghost_plans_add(&stage, fields);
    return true;
}

const way ghosts_way = {NULL, add_ghosts};

term *ghosts_design(facts *known, term *statement)
{
    int at = statement->head == W_GHOSTS ? GHOSTS_INSPECTOR : REACH_INSPECTOR;
    return term_with(statement, at, layout_loads(known, statement->items[at]));
}

term *ghosts_release(facts *known, term *block)
{
    term_vector statements = {0}, live = {0};
    for (int at = 1; at < block->count; at++) {
        term *statement = block->items[at];
        if (statement->head == W_REPEAT)
            statement = term_with(statement, 2, ghosts_release(known, statement->items[2]));
        terms_add(&statements, statement);
        if (statement->head == W_GHOSTS || statement->head == W_REACH)
            terms_add(&live, statement->items[1]);
        term *rest = term_rest(block, at + 1);
        const term *names = terms_list(&live);
        live.count = 0;
        FOR_ITEMS (name, names) {
            if (waist_mentions(rest, name))
                terms_add(&live, name);
            else if (rest->count)
                terms_add(&statements, LIST(term_symbol("%release"), name));
        }
    }
    return terms_form(W_DO, &statements);
}
