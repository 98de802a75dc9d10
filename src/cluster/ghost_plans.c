#include "cluster/ghost_plans.h"

#include "apc/partition.h"
#include "apc/remarks.h"
#include "cluster/blocks.h"
#include "cluster/ghosts.h"
#include "cluster/statements.h"
#include "infer/alike.h"
#include "infer/types.h"
#include "infer/waist.h"
#include "pe/partial.h"

enum { MOST_KEYS_IN_ROW = 64 };

typedef struct {
    const inspected *stage;
    const term *fields;
    term *name, *any_key;
    term_vector extents; /* of the sets */
    term_vector tables;  /* (TABLE SET) */
    term_table numbers;  /* of the tables, by what they tabulate */
    term_table places;   /* for each read, what takes the place of its index */
    term_table views, redirected;
} planner;

/* A table has an element for each key, so the index must be a function of that alone. */
typedef struct {
    term *key, *count, *function;
} keying;

static keying by_row(const planner *p, term *index, const term_table *binders)
{
    term *row = inspection_row(p->stage), *key = row;
    int64_t in_row = 1;
    FOR_ITEMS (variable, waist_free_variables(index)) {
        const term *binder = table_get(binders, variable);
        if (!binder)
            continue;
        term *end = binder->items[BINDER_END];
        if (!term_is_integer(binder->items[BINDER_FIRST], 0) || end->kind != TERM_INTEGER ||
            end->integer < 1 || end->integer > MOST_KEYS_IN_ROW / in_row)
            return (keying){0};
        key = FORM(W_ADD, FORM(W_MUL, end, key), variable);
        in_row *= end->integer;
    }
    return (keying){key, FORM(W_MUL, term_integer(in_row), p->stage->rows), LIST(key, index)};
}

/* The index itself is a key for any read, though a poor one: it must still be worked out. */
static keying keying_of(const planner *p, const term *read, const term_table *binders)
{
    term *index = inspection_place(read);
    keying k = by_row(p, index, binders);
    const term *entry = k.key ? NULL : inspection_table_read(index);
    if (entry) {
        term *function = waist_replace(index, LIST(entry->items[2]), LIST(p->any_key));
        if (waist_is_closed(function))
            k = (keying){entry->items[2], type_shape(entry->items[1])->items[0], function};
    }
    return k.key ? k : (keying){index, blocks_extent(read->items[1]), p->any_key};
}

static term *set_of(planner *p, term *field)
{
    terms_add_new(&p->extents, blocks_extent(field));
    return term_integer(term_find(terms_list(&p->extents), blocks_extent(field)));
}

/* A local place is never greater than the global one. */
static term *new_table(const planner *p, const term *read, term *count)
{
    facts *known = p->stage->d->known;
    bool is_narrow = range_of(known, inspection_place(read)).high <= INT32_MAX ||
                     range_of(known, blocks_extent(read->items[1])).high <= INT32_MAX;
    term *table = term_variable(
        text_format("%s-places", read->items[1]->text), VARIABLE_VALUE,
        type_array(term_word(is_narrow ? W_I32 : W_I64), LIST(pe_simplify(known, count))));
    table->notes->is_input = true;
    table->notes->bounds =
        LIST(term_integer(0), term_integer(is_narrow ? INT32_MAX : LARGEST_EXTENT));
    return table;
}

static term *note_read(void *context, term *read, const term_table *binders)
{
    planner *p = context;
    if (inspection_is_own(p->stage, read))
        return NULL;
    keying k = keying_of(p, read, binders);
    term *set = set_of(p, read->items[1]);
    term *number = table_get(&p->numbers, LIST(set, k.function));
    if (!number) {
        number = table_put(&p->numbers, LIST(set, k.function), term_integer(p->tables.count));
        terms_add(&p->tables, LIST(new_table(p, read, k.count), set));
    }
    table_put(&p->places, read, FORM(W_GET, p->tables.items[number->integer]->items[0], k.key));
    return CALL(p->stage->d->known->engine, "note-ghost", p->name, number, inspection_row(p->stage),
                k.key, inspection_place(read));
}

static term *view_of(planner *p, term *field)
{
    term *view = table_get(&p->views, field);
    return view ? view : table_put(&p->views, field, inspection_view(field));
}

static term *redirect(void *context, term *t)
{
    planner *p = context;
    term *done = t->count && waist_mentions_any(t, p->fields) ? table_get(&p->redirected, t) : t;
    if (done)
        return done;
    term *place = table_get(&p->places, t);
    done = place ? term_with(term_with(t, 1, view_of(p, t->items[1])),
                             2 + blocks_held_axis(t->items[1]), place)
                 : t;
    return table_put(&p->redirected, t, term_inherit(term_map(done, redirect, p), t));
}

/* Sharing */

static term *key_of_plan(const term *plan)
{
    term *const *item = plan->items;
    term_vector kinds = {0};
    FOR_ITEMS (table, item[GHOSTS_TABLES])
        terms_add(&kinds, LIST(table->items[0]->type, table->items[1]));
    return alike_key(NEW(term_table),
                     LIST(FORM(W_BIND, item[GHOSTS_NAME], item[GHOSTS_FIRST], item[GHOSTS_END]),
                          item[GHOSTS_ROWS], item[GHOSTS_INSPECTOR], item[GHOSTS_SETS],
                          terms_list(&kinds)));
}

/* The position in `place` of a like plan that is still right, and could know the fields' shapes;
   the plan is added if there is none. */
static int position_of(distributor *place, term *plan, const term *fields)
{
    term *needed = plan->items[GHOSTS_INSPECTOR], *key = key_of_plan(plan);
    FOR_ITEMS (field, fields)
        needed = LIST(needed, type_shape(field));
    for (int at = place->statements.count - 1; at >= 0; at--) {
        const term *earlier = place->statements.items[at];
        if (earlier->head == W_GHOSTS && key_of_plan(earlier) == key)
            return at;
        if (waist_mentions_any(needed, statements_changed(earlier)))
            break;
    }
    terms_add(&place->statements, plan);
    return place->statements.count - 1;
}

/* The number of a plan's field that an earlier stage has filled with `array` as it is now; or NULL.
 */
static term *field_in_hand(const distributor *d, const term *name, const term *array)
{
    for (int at = d->statements.count - 1; at >= 0; at--) {
        const term *earlier = d->statements.items[at];
        if (term_find(statements_changed(earlier), array) >= 0)
            return NULL;
        const term *through = earlier->head == W_SPREAD ? earlier->items[SPREAD_EXCHANGE] : NULL;
        if (through && through->head == W_THROUGH && through->items[THROUGH_PLAN] == name)
            FOR_ITEMS_FROM (use, through, THROUGH_USES)
                if (use->items[USE_ARRAY] == array)
                    return use->items[USE_FIELD];
    }
    return NULL;
}

/* The %through of the stage. The plan at `*plan` gets the fields that it lacks. */
static term *through(planner *p, const distributor *place, term **plan)
{
    const distributor *d = p->stage->d;
    term *name = (*plan)->items[GHOSTS_NAME];
    term_vector items = {0}, fields = {0};
    terms_add(&items, name);
    terms_add_all(&fields, (*plan)->items[GHOSTS_FIELDS], 0);
    FOR_ITEMS (array, p->fields) {
        term *kept = field_in_hand(d, name, array);
        term *change = term_symbol(distributor_is_steady(d, place, array) ? "steady" : "changing");
        terms_add(&items, LIST(view_of(p, array), array, kept ? kept : term_integer(fields.count),
                               kept ? term_symbol("kept") : change));
        if (!kept)
            terms_add(&fields, LIST(array, set_of(p, array), change));
        REMARK(d->known->engine, READS_GHOSTS, d->reader, array);
    }
    *plan = term_with(*plan, GHOSTS_FIELDS, terms_list(&fields));
    return terms_form(W_THROUGH, &items);
}

static term *table_variables(const term *plan)
{
    term_vector variables = {0};
    FOR_ITEMS (table, plan->items[GHOSTS_TABLES])
        terms_add(&variables, table->items[0]);
    return terms_list(&variables);
}

void ghost_plans_add(const inspected *stage, const term *fields)
{
    term *target = stage->nest->items[NEST_TARGET];
    planner p = {.stage = stage,
                 .fields = fields,
                 .name =
                     term_variable(text_format("%s-ghosts", waist_fields(target)->items[0]->text),
                                   VARIABLE_VALUE, term_word(W_I64)),
                 .any_key = term_variable("key", VARIABLE_VALUE, term_word(W_I64))};
    term *inspector = inspection_guarded(stage, inspection_loops(stage, fields, note_read, &p));
    term *plan = FORM(W_GHOSTS, p.name, stage->rows, stage->first, stage->end, inspector,
                      terms_list(&p.extents), terms_list(&p.tables), term_list(NULL, 0));
    distributor *place = distributor_earliest(stage->d, plan, fields);
    int position = position_of(place, plan, fields);
    term **shared = &place->statements.items[position];
    term *nest =
        waist_replace(redirect(&p, stage->nest), table_variables(plan), table_variables(*shared));
    term *exchange = through(&p, place, shared);
    distributor_add(stage->d, FORM(W_SPREAD, target, term_integer(stage->axis), stage->first,
                                   stage->end, exchange, nest));
}
