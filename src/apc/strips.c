#include "apc/strips.h"

#include "apc/lanes.h"
#include "apc/networks.h"
#include "apc/partition.h"
#include "apc/premises.h"
#include "apc/routine.h"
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

bool strips_design(facts *known, const term *set_name, term *over, term *stores, strips *result)
{
    engine *e = known->engine;
    while (over->count > 2 && partition_is_short(e, term_last(over)))
        join_last_axes(known, &over, &stores);
    if (over->count < 2)
        return false;
    term *const *binder = term_last(over)->items;
    term *index = binder[BINDER_INDEX];
    term *premise = premises_of(known, over, stores);
    known = facts_assume(known, premise);
    if (premise->count)
        stores = pe_simplify(facts_enter(known, over), stores);
    e->facts = facts_enter(known, over);
    stores = rewrite_bottom_up(e, phase_rules(e, term_symbol("vector-preparation")), stores);
    stores = networks_open(stores);
    term *body = lanes_vectorise(facts_enter(known, over), instructions_of(e, set_name), index,
                                 stores, &result->width);
    if (!body)
        return false;
    term *last = pe_simplify(known, FORM(W_SUB, binder[BINDER_END], term_integer(result->width)));
    result->is_wide_enough = pe_simplify(known, FORM(W_LE, binder[BINDER_FIRST], last));
    if (premise->count && !term_is_integer(result->is_wide_enough, 0))
        result->is_wide_enough = waist_all(
            result->is_wide_enough->count ? LIST(result->is_wide_enough, premise) : LIST(premise));
    term *next = new_index("next");
    term *row = FORM(W_FOR, FORM(W_OVER, LIST(next, binder[BINDER_FIRST], binder[BINDER_END])),
                     term_integer(result->width),
                     FORM(W_DO, FORM(W_DEFINE, index, FORM(W_MIN, next, last)), body));
    result->loops = routine_loops(term_list(over->items, over->count - 1), row);
    return !term_is_integer(result->is_wide_enough, 0);
}
