#include "spec/aides.h"

#include "infer/types.h"
#include "infer/waist.h"

enum { SERVES_POSITION = 1, SERVES_HOW };

term *aide_new(aide_kind kind, const term *served, int position, const term *parameters, term *body)
{
    bool prepares = kind == AIDE_PREPARER;
    const char *name =
        text_format("%s_%s", served->items[KERNEL_NAME]->text, prepares ? "prepare" : "check");
    const char *how = prepares                                ? "prepares"
                      : aide_kind_of(served) == AIDE_PREPARER ? "checks-once"
                                                              : "checks";
    term *serves = FORM(W_SERVES, term_integer(position), term_symbol(how));
    return term_derive(FORM(W_KERNEL, term_string(name),
                            term_cons(term_word(W_LIST), term_cons(serves, parameters)),
                            served->items[KERNEL_FACTS], body),
                       served);
}

aide_kind aide_kind_of(const term *kernel)
{
    const term *parameters = kernel->items[KERNEL_PARAMETERS];
    if (parameters->count < 2 || parameters->items[1]->head != W_SERVES)
        return AIDE_NONE;
    return term_is_symbol(parameters->items[1]->items[SERVES_HOW], "prepares") ? AIDE_PREPARER
                                                                               : AIDE_CHECKER;
}

int aide_served(const term *aide)
{
    return (int)aide->items[KERNEL_PARAMETERS]->items[1]->items[SERVES_POSITION]->integer;
}

term *aides_of(const term *program, int position, aide_kind kind)
{
    term_vector aides = {0};
    FOR_OPERANDS (kernel, program)
        if (aide_kind_of(kernel) == kind && aide_served(kernel) == position)
            terms_add(&aides, kernel);
    return terms_list(&aides);
}

term *aides_hidden(const term *kernel, word head)
{
    term_vector variables = {0};
    FOR_OPERANDS (form, kernel->items[KERNEL_PARAMETERS])
        if (form->head == head && form->items[1]->notes->is_hidden)
            terms_add(&variables, form->items[1]);
    return terms_list(&variables);
}

term *aides_new_input(const char *name, term *type, const term *like)
{
    term *input = term_variable(name, VARIABLE_VALUE, type);
    input->notes->is_input = input->notes->is_hidden = true;
    if (like) {
        input->origin = like->origin;
        input->notes->promise = like->notes->promise;
    }
    return input;
}

static term *retyped(replacer *r, term *variable)
{
    bool is_bound = variable->type && !variable->notes->is_input && !variable->notes->is_output;
    term *type = is_bound ? aides_replace(r, variable->type) : variable->type;
    if (type == variable->type)
        return variable;
    term *other = term_variable(variable->text, variable->notes->role, type);
    *other->notes = *variable->notes;
    other->origin = variable->origin;
    return other;
}

static term *replace_item(void *r, term *t)
{
    return aides_replace(r, t);
}

/* An array of tuples may have become a tuple of arrays. */
static term *read_by_fields(term *get)
{
    term_vector fields = {0};
    FOR_OPERANDS (array, get->items[1])
        terms_add(&fields, term_with(get, 1, array));
    return terms_form(W_TUPLE, &fields);
}

term *aides_replace(replacer *r, term *t)
{
    term *result = t->count || t->kind == TERM_VARIABLE ? table_get(&r->done, t) : t;
    if (!result)
        result = r->replacement(r, t);
    if (!result)
        result = t->count ? term_map(t, replace_item, r) : retyped(r, t);
    if (result->head == W_GET && result->items[1]->head == W_TUPLE)
        result = read_by_fields(result);
    return table_put(&r->done, t, result);
}
