#include "apc/sequential.h"

#include "apc/layout.h"
#include "apc/routine.h"
#include "infer/types.h"
#include "infer/waist.h"

static term *filter_loops(facts *inside, term *target, const term *loop, const term *over)
{
    term *kept = term_variable("kept", VARIABLE_SIZE, term_word(W_I64));
    kept->notes->pinned = true;
    kept->notes->bounds = LIST(term_integer(0), term_integer(LARGEST_EXTENT));
    term *test = FORM(W_AND, loop->items[FILTER_TEST], FORM(W_LT, kept, loop->items[FILTER_COUNT]));
    term *keep = FORM(W_DO, layout_stores(inside, target, LIST(kept), loop->items[FILTER_VALUE]),
                      FORM(W_SET, kept, FORM(W_ADD, kept, term_integer(1))));
    return FORM(W_DO, FORM(W_DEFINE, kept, term_integer(0)),
                routine_loops(over, routine_when(layout_loads(inside, test), keep)));
}

term *sequential_loops(facts *known, term *target, const term *loop, int given)
{
    term *over = term_cons(term_word(W_OVER), term_rest(loop->items[LOOP_OVER], given + 1));
    facts *inside = facts_enter(known, over);
    over = layout_loads(known, over);
    return filter_loops(inside, target, loop, over);
}

term *sequential_design(facts *known, term *target, term *loop)
{
    term *body = sequential_loops(known, target, loop, 0);
    const char *name = waist_fields(target)->items[0]->text;
    const char *kind = loop->items[0]->text + 1;
    return routine_call(known, text_format("%s %s", name, kind),
                        text_format("%s: the %s, in order.", name, kind), NULL, body);
}
