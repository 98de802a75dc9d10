#include "apc/strips.h"

#include "apc/fuse.h"
#include "apc/lanes.h"
#include "apc/networks.h"
#include "apc/pairs.h"
#include "apc/partition.h"
#include "apc/premises.h"
#include "apc/routine.h"
#include "apc/rows.h"
#include "infer/backchain.h"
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
    term *row; /* NULL if it cannot be done this way */
    term *is_wide_enough;
    int width;
    int64_t cost; /* of a strip */
} design;

static int64_t cost_of(engine *e, term *t, term_table *seen)
{
    if (!t->count || t->head == W_ROW || !table_visit(seen, t))
        return 0;
    int64_t cost = t->head == W_LANES
                       ? 2 * t->items[LANES_OVER]->items[1]->items[BINDER_END]->integer
                   : t->head == W_NONE ? fuse_primitive_cost(e, t)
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
    term *body = lanes_vectorise(inside, set, index, networks_open(stores), &d->width);
    d->cost = body ? cost_of(e, body, &(term_table){0}) : 0;
    return body;
}

/* The loop that does `body` at every `width` trips of a binder. All but the first and the last
   strip start on a multiple of the width, as aligned rows do. */
static void step_along(facts *known, const term *binder, int width, term *body, design *d)
{
    term *first = binder->items[BINDER_FIRST];
    term *last = pe_simplify(known, FORM(W_SUB, binder->items[BINDER_END], term_integer(width)));
    term *next = new_index("next");
    term *start = first->kind == TERM_INTEGER && first->integer > 0
                      ? term_integer(first->integer / width * width)
                      : first;
    term *place = FORM(W_MIN, start == first ? next : FORM(W_MAX, next, first), last);
    d->is_wide_enough = pe_simplify(known, FORM(W_LE, first, last));
    d->row =
        FORM(W_FOR, FORM(W_OVER, LIST(next, start, binder->items[BINDER_END])), term_integer(width),
             FORM(W_DO, FORM(W_DEFINE, binder->items[BINDER_INDEX], place), body));
}

static design in_order(facts *known, instruction_set *set, const term *over, term *stores)
{
    design d = {0};
    term *body =
        vectorised(facts_enter(known, over), set, term_last(over)->items[BINDER_INDEX], stores, &d);
    if (body)
        step_along(known, term_last(over), d.width, body, &d);
    return d;
}

/* Lane x has the columns 2 x and 2 x + 1, counted from the strip's own first. */
static design in_pairs(facts *known, instruction_set *set, const term *over, term *stores)
{
    design d = {0};
    term *index = term_last(over)->items[BINDER_INDEX];
    term *x = new_index("pair");
    x->notes->bounds = LIST(term_integer(0), term_integer(set->bits));
    facts *inside = facts_enter(known, over);
    term *even = FORM(W_ADD, index, FORM(W_MUL, term_integer(2), x));
    term *body = vectorised(inside, set, x, pairs_stores(inside, index, stores, even), &d);
    d.width *= 2;
    if (body)
        step_along(known, term_last(over), d.width,
                   pe_simplify(inside, waist_substitute(body, LIST(x), LIST(term_integer(0)))), &d);
    return d;
}

/* The strips count whole pairs, and a column at either end that has no partner is done alone. */
static design in_even_pairs(facts *known, instruction_set *set, const term *over, term *stores)
{
    design d = {0};
    term *const *binder = term_last(over)->items;
    term *one = term_integer(1);
    term *two = term_integer(2);
    term *x = new_index("pair");
    term *pairs =
        LIST(x, pe_simplify(known, FORM(W_DIV, FORM(W_ADD, binder[BINDER_FIRST], one), two)),
             pe_simplify(known, FORM(W_DIV, binder[BINDER_END], two)));
    facts *inside = facts_enter(known, with_last(over, 1, pairs));
    term *body =
        vectorised(inside, set, x,
                   pairs_stores(inside, binder[BINDER_INDEX], stores, FORM(W_MUL, two, x)), &d);
    if (!body)
        return d;
    step_along(known, pairs, d.width, body, &d);
    d.width *= 2;
    facts *in_row = facts_enter(facts_assume(known, d.is_wide_enough), with_last(over, 1, NULL));
    term_vector parts = {0};
    terms_add(&parts, d.row);
    for (int end = BINDER_FIRST; end <= BINDER_END; end++) {
        term *column = end == BINDER_END ? FORM(W_SUB, binder[end], one) : binder[end];
        term *is_odd = pe_simplify(in_row, FORM(W_EQ, FORM(W_BIT_AND, binder[end], one), one));
        term *alone = waist_substitute(stores, LIST(binder[BINDER_INDEX]), LIST(column));
        terms_add(&parts, routine_when(is_odd, pe_simplify(in_row, alone)));
    }
    d.row = terms_form(W_DO, &parts);
    return d;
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
    if (!plain.row || kind == PAIRS_USELESS)
        return plain;
    design paired = (kind == PAIRS_FROM_EVEN ? in_even_pairs : in_pairs)(known, set, over, stores);
    bool is_better =
        paired.row && !term_is_integer(paired.is_wide_enough, 0) &&
        backchain_holds(known->engine,
                        QUESTION("worth-pairs", term_integer(plain.cost * paired.width),
                                 term_integer(paired.cost * plain.width)));
    return is_better ? paired : plain;
}

bool strips_design(facts *known, const term *set_name, term *over, term *stores, strips *result)
{
    engine *e = known->engine;
    int row_axis = rows_axis(e, over);
    while (over->count > 2 && partition_is_short(e, term_last(over)))
        join_last_axes(known, &over, &stores);
    if (over->count < 2 || is_ragged(stores, term_last(over)->items[BINDER_INDEX]))
        return false;
    term *premise = premises_of(known, over, stores);
    known = facts_assume(known, premise);
    if (premise->count)
        stores = pe_simplify(facts_enter(known, over), stores);
    design d = cheapest(known, instructions_of(e, set_name), over, stores);
    if (!d.row || term_is_integer(d.is_wide_enough, 0))
        return false;
    result->width = d.width;
    result->is_wide_enough = !premise->count           ? d.is_wide_enough
                             : d.is_wide_enough->count ? FORM(W_AND, d.is_wide_enough, premise)
                                                       : premise;
    result->loops = rows_loops(with_last(over, 1, NULL), row_axis, result->rows, d.row);
    return true;
}
