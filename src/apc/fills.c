#include "apc/fills.h"

#include "apc/clone.h"
#include "apc/lanes.h"
#include "apc/layout.h"
#include "apc/routine.h"
#include "apc/tiles.h"
#include "infer/waist.h"
#include "pe/partial.h"
#include "transform/phase.h"
#include "transform/rewrite.h"

/* Strips of one register, the last of which overlaps the one before. */
static bool narrow_strips(facts *known, const term *set_name, term *over, term *stores, strips *s)
{
    instruction_set *set = instructions_of(known->engine, set_name);
    term *const *along = term_last(over)->items;
    term *strip = NULL;
    for (int floor = 32; floor >= 8 && !strip; floor /= 2) {
        strip =
            lanes_vectorise_at(facts_enter(known, over), set, along[BINDER_INDEX], stores, floor);
        s->width = set->bits / floor;
    }
    term *step = term_integer(s->width);
    s->is_wide_enough = pe_simplify(known, FORM(W_LE, step, along[BINDER_END]));
    if (!strip || term_is_integer(s->is_wide_enough, 0))
        return false;
    term *next = clone_bound("next", along[BINDER_INDEX]);
    term *place = FORM(W_MIN, next, FORM(W_SUB, along[BINDER_END], step));
    s->loops =
        routine_loops(term_list(over->items, over->count - 1),
                      FORM(W_FOR, FORM(W_OVER, LIST(next, term_integer(0), along[BINDER_END])),
                           step, FORM(W_DO, FORM(W_DEFINE, along[BINDER_INDEX], place), strip)));
    return true;
}

term *fills_call(facts *known, const char *name, const char *comment, term *over, term *target,
                 const term *places, term *value)
{
    engine *e = known->engine;
    facts *inside = e->facts = facts_enter(known, over);
    value = rewrite_bottom_up(e, phase_rules(e, term_symbol("clone")), pe_simplify(inside, value));
    term *stores = layout_stores(inside, target, places, value);
    term *call = routine_call(known, name, comment, NULL, routine_loops(over, stores));
    const term *sets = instructions_in_order(e);
    for (int at = sets->count - 1; at >= 0; at--) {
        term *set = sets->items[at];
        strips s = {0};
        remarks_take_in_hand(e, target, set);
        bool has_vectors = tiles_design(known, set, over, stores, &s) ||
                           narrow_strips(known, set, over, stores, &s);
        remarks_take_in_hand(e, NULL, NULL);
        if (!has_vectors)
            continue;
        term *test = instructions_available(e, set);
        call = FORM(W_WHEN, s.is_wide_enough->count ? FORM(W_AND, s.is_wide_enough, test) : test,
                    routine_call(facts_assume(known, s.is_wide_enough),
                                 text_format("%s %s", name, set->text), comment, set, s.loops),
                    call);
    }
    return call;
}
