#include "apc/stages.h"

#include "apc/in_place.h"
#include "apc/remarks.h"
#include "apc/skeletal.h"
#include "infer/types.h"
#include "infer/waist.h"
#include "spec/shown.h"

static void define_as_copy(term_vector *statements, term *target, term *source)
{
    if (type_is_array(type_of(source))) {
        term *over = waist_over(type_shape(source));
        source = FORM(W_COLLECT, over, waist_get(source, waist_binders(over, BINDER_INDEX)));
    }
    terms_add(statements, FORM(W_DEFINE, target, source));
}

/* If the value `which` is a plain stage of the step, `next` takes its place there, so that what
   else reads it, such as the test, needs no copy of its own. */
static bool fill_directly(term_vector *steps, term *next, term **values, int which)
{
    term *stage = (*values)->items[which];
    bool is_plain = false;
    FOR_ITEMS (statement, terms_list(steps))
        is_plain |= statement->head == W_DEFINE && statement->items[DEFINE_TARGET] == stage &&
                    statement->items[DEFINE_VALUE]->head == W_COLLECT && !stage->notes->pinned &&
                    type_shape(stage) == type_shape(next);
    if (!is_plain)
        return false;
    for (int at = 0; at < steps->count; at++)
        steps->items[at] = waist_substitute(steps->items[at], LIST(stage), LIST(next));
    *values = waist_substitute(*values, LIST(stage), LIST(next));
    return true;
}

/* The condition under which a stage is needed may name the states too. */
static void rename_in_notes(const term *block, term *states, term *targets)
{
    FOR_OPERANDS (statement, block) {
        if (statement->head != W_DEFINE)
            continue;
        FOR_ITEMS (stage, waist_fields(statement->items[DEFINE_TARGET]))
            if (stage->notes->needed_if)
                stage->notes->needed_if =
                    waist_substitute(stage->notes->needed_if, states, targets);
        if (statement->items[DEFINE_VALUE]->head == W_WHILE)
            rename_in_notes(statement->items[DEFINE_VALUE]->items[WHILE_BODY], states, targets);
    }
}

/* The variables that receive the final states hold the states all along. What does not depend on
   them is done once, before the loop. */
static void arrange_while(facts *known, term_vector *statements, term *targets, term *loop)
{
    term *states = term_rest(loop->items[WHILE_STATES], 1);
    for (int i = 0; i < targets->count; i++) {
        targets->items[i]->text = states->items[i]->text;
        targets->items[i]->type = states->items[i]->type;
    }
    term *test = waist_substitute(loop->items[WHILE_TEST], states, targets);
    term *body = waist_substitute(loop->items[WHILE_BODY], states, targets);
    rename_in_notes(body, states, targets);
    body = in_place_states(known, targets, body);
    term_vector steps = {0};
    term_vector changing = {0};
    term_vector before = {0};
    terms_add_all(&changing, targets, 0);
    FOR_OPERANDS (statement, term_list(body->items, body->count - 1)) {
        bool is_shown = statement->head == W_SHOWN;
        bool changes = is_shown || waist_mentions_any(statement, terms_list(&changing));
        if (changes && !is_shown)
            terms_add_all(&changing, waist_fields(statement->items[DEFINE_TARGET]), 0);
        terms_add_all(changes ? &steps : &before, stages_arrange(known, FORM(W_DO, statement)), 1);
    }
    terms_add_all(statements, terms_list(&before), 0);
    term_vector advances = {0};
    term *values = term_rest(term_last(body), 1);
    for (int i = 0; i < targets->count; i++) {
        term *state = targets->items[i];
        if (in_place_is_written(body, state)) {
            state->notes->pinned = true;
            REMARK(known->engine, IS_SCATTERED, state);
            define_as_copy(statements, state, loop->items[WHILE_STARTS]->items[i + 1]);
            continue;
        }
        term *name = term_symbol(text_format("next-%s", *state->text ? state->text : "state"));
        term *next = term_variable(name->text, VARIABLE_VALUE, state->type);
        state->notes->pinned = next->notes->pinned = true;
        REMARK(known->engine, IS_STATE, FORM(W_TUPLE, state, next));
        define_as_copy(statements, state, loop->items[WHILE_STARTS]->items[i + 1]);
        if (!fill_directly(&steps, next, &values, i))
            define_as_copy(&steps, next, values->items[i]);
        terms_add(&advances, LIST(state, next));
    }
    terms_add(&steps, terms_form(W_ADVANCE, &advances));
    terms_add(statements, FORM(W_REPEAT, test, terms_form(W_DO, &steps)));
}

/* A debugger can see only what is in a variable. */
static void arrange_shown(const engine *e, term_vector *statements, term *shown)
{
    term *value = shown->items[SHOWN_VALUE];
    if (value->kind != TERM_VARIABLE) {
        term *copy = term_variable(shown->items[SHOWN_NAME]->text, VARIABLE_VALUE, type_of(value));
        copy->origin = shown_place(e, shown);
        define_as_copy(statements, copy, value);
        value = copy;
    }
    terms_add(statements, term_with(shown, SHOWN_VALUE, value));
}

/* A skeleton takes arrays in memory, so one that is written out becomes a stage. */
static void arrange_skeletal(engine *e, term_vector *statements, term *statement)
{
    term *loop = statement->items[DEFINE_VALUE];
    FOR_ITEMS_FROM (operand, statement->items[DEFINE_VALUE]->items[SKELETAL_PLAN], PLAN_OPERANDS) {
        if (!operand->count || operand->head == W_BODY || !type_rank(operand))
            continue;
        term *copy = term_variable("", VARIABLE_VALUE, type_of(operand));
        copy->origin = loop->origin;
        define_as_copy(statements, copy, operand);
        loop = term_inherit(waist_replace(loop, LIST(operand), LIST(copy)), loop);
    }
    skeletal_pin_arrays(e, statement->items[DEFINE_TARGET], loop);
    terms_add(statements, term_with(statement, DEFINE_VALUE, loop));
}

term *stages_arrange(facts *known, term *block)
{
    term_vector statements = {0};
    FOR_OPERANDS (statement, block) {
        term *target = statement->items[DEFINE_TARGET];
        term *value = statement->items[DEFINE_VALUE];
        if (statement->head == W_SHOWN) {
            arrange_shown(known->engine, &statements, statement);
        } else if (value->head == W_WHILE) {
            arrange_while(known, &statements, waist_fields(target), value);
        } else if (value->head == W_SCATTER) {
            target->notes->pinned = true;
            REMARK(known->engine, IS_SCATTERED, target);
            if (value->items[SCATTER_START] != target)
                define_as_copy(&statements, target, value->items[SCATTER_START]);
            terms_add(&statements, FORM(W_DEFINE, target, term_with(value, SCATTER_START, target)));
        } else if (value->head == W_SKELETAL) {
            arrange_skeletal(known->engine, &statements, statement);
        } else if (waist_is_loop(value)) {
            terms_add(&statements, statement);
        } else {
            define_as_copy(&statements, target, value);
        }
    }
    return in_place_outputs(known, terms_form(W_DO, &statements));
}
