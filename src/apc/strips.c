#include "apc/strips.h"

#include "apc/between.h"
#include "apc/cost.h"
#include "apc/descent.h"
#include "apc/halves.h"
#include "apc/lanes.h"
#include "apc/networks.h"
#include "apc/pairs.h"
#include "apc/partition.h"
#include "apc/prefetch.h"
#include "apc/premises.h"
#include "apc/remarks.h"
#include "apc/routine.h"
#include "apc/rows.h"
#include "infer/backchain.h"
#include "infer/types.h"
#include "infer/waist.h"
#include "pe/partial.h"
#include "transform/phase.h"
#include "transform/rewrite.h"

static term *new_index(const char *name)
{
    enum { SHORT_AXES_BITS = 12 };
    term *index = term_variable(name, VARIABLE_INDEX, term_word(W_I64));
    index->notes->bounds = LIST(term_integer(0), term_integer(LARGEST_EXTENT << SHORT_AXES_BITS));
    return index;
}

static term *with_last(const term *over, int replaced, term *binder)
{
    term_vector binders = {0};
    terms_add_all(&binders, term_list(over->items, over->count - replaced), 1);
    if (binder)
        terms_add(&binders, binder);
    return terms_form(W_OVER, &binders);
}

/* With x = 3 j + c along the last two axes, putting x - 3 j for c lets j cancel in the address of
   every element that lies along x. */
static term *along_joined_axis(facts *known, const term *over, term *stores, term *x)
{
    term *const *inner = term_last(over)->items;
    term *outer_index = over->items[over->count - 2]->items[BINDER_INDEX];
    term *rest = FORM(W_SUB, x, FORM(W_MUL, inner[BINDER_END], outer_index));
    return pe_simplify(facts_enter(known, over),
                       waist_substitute(stores, LIST(inner[BINDER_INDEX]), LIST(rest)));
}

void strips_separate_channels(facts *known, term **over, term **stores)
{
    engine *e = known->engine;
    if ((*over)->count < 3 || !partition_is_short(e, term_last(*over)))
        return;
    const term *outer = (*over)->items[(*over)->count - 2];
    term *const *inner = term_last(*over)->items;
    if (partition_is_short(e, outer) ||
        !backchain_holds(e, QUESTION("separate-channels", inner[BINDER_END],
                                     term_integer(waist_size(*stores)))) ||
        !waist_mentions(along_joined_axis(known, *over, *stores, new_index("x")),
                        outer->items[BINDER_INDEX]))
        return;
    *over = term_list((*over)->items, (*over)->count - 1);
    term_vector separate = {0};
    FOR_OPERANDS (store, *stores)
        for (int64_t c = 0; c < inner[BINDER_END]->integer; c++)
            terms_add(&separate,
                      waist_substitute(store, LIST(inner[BINDER_INDEX]), LIST(term_integer(c))));
    *stores = pe_simplify(facts_enter(known, *over), terms_form(W_DO, &separate));
}

static void join_last_axes(facts *known, term **over, term **stores)
{
    term *const *outer = (*over)->items[(*over)->count - 2]->items;
    term *length = term_last(*over)->items[BINDER_END];
    term *x = new_index("x");
    *stores = waist_substitute(along_joined_axis(known, *over, *stores, x),
                               LIST(outer[BINDER_INDEX]), LIST(FORM(W_DIV, x, length)));
    *over = with_last(*over, 2,
                      LIST(x, pe_simplify(known, FORM(W_MUL, length, outer[BINDER_FIRST])),
                           pe_simplify(known, FORM(W_MUL, length, outer[BINDER_END]))));
}

/* One way of doing a row */

typedef struct {
    term *strip;   /* NULL if it cannot be done this way */
    term *along;   /* the binder that the strips step along */
    facts *inside; /* a strip */
    term *rest;    /* the stores of any columns that no strip does; or NULL */
    term *skew;    /* or NULL, for rows that start aligned */
    int step, width;
    int64_t cost; /* of a strip */
} design;

static int64_t cost_of(engine *e, term *t, term_table *seen)
{
    if (!t->count || t->head == W_ROW || !table_visit(seen, t))
        return 0;
    int64_t cost = t->head == W_LANES
                       ? 2 * t->items[LANES_OVER]->items[1]->items[BINDER_END]->integer
                   : t->head == W_NONE ? cost_of_operation(e, t)
                                       : 0;
    FOR_ITEMS (item, t)
        cost += cost_of(e, item, seen);
    return cost;
}

static term *vectorised(facts *inside, instruction_set *set, term *index, term *stores, design *d)
{
    engine *e = inside->engine;
    e->facts = inside;
    stores = rewrite_bottom_up(e, phase_rules(e, term_symbol("vector-preparation")), stores);
    term *body = lanes_vectorise(inside, set, index, networks_open(stores), &d->step);
    body = body ? halves_reorder(e, set, between_loads(inside, set, body)) : NULL;
    d->width = d->step;
    d->inside = inside;
    d->cost = body ? cost_of(e, body, &(term_table){0}) : 0;
    return body;
}

static design in_order(facts *known, instruction_set *set, const term *over, term *stores)
{
    design d = {.along = term_last(over)};
    d.strip = vectorised(facts_enter(known, over), set, d.along->items[BINDER_INDEX], stores, &d);
    return d;
}

term *strips_one(facts *known, const term *set_name, term *over, term *stores, int *width)
{
    design d = in_order(known, instructions_of(known->engine, set_name), over, stores);
    *width = d.width;
    return d.strip;
}

/* Lane x has the columns 2 x and 2 x + 1, counted from the strip's own first. */
static design in_pairs(facts *known, instruction_set *set, const term *over, term *stores)
{
    design d = {.along = term_last(over)};
    term *index = d.along->items[BINDER_INDEX];
    term *x = new_index("pair");
    x->notes->bounds = LIST(term_integer(0), term_integer(set->bits));
    facts *inside = facts_enter(known, over);
    term *even = FORM(W_ADD, index, FORM(W_MUL, term_integer(2), x));
    term *strip = vectorised(inside, set, x, pairs_stores(inside, index, stores, even), &d);
    d.width = d.step *= 2;
    if (strip)
        d.strip = pe_simplify(inside, waist_substitute(strip, LIST(x), LIST(term_integer(0))));
    return d;
}

/* The strips count whole pairs, and a column at either end that has no partner is done alone. */
static design in_even_pairs(facts *known, instruction_set *set, const term *over, term *stores)
{
    term *const *binder = term_last(over)->items;
    term *one = term_integer(1);
    term *two = term_integer(2);
    term *x = new_index("pair");
    design d = {.along = pe_simplify(
                    known, LIST(x, FORM(W_DIV, FORM(W_ADD, binder[BINDER_FIRST], one), two),
                                FORM(W_DIV, binder[BINDER_END], two)))};
    facts *inside = facts_enter(known, with_last(over, 1, d.along));
    term *both = pairs_stores(inside, binder[BINDER_INDEX], stores, FORM(W_MUL, two, x));
    d.strip = vectorised(inside, set, x, both, &d);
    d.width *= 2;
    facts *in_row =
        facts_enter(facts_assume(known, FORM(W_LT, binder[BINDER_FIRST], binder[BINDER_END])),
                    with_last(over, 1, NULL));
    term_vector ends = {0};
    for (int end = BINDER_FIRST; end <= BINDER_END; end++) {
        term *column = end == BINDER_END ? FORM(W_SUB, binder[end], one) : binder[end];
        term *is_odd = pe_simplify(in_row, FORM(W_EQ, FORM(W_BIT_AND, binder[end], one), one));
        term *alone = waist_substitute(stores, LIST(binder[BINDER_INDEX]), LIST(column));
        if (!term_is_integer(is_odd, 0))
            terms_add(&ends, routine_when(is_odd, pe_simplify(in_row, alone)));
    }
    d.rest = ends.count ? terms_form(W_DO, &ends) : NULL;
    return d;
}

/* Where the last strip starts. */
static term *last_strip(facts *known, const design *d)
{
    return pe_simplify(known, FORM(W_SUB, d->along->items[BINDER_END], term_integer(d->step)));
}

static term *is_wide_enough(facts *known, const design *d)
{
    return d->strip
               ? pe_simplify(known, FORM(W_LE, d->along->items[BINDER_FIRST], last_strip(known, d)))
               : term_integer(0);
}

/* Whether `t` ends by storing a reduction whose bounds differ between lanes. */
static bool is_ragged(term *t, const term *index)
{
    if (t->head == W_DO || t->head == W_STORE || t->head == W_FIELD || t->head == W_CONVERT)
        return is_ragged(term_last(t), index);
    return t->head == W_REDUCE && waist_mentions(t->items[LOOP_OVER], index);
}

static design cheapest(facts *known, instruction_set *set, const term *over, term *stores)
{
    design plain = in_order(known, set, over, stores);
    pairs_kind kind =
        pairs_kind_of(facts_enter(known, over), term_last(over)->items[BINDER_INDEX], stores);
    if (!plain.strip || kind == PAIRS_USELESS)
        return plain;
    design paired = (kind == PAIRS_FROM_EVEN ? in_even_pairs : in_pairs)(known, set, over, stores);
    bool is_better =
        !term_is_integer(is_wide_enough(known, &paired), 0) &&
        backchain_holds(known->engine,
                        QUESTION("worth-pairs", term_integer(plain.cost * paired.width),
                                 term_integer(paired.cost * plain.width)));
    return is_better ? paired : plain;
}

/* The loops */

/* Where the stores go straight along the rows of an output, which may lie anywhere, this defines
   how far those are from being aligned, and sets `d->skew`. */
static term *define_skew(engine *e, design *d, const term *stores)
{
    const term *store = stores->items[1];
    const term *row = store->items[1];
    term *array = row->head == W_ROW ? row->items[1] : store->items[1];
    if (row->head != W_ROW || array->count || !array->notes->is_output ||
        store->items[2] != d->along->items[BINDER_INDEX])
        return NULL;
    d->skew = term_variable("skew", VARIABLE_SIZE, term_word(W_I64));
    d->skew->notes->bounds = LIST(term_integer(0), term_integer(d->step - 1));
    term *bytes = term_integer(element_bits(type_element(array->type)->word) / 8);
    return FORM(
        W_DEFINE, d->skew,
        CALL(e, "elements-past-alignment", array, row->items[3], bytes, term_integer(d->step)));
}

/* All but the first and the last strip start where a store is aligned. */
static term *across(facts *known, const design *d, term *strip, term *rest)
{
    term *first = d->along->items[BINDER_FIRST];
    term *next = new_index("next");
    next->notes->bounds = term_with(next->notes->bounds, 0, term_integer(-d->step));
    term *past = FORM(W_MOD, d->skew ? FORM(W_ADD, first, d->skew) : first, term_integer(d->step));
    term *start =
        range_of(known, first).low < 0 ? first : pe_simplify(known, FORM(W_SUB, first, past));
    term *place =
        FORM(W_MIN, start == first ? next : FORM(W_MAX, next, first), last_strip(known, d));
    term *loop = FORM(W_FOR, FORM(W_OVER, LIST(next, start, d->along->items[BINDER_END])),
                      term_integer(d->step),
                      FORM(W_DO, FORM(W_DEFINE, d->along->items[BINDER_INDEX], place), strip));
    return rest ? FORM(W_DO, loop, rest) : loop;
}

/* Each strip descends through a band of rows before the next starts. The last of `outer` counts
   the rows. */
static term *in_bands(facts *known, const term *outer, const design *d, const strips *s)
{
    const term *rows = term_last(outer);
    term *first = rows->items[BINDER_FIRST];
    term *end = rows->items[BINDER_END];
    term *bands = NULL;
    if (!s->is_one_band) {
        bands = LIST(new_index("top"), first, end);
        first = bands->items[BINDER_INDEX];
        end = FORM(W_MIN, FORM(W_ADD, first, term_integer(s->rows.band)), end);
    }
    term *own_rows = FORM(W_OVER, LIST(rows->items[BINDER_INDEX], first, end));
    term *descent = descent_loop(d->inside, rows, first, end, d->strip);
    term *band = across(known, d, prefetch_in_descent(known->engine, descent),
                        d->rest ? routine_loops(own_rows, d->rest) : NULL);
    return rows_loops(with_last(outer, 1, bands), outer->count - 2, s->rows.band, band);
}

/* Whether a reduction in `t` goes down the rows themselves, and not down a window of them. */
static bool totals_columns(facts *known, term *t, const term *column, const term *taps,
                           term_table *seen)
{
    if (!t->count || !waist_mentions(t, column) || !table_visit(seen, t))
        return false;
    if (t->head == W_REDUCE)
        taps = waist_binders(t->items[LOOP_OVER], BINDER_INDEX);
    FOR_ITEMS (item, t)
        if (totals_columns(known, item, column, taps, seen))
            return true;
    if (t->head != W_LOAD || !taps)
        return false;
    if (t->items[1]->head == W_ROW)
        return term_find(taps, t->items[1]->items[2]) >= 0;
    linear offset = linear_of(known, t->items[2]);
    return offset.count == 2 && linear_weight(&offset, taps->items[0]).small > 1;
}

/* Such an array may be tall and too narrow for `usual`, so this has strips of one register. */
static design in_one_register(facts *known, instruction_set *set, const term *over, term *stores,
                              const design *usual)
{
    enum { LANE_BITS = 32 };
    design d = {.along = term_last(over), .inside = facts_enter(known, over)};
    term *index = d.along->items[BINDER_INDEX];
    d.width = d.step = set->bits / LANE_BITS;
    if (usual->strip && usual->width > d.width &&
        !term_is_integer(is_wide_enough(known, usual), 1) &&
        totals_columns(d.inside, stores, index, NULL, &(term_table){0}))
        d.strip = lanes_vectorise_at(d.inside, set, index, stores, LANE_BITS);
    return d;
}

static term *all_loops(facts *known, const term *over, int row_axis, design *d, const term *stores,
                       const strips *s)
{
    term *skew = s->aligns ? define_skew(known->engine, d, stores) : NULL;
    term *outer = with_last(over, 1, NULL);
    term *loops = s->rows.band > 1 ? in_bands(known, outer, d, s)
                                   : rows_loops(outer, row_axis, s->rows.together,
                                                across(known, d, d->strip, d->rest));
    return skew ? FORM(W_DO, skew, loops) : loops;
}

bool strips_design(facts *known, const term *set_name, term *over, term *stores, strips *result)
{
    engine *e = known->engine;
    int row_axis = rows_axis(e, over);
    while (over->count > 2 && partition_is_short(e, term_last(over)))
        join_last_axes(known, &over, &stores);
    if (over->count < 2 || is_ragged(stores, term_last(over)->items[BINDER_INDEX])) {
        REMARK_AS(e, over->count < 2 ? REMARK_NO_ROW : REMARK_RAGGED, remarks_in_hand(e));
        return false;
    }
    term *premise = premises_of(known, over, stores);
    known = facts_assume(known, premise);
    if (premise->count)
        stores = pe_simplify(facts_enter(known, over), stores);
    instruction_set *set = instructions_of(e, set_name);
    design d = cheapest(known, set, over, stores);
    design narrow = in_one_register(known, set, over, stores, &d);
    term *is_wide = is_wide_enough(known, &d);
    term *test = narrow.strip ? is_wide_enough(known, &narrow) : is_wide;
    if (term_is_integer(test, 0)) {
        REMARK_AS(e, d.strip ? REMARK_ROW_TOO_SHORT : REMARK_STORES_APART, remarks_in_hand(e),
                  term_integer(d.width));
        return false;
    }
    result->width = narrow.strip && !is_wide->count ? narrow.width : d.width;
    result->is_wide_enough = !premise->count ? test
                             : test->count   ? FORM(W_AND, test, premise)
                                             : premise;
    term *usual = all_loops(known, over, row_axis, &d, stores, result);
    term *others = narrow.strip ? all_loops(known, over, row_axis, &narrow, stores, result) : NULL;
    result->loops = !others          ? usual
                    : is_wide->count ? FORM(W_WHEN, is_wide, usual, others)
                                     : others;
    return true;
}
