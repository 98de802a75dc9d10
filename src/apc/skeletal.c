#include "apc/skeletal.h"

#include "apc/clone.h"
#include "apc/layout.h"
#include "apc/partition.h"
#include "apc/remarks.h"
#include "apc/routine.h"
#include "infer/backchain.h"
#include "infer/types.h"
#include "infer/waist.h"
#include "pe/partial.h"

static void pin(engine *e, term *array)
{
    array->notes->pinned = true;
    REMARK(e, IS_SKELETAL, array);
}

void skeletal_pin_arrays(engine *e, term *target, term *loop)
{
    pin(e, target);
    if (!target->notes->is_output)
        target->notes->bounds = range_as_bounds(range_of(e->facts, loop), type_number(loop));
    FOR_ITEMS_FROM (operand, loop->items[SKELETAL_PLAN], PLAN_OPERANDS)
        if (operand->kind == TERM_VARIABLE && type_rank(operand) && !operand->notes->is_input)
            pin(e, operand);
}

/* A component of the plan's object, given `leading` and then the operands. */
static term *ask(engine *e, const char *component, const term *plan, const term *leading)
{
    term_vector arguments = {0};
    terms_add(&arguments, plan->items[PLAN_NAME]);
    terms_add_all(&arguments, leading, 0);
    terms_add_all(&arguments, plan, PLAN_OPERANDS);
    return engine_call(e, term_symbol(component), terms_list(&arguments));
}

static term *new_room(const term *target, const term *extents)
{
    return term_variable(text_format("%s-room", target->text), VARIABLE_VALUE,
                         type_array(term_word(W_I64), extents));
}

/* Skeletons of rows */

static term *row_cost(facts *known, const term *over, term *cost)
{
    cost = FORM(W_CONVERT, term_word(W_F64), cost);
    for (int at = 1; at < over->count; at++)
        if (at != over->count - 2)
            cost = FORM(W_MUL, cost,
                        FORM(W_CONVERT, term_word(W_F64), over->items[at]->items[BINDER_END]));
    return pe_simplify(known, cost);
}

static term *fill_call(facts *known, term *target, const term *loop, term *first, term *end,
                       term *room)
{
    engine *e = known->engine;
    const term *plan = loop->items[SKELETAL_PLAN];
    const term *planes =
        term_list(loop->items[LOOP_OVER]->items, loop->items[LOOP_OVER]->count - 2);
    term_vector start = {0};
    terms_add_all(&start, waist_binders(planes, BINDER_INDEX), 0);
    terms_add(&start, first);
    e->facts = facts_enter(known, planes);
    term *zero = term_integer(0);
    term *body =
        ask(e, "fill-rows", plan,
            LIST(target, terms_list(&start), end, layout_address(known, room, LIST(zero, zero))));
    term *method = CALL(e, "method", plan->items[PLAN_NAME]);
    const char *comment =
        text_format("%s: %s, %s.", target->text,
                    first->kind == TERM_VARIABLE ? "a slice of rows" : "all of it", method->text);
    return routine_call(known, text_format("%s rows", target->text), comment, NULL,
                        layout_loads(known, routine_loops(planes, body)));
}

/* The room is a ring of one row, of which each thread has a copy. */
static term *design_rows(facts *known, term *target, const term *loop, term *words, term *cost)
{
    const term *over = loop->items[LOOP_OVER];
    term *const *rows = over->items[over->count - 2]->items;
    term *guard = partition_has_trips(known, over);
    known = facts_assume(known, guard);
    term *first = rows[BINDER_FIRST];
    term *end = rows[BINDER_END];
    term *copy = term_integer(0);
    bool is_sliced = backchain_holds(known->engine, QUESTION("sliced", term_symbol("whole")));
    if (is_sliced) {
        REMARK(known->engine, SLICED, target, rows[BINDER_INDEX]);
        first = clone_bound("first", rows[BINDER_INDEX]);
        end = clone_bound("end", rows[BINDER_INDEX]);
        copy = term_variable("thread", VARIABLE_INDEX, term_word(W_I64));
        copy->notes->bounds = LIST(term_integer(0), term_integer(INT32_MAX));
    }
    term *room = new_room(target, LIST(term_integer(1), words));
    room->notes->ring = LIST(term_integer(1), copy);
    term *call = fill_call(known, target, loop, first, end, room);
    term *kind = term_symbol("rings");
    term *work = is_sliced ? FORM(W_WORK, kind, call,
                                  FORM(W_SLICES, first, end, rows[BINDER_FIRST], rows[BINDER_END],
                                       row_cost(known, over, cost), copy))
                           : FORM(W_WORK, kind, call);
    return FORM(W_DESIGN, FORM(W_TUPLE, target, room), guard, work);
}

/* Skeletons of whole arrays */

static term *design_whole(facts *known, term *target, const term *loop, term *words)
{
    engine *e = known->engine;
    term *guard = partition_has_trips(known, loop->items[LOOP_OVER]);
    term *room = new_room(target, LIST(words));
    engine_register(e, "room", target, room);
    if (term_is_integer(guard, 0))
        return FORM(W_DESIGN, target, guard);
    if (backchain_holds(e, QUESTION("sliced", term_symbol("whole"))))
        REMARK(e, SLICED_PARTS, target);
    const term *plan = layout_loads(known, loop->items[SKELETAL_PLAN]);
    term *fill = ask(e, "fill-whole", plan, LIST(target, room));
    return FORM(W_DESIGN, FORM(W_TUPLE, target, room), guard,
                FORM(W_WORK, term_symbol("whole"), fill));
}

term *skeletal_meaning_of_rows(facts *known, const term *loop)
{
    engine *e = known->engine;
    const term *plan = loop->items[SKELETAL_PLAN];
    e->facts = known;
    return backchain_which(e, QUESTION("row-skeleton", plan->items[PLAN_NAME]))
               ? ask(e, "meaning", plan, LIST(loop->items[LOOP_OVER]))
               : NULL;
}

term *skeletal_design(facts *known, term *target, term *loop, const span *part)
{
    engine *e = known->engine;
    const term *plan = loop->items[SKELETAL_PLAN];
    e->facts = known;
    REMARK(e, BY_SKELETON, target, CALL(e, "method", plan->items[PLAN_NAME]));
    REMARK(e, FROM_SKELETON, target);
    term *words = pe_simplify(known, ask(e, "room", plan, LIST(target)));
    term *cost = backchain_which(e, QUESTION("row-skeleton", plan->items[PLAN_NAME]));
    return cost ? design_rows(known, target,
                              term_with(loop, LOOP_OVER,
                                        slices_within(known, loop->items[LOOP_OVER], part)),
                              words, cost)
                : design_whole(known, target, loop, words);
}

/* Helpers */

static term *room_of(engine *e, term *arguments)
{
    term *room = engine_find(e, "room", arguments->items[0]);
    if (!room)
        diag_fail(engine_origin(e, NULL), "a pack asks for the room of an array that has none");
    return room;
}

static term *address(engine *e, term *arguments)
{
    return layout_address(e->facts, arguments->items[0], term_rest(arguments, 1));
}

static term *row_stride(engine *e, term *arguments)
{
    term *array = arguments->items[0];
    int axis = type_rank(array) - 2;
    const term *strides = layout_strides(array);
    return axis < strides->count ? strides->items[axis]
                                 : layout_dense_stride(e->facts, array, axis);
}

const helper skeletal_helpers[] = {{"address", 1, ANY_NUMBER, address},
                                   {"row-stride", 1, 1, row_stride},
                                   {"room-of", 1, 1, room_of},
                                   {0}};
