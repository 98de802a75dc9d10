#include "apc/sequential.h"

#include "apc/layout.h"
#include "apc/routine.h"
#include "infer/types.h"
#include "infer/waist.h"

/* An element of an array, or of a tuple of arrays. */
static term *element(term *target, const term *indices)
{
    term_vector fields = {0};
    FOR_ITEMS (array, waist_fields(target))
        terms_add(&fields, waist_get(array, indices));
    return target->head == W_TUPLE ? terms_form(W_TUPLE, &fields) : fields.items[0];
}

static term *guarded_stores(facts *inside, term *test, term *target, const term *indices,
                            term *value)
{
    return routine_when(layout_loads(inside, test), layout_stores(inside, target, indices, value));
}

static term *scan_step(facts *inside, term *target, const term *loop, term *indices)
{
    int axis = (int)loop->items[SCAN_AXIS]->integer;
    term *index = indices->items[axis];
    term *value = loop->items[SCAN_VALUE];
    term *before = element(target, term_with(indices, axis, FORM(W_SUB, index, term_integer(1))));
    term *is_first = FORM(W_LE, index, term_integer(0));
    return FORM(W_WHEN, is_first, layout_stores(inside, target, indices, value),
                layout_stores(facts_assume(inside, FORM(W_LT, term_integer(0), index)), target,
                              indices, waist_apply(loop->items[SCAN_COMBINE], before, value)));
}

static term *scatter_step(facts *inside, term *target, const term *loop)
{
    term *index = loop->items[SCATTER_INDEX];
    term *is_inside = FORM(W_AND, FORM(W_LE, term_integer(0), index),
                           FORM(W_LT, index, type_shape(target)->items[0]));
    term *combined = waist_apply(loop->items[SCATTER_COMBINE], element(target, LIST(index)),
                                 loop->items[SCATTER_VALUE]);
    return guarded_stores(inside, is_inside, target, LIST(index), combined);
}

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

term *sequential_design(facts *known, term *target, term *loop)
{
    term *indices = waist_binders(loop->items[LOOP_OVER], BINDER_INDEX);
    facts *inside = facts_enter(known, loop->items[LOOP_OVER]);
    term *over = layout_loads(known, loop->items[LOOP_OVER]);
    term *body;
    if (loop->head == W_FILTER) {
        body = filter_loops(inside, target, loop, over);
    } else if (loop->head == W_SCAN) {
        body = routine_loops(over, scan_step(inside, target, loop, indices));
    } else if (loop->head == W_SCATTER) {
        body = routine_loops(over, scatter_step(inside, target, loop));
    } else {
        term *value = waist_substitute(loop->items[RECUR_VALUE],
                                       term_rest(loop->items[RECUR_SELF], 1), LIST(target));
        body = routine_loops(over, layout_stores(inside, target, indices, value));
    }
    const char *name = waist_fields(target)->items[0]->text;
    const char *kind = loop->items[0]->text + 1;
    return routine_call(known, text_format("%s %s", name, kind),
                        text_format("%s: the %s, in order.", name, kind), NULL, body);
}
