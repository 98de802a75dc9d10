#include "apc/revisits.h"

#include "apc/clone.h"
#include "apc/cost.h"
#include "apc/footprint.h"
#include "apc/layout.h"
#include "apc/partition.h"
#include "apc/remarks.h"
#include "apc/routine.h"
#include "apc/slices.h"
#include "infer/backchain.h"
#include "infer/types.h"
#include "infer/waist.h"

enum { REPEAT_BODY = 2 };
enum { TRACK_BOXES = 1 };
enum { REVISIT_BOXES = 1, REVISIT_DONE, REVISIT_PAIRS };
enum { PAIR_STATE, PAIR_NEXT };

/* Finding the loops */

typedef struct {
    facts *known;
    term *plane;         /* the first two extents of every state and stage */
    term_vector varying; /* the variables that may differ from step to step */
    int64_t reach[2];    /* of a whole step, along those axes */
} step;

static term *targets_of(const term *statement)
{
    return waist_fields(statement->items[DEFINE_TARGET]);
}

/* Its memory must last from step to step, so its size must be known on entry. */
static bool is_picture(step *s, term *array)
{
    term *shape = type_shape(array);
    FOR_ITEMS (variable, waist_free_variables(shape))
        if (!variable->notes->is_input && variable->notes->role != VARIABLE_SIZE)
            return false;
    const term *over = waist_over(shape);
    for (int axis = 0; axis < shape->count; axis++)
        if (partition_is_short(s->known->engine, over->items[axis + 1]) != (axis >= 2))
            return false;
    if (shape->count >= 2 && !s->plane)
        s->plane = term_list(shape->items, 2);
    return shape->count >= 2 && s->plane == term_list(shape->items, 2);
}

static bool add_stencil(step *s, const term *statement)
{
    term *loop = statement->items[DEFINE_VALUE];
    if (loop->head != W_COLLECT || !is_picture(s, loop))
        return false;
    FOR_ITEMS (variable, waist_free_variables(loop))
        if (terms_have(&s->varying, variable) && !type_rank(variable))
            return false;
    footprint reads = footprint_of(s->known, loop->items[LOOP_OVER], loop->items[COLLECT_VALUE],
                                   terms_list(&s->varying));
    for (int axis = 0; axis < 2; axis++) {
        reach r = footprint_along(&reads, axis);
        if (!r.is_known)
            return false;
        s->reach[axis] += r.high > -r.low ? r.high : -r.low;
    }
    terms_add_all(&s->varying, targets_of(statement), 0);
    return true;
}

/* The variable that is defined as the test for stability; or NULL. */
static term *stability_in(const term *body)
{
    FOR_OPERANDS (statement, body) {
        const term *value = term_last(statement);
        if (statement->head == W_DEFINE && value->head == W_TAGGED &&
            term_is_symbol(value->items[1], "stable"))
            return statement->items[DEFINE_TARGET];
    }
    return NULL;
}

/* The statements that `wanted` depends on, in order. NULL unless all the others are definitions. */
static term *needed_for(const term *body, term *wanted)
{
    term *needed = term_list(NULL, 0);
    for (int at = body->count - 2; at > 0; at--) {
        term *statement = body->items[at];
        if (statement->head != W_DEFINE)
            return NULL;
        if (waist_mentions_any(wanted, targets_of(statement))) {
            needed = term_cons(statement, needed);
            wanted = LIST(wanted, statement);
        }
    }
    return needed;
}

/* The list of a %track and the loop that uses it; or NULL. */
static term *revisiting(facts *known, term *loop)
{
    const term *body = loop->items[REPEAT_BODY];
    term *done = stability_in(body);
    step s = {.known = known};
    term_vector pictures = {0};
    term_vector counters = {0};
    FOR_OPERANDS (pair, term_last(body)) {
        terms_add(&s.varying, pair->items[PAIR_STATE]);
        if (pair->items[PAIR_NEXT] != done)
            terms_add(type_rank(pair->items[PAIR_STATE]) ? &pictures : &counters, pair);
    }
    term *stencils = done ? needed_for(body, terms_list(&pictures)) : NULL;
    if (!stencils || !pictures.count)
        return NULL;
    FOR_ITEMS (statement, stencils)
        if (!add_stencil(&s, statement))
            return NULL;
    term *rows = term_integer(s.reach[0]);
    term *columns = term_integer(s.reach[1]);
    if (!backchain_holds(known->engine, QUESTION("revisited", rows, columns)))
        return NULL;

    FOR_ITEMS (statement, stencils)
        FOR_ITEMS (stage, targets_of(statement)) {
            if (!stage->notes->pinned)
                REMARK(known->engine, IS_REVISITED, stage);
            stage->notes->pinned = true;
        }
    term *boxes =
        term_variable("boxes", VARIABLE_VALUE,
                      CALL(known->engine, "room-for-boxes", s.plane->items[0], s.plane->items[1]));
    term_vector statements = {0};
    terms_add_all(&statements, stencils, 0);
    terms_add(&statements, term_cons(term_word(W_REVISIT),
                                     term_cons(boxes, term_cons(done, terms_list(&pictures)))));
    terms_add_all(&statements, needed_for(body, terms_list(&counters)), 0);
    terms_add(&statements, term_last(body));
    return LIST(FORM(W_TRACK, boxes, s.plane->items[0], s.plane->items[1], rows, columns),
                term_with(loop, REPEAT_BODY, terms_form(W_DO, &statements)));
}

term *revisits_find(facts *known, term *block)
{
    term_vector statements = {0};
    FOR_OPERANDS (statement, block) {
        term *instead =
            statement->head == W_REPEAT ? revisiting(known, statement) : LIST(statement);
        if (!instead)
            instead = LIST(term_with(statement, REPEAT_BODY,
                                     revisits_find(known, statement->items[REPEAT_BODY])));
        terms_add_all(&statements, instead, 0);
    }
    return terms_form(W_DO, &statements);
}

/* Designs */

term *revisits_start(facts *known, const term *track)
{
    REMARK(known->engine, ALL_DUE, track->items[TRACK_BOXES]);
    term *start = engine_call(known->engine, term_symbol("start-boxes"), term_rest(track, 1));
    return FORM(W_DESIGN, track->items[TRACK_BOXES], term_integer(1),
                FORM(W_WORK, term_symbol("ordered"), start));
}

static term *compare_box(facts *known, term *boxes, term *box, const term *pair)
{
    term *state = pair->items[PAIR_STATE];
    const term *strides = layout_strides(state);
    term *type = type_element(state->type);
    return CALL(known->engine, "compare-box", boxes, box, state, pair->items[PAIR_NEXT], type,
                term_integer(element_bits(type->word) / 8),
                strides->count ? strides->items[0] : layout_dense_stride(known, state, 0),
                layout_dense_stride(known, state, 1));
}

/* The statement that does one box of a stage. */
static term *one_box(cloner *c, const term *revisit, term *box)
{
    engine *e = c->known->engine;
    term *boxes = revisit->items[REVISIT_BOXES];
    const term *indices = waist_binders(c->nest->items[NEST_OVER], BINDER_INDEX);
    term *rows =
        LIST(clone_bound("first", indices->items[0]), clone_bound("end", indices->items[0]));
    term *columns =
        LIST(clone_bound("from", indices->items[1]), clone_bound("to", indices->items[1]));
    term *sides = LIST(rows->items[0], rows->items[1], columns->items[0], columns->items[1]);
    const term *values = CALL(e, "sides-of-box", boxes, box);
    term_vector statements = {0};
    for (int k = 0; k < sides->count; k++)
        terms_add(&statements, FORM(W_DEFINE, sides->items[k], values->items[k]));
    term *row = clone_new_row(c);
    terms_add(&statements,
              routine_loops(FORM(W_OVER, term_cons(row, rows)), clone_row(c, row, columns)));
    FOR_ITEMS_FROM (pair, revisit, REVISIT_PAIRS)
        if (term_find(waist_fields(c->nest->items[NEST_TARGET]), pair->items[PAIR_NEXT]) >= 0)
            terms_add(&statements, compare_box(c->known, boxes, box, pair));
    return terms_form(W_DO, &statements);
}

static term *design_nest(facts *known, const term *revisit, const term *nest)
{
    engine *e = known->engine;
    cloner c = clone_start(known, nest);
    term *target = nest->items[NEST_TARGET];
    if (term_is_integer(c.guard, 0))
        return FORM(W_DESIGN, target, c.guard);
    term *boxes = revisit->items[REVISIT_BOXES];
    term *box = term_variable("box", VARIABLE_INDEX, term_word(W_I64));
    term *count = CALL(e, "count-of-boxes", boxes);
    bool is_sliced = slices_are_wanted(nest);
    REMARK(e, IN_BOXES, target);
    if (is_sliced)
        REMARK(e, SLICED_BOXES, target);
    term *first = is_sliced ? clone_bound("first", box) : term_integer(0);
    term *end = is_sliced ? clone_bound("end", box) : count;
    term *call = routine_call(
        c.known, text_format("%s boxes", c.name),
        text_format("%s: the boxes around the changes that the last step made.", c.name), NULL,
        routine_loops(FORM(W_OVER, LIST(box, first, end)), one_box(&c, revisit, box)));
    term *kind = term_symbol("boxes");
    term *cost = CALL(e, "cost-of-box", boxes, cost_of_step(c.known, c.nest, 0));
    return FORM(W_DESIGN, target, c.guard,
                is_sliced ? FORM(W_WORK, kind, call,
                                 FORM(W_SLICES, first, end, term_integer(0), count, cost))
                          : FORM(W_WORK, kind, call));
}

term *revisits_design(facts *known, const term *body, const term *statement)
{
    if (statement->head == W_REVISIT)
        return FORM(W_DEFINE, statement->items[REVISIT_DONE],
                    CALL(known->engine, "plan-boxes", statement->items[REVISIT_BOXES]));
    FOR_OPERANDS (other, body)
        if (other->head == W_REVISIT && statement->head == W_NEST)
            return design_nest(known, other, statement);
    return NULL;
}
