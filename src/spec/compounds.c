#include "spec/compounds.h"

#include "infer/types.h"
#include "infer/waist.h"
#include "spec/locals.h"
#include "spec/meaning.h"
#include "spec/shapes.h"
#include "spec/shown.h"
#include "transform/helpers.h"
#include "transform/phase.h"

bool compounds_among(const term *list)
{
    FOR_ITEMS (item, list)
        if (item->head == W_COMPOUND)
            return true;
    return false;
}

const char *compounds_describe(engine *e, term *value)
{
    return value->head == W_COMPOUND ? CALL(e, "description", value)->text : shapes_describe(value);
}

/* An operand that a rule passed on has the place where it was made, which may be far from this use.
 */
static const source_position *place_of(const engine *e, const term *operand)
{
    return engine_origin(e, operand->plain == operand ? NULL : operand);
}

/* The rule may call operators with options that this call lacks. They come from `outer`, the call
   whose meaning holds this one, if that is not NULL. */
static term *apply_rules(engine *e, const char *set, term *call, const term *outer)
{
    term_vector with_options = {0};
    terms_add_all(&with_options, call, 0);
    if (outer)
        terms_add_all(&with_options, outer, 1);
    terms_add_all(&with_options,
                  LIST(term_symbol(":border"), locals_first_border(), term_symbol(":precision"),
                       term_word(W_F32)),
                  0);
    e->caller = terms_list(&with_options);
    return rules_apply(e, phase_rules(e, term_symbol(set)), call, NULL);
}

term *compounds_as_range(engine *e, term *call)
{
    return apply_rules(e, "ranges", call, e->caller);
}

static bool takes_compounds(operand_kind kind)
{
    return kind == OPERAND_ANY || kind == OPERAND_LINEAR;
}

term *compounds_expand(engine *e, const operator_declaration *op, term *call, const term *syntax)
{
    term *result = apply_rules(e, "compounds", call, NULL);
    if (result)
        return result;
    for (int at = 1; at < call->count; at++)
        if (call->items[at]->head == W_COMPOUND &&
            !takes_compounds(operator_operand(op, call, at)->kind))
            diag_fail(place_of(e, syntax->items[at]), "%s needs numbers, but this is %s%s",
                      op->name->text, compounds_describe(e, call->items[at]),
                      CALL(e, "advice", call->items[at])->text);
    return rule_apply(e, op->meaning, call, NULL);
}

term *compounds_shown(engine *e, term *shown)
{
    term_vector parts = {0};
    FOR_ITEMS (part, CALL(e, "named-parts", shown->items[SHOWN_NAME], shown->items[SHOWN_VALUE]))
        terms_add(&parts, term_with(term_with(shown, SHOWN_NAME, part->items[0]), SHOWN_VALUE,
                                    part->items[1]));
    return terms_list(&parts);
}

/* Helpers */

/* {checked X}: X with its compounds worked out, for a pattern to take apart. */
static term *checked(engine *e, term *arguments)
{
    return meaning_check(e, &(term_table){0}, arguments->items[0]);
}

static term *is_pointwise(engine *e, term *arguments)
{
    const operator_declaration *op = operator_of(e, arguments);
    return match_truth(op && op->is_pointwise);
}

static term *is_input(engine *e, term *arguments)
{
    (void)e;
    const term *x = arguments->items[0];
    return match_truth(x->kind == TERM_VARIABLE && x->notes->is_input);
}

/* (size A K), where the sizes alone settle the shape of A. */
static bool is_known_extent(const term *t)
{
    if (!term_is_form(t, "size") || !t->type)
        return false;
    FOR_ITEMS (variable, waist_free_variables(type_shape(t->items[1])))
        if (variable->notes->role != VARIABLE_SIZE)
            return false;
    return true;
}

static void find_data(term *t, const term *head, term_table *seen, term_vector *found)
{
    if (!table_visit(seen, t) || is_known_extent(t) || (t->count && term_equal(t->items[0], head)))
        return;
    if (t->kind == TERM_VARIABLE && t->notes->role == VARIABLE_VALUE)
        terms_add(found, t);
    FOR_ITEMS (item, t)
        find_data(item, head, seen, found);
}

/* {data-outside X HEAD}: the inputs and states whose values X uses, other than in calls of HEAD. */
static term *data_outside(engine *e, term *arguments)
{
    term_vector found = {0};
    find_data(checked(e, arguments), arguments->items[1], &(term_table){0}, &found);
    return terms_list(&found);
}

/* {remark SYNTAX VERDICT REASON}: for `dslgen explain`, on the kernel that is being checked. */
static term *remark(engine *e, term *arguments)
{
    term *made = e->keeps_history && e->kernel
                     ? LIST(e->kernel, CALL(e, "text", arguments->items[1]),
                            CALL(e, "text", arguments->items[2]))
                     : NULL;
    if (made && !terms_have(&e->remarks, made))
        terms_add(&e->remarks, term_at(made, engine_origin(e, arguments->items[0])));
    return match_truth(true);
}

/* {name-of X}: what the spec or a rule calls X, or false. */
static term *name_of(engine *e, term *arguments)
{
    const term *x = checked(e, arguments);
    const char *name = x->kind == TERM_VARIABLE ? x->text : x->count ? x->label : NULL;
    return name && *name ? term_string(name) : match_truth(false);
}

/* {bytes STRING}: the list of the numbers in its UTF-8; false for anything else. */
static term *bytes(engine *e, term *arguments)
{
    (void)e;
    if (arguments->items[0]->kind != TERM_STRING)
        return match_truth(false);
    term_vector numbers = {0};
    for (const char *at = arguments->items[0]->text; *at; at++)
        terms_add(&numbers, term_integer((unsigned char)*at));
    return terms_list(&numbers);
}

/* {suggestion NAME (CANDIDATE...)}: "; did you mean X?", or false if none is close. */
static term *suggestion(engine *e, term *arguments)
{
    text_speller speller = {.wanted = CALL(e, "text", arguments->items[0])->text};
    FOR_ITEMS (candidate, helper_list(e, arguments->items[1]))
        text_offer(&speller, CALL(e, "text", candidate)->text);
    return speller.best ? term_string(text_hint(&speller)) : match_truth(false);
}

const helper compound_helpers[] = {
    {"checked", 1, 1, checked},
    {"pointwise?", 1, 1, is_pointwise},
    {"input?", 1, 1, is_input},
    {"data-outside", 2, 2, data_outside},
    {"name-of", 1, 1, name_of},
    {"remark", 3, 3, remark},
    {"bytes", 1, 1, bytes},
    {"suggestion", 2, 2, suggestion},
    {0},
};
