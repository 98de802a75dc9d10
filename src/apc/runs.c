#include "apc/runs.h"

#include "apc/lanes.h"
#include "apc/premises.h"
#include "apc/routine.h"
#include "infer/apart.h"
#include "infer/backchain.h"
#include "infer/types.h"
#include "infer/waist.h"
#include "pe/partial.h"

typedef struct {
    facts *known; /* inside the loops */
    instruction_set *set;
    term *over;
    term_vector premises, statements;
    int width;
} designer;

/* Which totals */

/* Every lane starts from the zero, so taking that again must change nothing. */
static bool takes_any_order(const term *total)
{
    term *zero = total->items[REDUCE_ZERO];
    if (zero->kind != TERM_INTEGER)
        return false;
    switch (waist_combiner(total->items[REDUCE_COMBINE])) {
    case W_ADD:
    case W_BIT_XOR: return zero->integer == 0;
    case W_MUL: return zero->integer == 1;
    case W_MIN:
    case W_MAX:
    case W_BIT_AND:
    case W_BIT_OR: return true;
    default: return false;
    }
}

/* Strips across the elements serve the totals whose bounds are the same for all of them. */
static bool is_run(const designer *d, term *total)
{
    term *along = total->items[LOOP_OVER];
    const term *fields = apart_totals(total);
    if (!fields || along->count != 2 || waist_holds(along, W_LOAD) ||
        (d->over->count > 1 && !waist_mentions(along, term_last(d->over)->items[BINDER_INDEX])))
        return false;
    FOR_ITEMS (field, fields)
        if (!takes_any_order(field))
            return false;
    term *const *binder = along->items[1]->items;
    int64_t most = range_most_trips(d->known, binder[BINDER_FIRST], binder[BINDER_END]);
    return backchain_holds(d->known->engine, QUESTION("lanes-along-run", term_integer(most)));
}

static void find_runs(const designer *d, term *t, term_table *seen, term_vector *runs)
{
    if (t->head == W_REDUCE && is_run(d, t))
        terms_add_new(runs, t);
    else if (t->count && t->head != W_REDUCE && table_visit(seen, t))
        FOR_ITEMS (item, t)
            find_runs(d, item, seen, runs);
}

/* One of them */

static term *new_index(const char *name, int64_t last)
{
    term *index = term_variable(name, VARIABLE_INDEX, term_word(W_I64));
    index->notes->bounds = LIST(term_integer(0), term_integer(last));
    return index;
}

static term *up_to(term *index, term *end)
{
    return FORM(W_OVER, LIST(index, term_integer(0), end));
}

static term *field_of(term *total, int k)
{
    return type_of(total)->head == W_TUPLE_OF ? FORM(W_FIELD, term_integer(k), total) : total;
}

static term *place_of(int field, int lanes, term *lane)
{
    return field ? FORM(W_ADD, term_integer((int64_t)field * lanes), lane) : lane;
}

static int narrowest_load(term *t, term_table *seen)
{
    int bits = t->head == W_LOAD ? element_bits(type_element(type_of(t->items[1]))->word) : 32;
    FOR_OPERANDS (item, t) {
        int own = item->count && table_visit(seen, item) ? narrowest_load(item, seen) : bits;
        bits = own < bits ? own : bits;
    }
    return bits < 8 ? 8 : bits > 32 ? 32 : bits;
}

/* The narrowest type that holds every field. */
static word type_of_fields(facts *known, term *total)
{
    range all = range_of(known, field_of(total, 0));
    for (int k = 1; k < apart_totals(total)->count; k++)
        all = range_hull(all, range_of(known, field_of(total, k)));
    return range_narrowest(all, 8);
}

/* What the lanes total, as a %reduce that depends on `lane`. `strips` is a variable. */
static term *total_of_lane(const term *total, term *strips, int lanes, term *lane)
{
    term *const *binder = total->items[LOOP_OVER]->items[1]->items;
    term *strip = new_index("strip", strips->notes->bounds->items[1]->integer);
    term *here = FORM(W_ADD, binder[BINDER_FIRST],
                      FORM(W_ADD, FORM(W_MUL, term_integer(lanes), strip), lane));
    term *terms =
        waist_substitute(term_rest(total, REDUCE_TEST), LIST(binder[BINDER_INDEX]), LIST(here));
    return term_cons(total->items[0], term_cons(up_to(strip, strips), terms));
}

/* A %spill that has, for each field, the total of each lane over `count` strips; or NULL. */
static term *lane_totals(designer *d, term *total, int floor, term *count)
{
    int lanes = d->set->bits / floor, fields = apart_totals(total)->count;
    term *const *binder = total->items[LOOP_OVER]->items[1]->items;
    term *strips = term_variable("strips", VARIABLE_PARAMETER, term_word(W_I64));
    int64_t most = range_most_trips(d->known, binder[BINDER_FIRST], binder[BINDER_END]) / lanes;
    strips->notes->bounds = LIST(term_integer(0), term_integer(most));
    term *lane = new_index("lane", lanes - 1);
    term *across = up_to(lane, term_integer(lanes));
    term *own = total_of_lane(total, strips, lanes, lane);
    term *type = term_word(type_of_fields(facts_enter(d->known, across), own));
    term *array = term_variable("lanes", VARIABLE_PARAMETER, FORM(W_POINTER_TO, type));
    term_vector each = {0};
    for (int k = 0; k < fields; k++)
        terms_add(&each, FORM(W_STORE, array, place_of(k, lanes, lane), field_of(own, k)));

    term *stores = terms_form(W_DO, &each);
    term *premise = premises_of(d->known, across, stores);
    if (!waist_is_closed(premise))
        premise = term_integer(1);
    facts *known = facts_assume(d->known, premise);
    facts *inside = facts_enter(known, across);
    term *body = lanes_vectorise_at(inside, d->set, lane, pe_simplify(inside, stores), floor);
    if (!body)
        return NULL;
    if (premise->count)
        terms_add_new(&d->premises, premise);
    body = pe_simplify(known, waist_substitute(body, LIST(lane), LIST(term_integer(0))));
    return FORM(W_SPILL, type, FORM(W_BIND, array), term_integer((int64_t)fields * lanes),
                FORM(W_DO, FORM(W_DEFINE, strips, count), body));
}

/* The same total by way of vectors, with a strip of one register in lanes of `floor` bits. */
static term *through_lanes(designer *d, term *total, int floor)
{
    int lanes = d->set->bits / floor;
    term *binder = total->items[LOOP_OVER]->items[1];
    term *first = binder->items[BINDER_FIRST];
    term *length = FORM(W_SUB, FORM(W_MAX, binder->items[BINDER_END], first), first);
    term *strips = pe_simplify(d->known, FORM(W_DIV, length, term_integer(lanes)));
    term *spill = lane_totals(d, total, floor, strips);
    if (!spill)
        return floor > 8 ? through_lanes(d, total, floor / 2) : total;
    d->width = lanes;
    term *lane = new_index("lane", lanes - 1);
    term_vector loads = {0};
    for (int k = 0; k < apart_totals(total)->count; k++)
        terms_add(&loads, FORM(W_LOAD, spill, place_of(k, lanes, lane)));
    /* With a number for its bound, this loop would be written out. */
    term *count = term_variable("lane-count", VARIABLE_PARAMETER, term_word(W_I64));
    count->notes->bounds = LIST(term_integer(1), term_integer(lanes));
    terms_add(&d->statements, FORM(W_DEFINE, count, term_integer(lanes)));
    term *values = terms_form(W_TUPLE, &loads);
    term *so_far = FORM(W_REDUCE, up_to(lane, count), term_integer(1), total->items[REDUCE_COMBINE],
                        total->items[REDUCE_ZERO], loads.count > 1 ? values : term_last(values));
    term *rest = FORM(W_ADD, first, FORM(W_MUL, term_integer(lanes), strips));
    binder = term_with(binder, BINDER_FIRST, pe_simplify(d->known, rest));
    return term_with(term_with(total, LOOP_OVER, FORM(W_OVER, binder)), REDUCE_ZERO, so_far);
}

/* A register of the narrowest elements, unless a total would then take more than four. */
static int floor_for(const designer *d, term *total)
{
    int loaded = narrowest_load(total, &(term_table){0});
    int least = element_bits(type_of_fields(d->known, total)) / 4;
    return loaded > least ? loaded : least;
}

const char *runs_design(facts *known, const term *set_name, term *over, term *stores, strips *s)
{
    designer d = {.known = facts_enter(known, over),
                  .set = instructions_of(known->engine, set_name),
                  .over = over};
    term_vector runs = {0}, results = {0};
    find_runs(&d, stores, &(term_table){0}, &runs);
    FOR_ITEMS (total, terms_list(&runs))
        terms_add(&results, through_lanes(&d, total, floor_for(&d, total)));
    if (!d.width)
        return NULL;
    s->width = d.width;
    s->is_wide_enough = waist_all(terms_list(&d.premises));
    stores = waist_replace(stores, terms_list(&runs), terms_list(&results));
    terms_add(&d.statements, routine_loops(over, stores));
    s->loops = terms_form(W_DO, &d.statements);
    return text_format("Each run is totalled in %d lanes, and then across them.", d.width);
}
