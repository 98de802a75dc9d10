#include "apc/routine.h"

#include "apc/layout.h"
#include "infer/types.h"
#include "infer/waist.h"
#include "pe/partial.h"

#include <stdlib.h>

/* Variables are made in the order that the spec declares them, and arrays' strides later. */
static int compare_variables(const void *a, const void *b)
{
    const term *x = *(term *const *)a;
    const term *y = *(term *const *)b;
    if (x->notes->role != y->notes->role)
        return (int)x->notes->role - (int)y->notes->role;
    return (x->id > y->id) - (x->id < y->id);
}

term *routine_captured(term *t)
{
    term_vector sorted = {0};
    terms_add_all(&sorted, waist_free_variables(t), 0);
    if (sorted.count)
        qsort(sorted.items, (size_t)sorted.count, sizeof(term *), compare_variables);
    term_vector captured = {0};
    FOR_ITEMS (variable, terms_list(&sorted)) {
        terms_add_new(&captured, variable);
        FOR_ITEMS (stride, layout_strides(variable))
            if (terms_have(&sorted, stride))
                terms_add_new(&captured, stride);
    }
    return terms_list(&captured);
}

static bool is_about(term *condition, const term *variables)
{
    FOR_ITEMS (variable, waist_free_variables(condition))
        if (term_find(variables, variable) < 0)
            return false;
    return true;
}

term *routine_of(facts *known, const char *name, const char *comment, term *target,
                 const term *parameters, term *body)
{
    term_vector given = {0};
    FOR_ITEMS (condition, terms_list(&known->conditions))
        if (condition->head != W_AND && is_about(condition, parameters))
            terms_add_new(&given, condition);
    return FORM(W_ROUTINE, term_string(name), term_string(comment),
                target ? target : match_truth(false), term_cons(term_word(W_BIND), parameters),
                FORM(W_GIVEN, waist_all(terms_list(&given)), body));
}

term *routine_call(facts *known, const char *name, const char *comment, term *target, term *body)
{
    term *parameters = routine_captured(body);
    term *routine = routine_of(known, name, comment, target, parameters, body);
    return term_cons(term_word(W_CALL), term_cons(routine, parameters));
}

bool routine_is_on_device(const term *routine)
{
    const term *target = routine->items[ROUTINE_TARGET];
    return target->word == W_DEVICE || target->head == W_GRID;
}

instruction_set *routine_instruction_set(engine *e, const term *routine)
{
    const term *target = routine->items[ROUTINE_TARGET];
    return match_is_true(target) && !routine_is_on_device(routine) ? instructions_of(e, target)
                                                                   : NULL;
}

term *routine_loops(const term *over, term *body)
{
    for (int axis = over->count - 1; axis > 0; axis--)
        body = FORM(W_FOR, FORM(W_OVER, over->items[axis]), term_integer(1), body);
    return body;
}

term *routine_when(term *condition, term *body)
{
    if (condition->kind == TERM_INTEGER)
        return condition->integer ? body : LIST(term_word(W_DO));
    return FORM(W_WHEN, condition, body);
}

term *routine_simplified(facts *known, term *statement)
{
    if (statement->head != W_WHEN)
        return statement;
    term *call = statement->items[2];
    for (int at = 2; at < call->count; at++)
        if (call->items[at]->count)
            call = term_with(call, at, pe_simplify(known, call->items[at]));
    return routine_when(pe_simplify(known, statement->items[1]), call);
}
