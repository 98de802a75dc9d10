#include "spec/capacities.h"

#include "infer/element.h"

#include <string.h>

bool capacity_is_variable(const term *t)
{
    return t->kind == TERM_VARIABLE && t->notes->role == VARIABLE_SIZE && t->notes->is_output;
}

/* The record that an output is a field of, or else the output itself. */
static const char *owner_of(const char *output)
{
    return text_copy(output, strcspn(output, "."));
}

const char *capacity_count_name(const char *output)
{
    return text_format("%s_count", owner_of(output));
}

term *capacity_declare(term_vector *parameters, const char *output)
{
    const char *owner = owner_of(output);
    const char *name = text_format("%s_capacity", owner);
    FOR_ITEMS (form, terms_list(parameters))
        if (form->head == W_CAPACITY && text_equal(form->items[CAPACITY_VARIABLE]->text, name))
            return form;
    term *capacity = term_variable(name, VARIABLE_SIZE, term_word(W_I64));
    capacity->notes->is_output = true;
    capacity->notes->bounds = LIST(term_integer(0), term_integer(LARGEST_EXTENT));
    term *rows = term_variable(text_format("%s_rows", owner), VARIABLE_VALUE, term_word(W_I64));
    rows->notes->pinned = true;
    terms_add(parameters, FORM(W_CAPACITY, capacity, rows));
    return FORM(W_CAPACITY, capacity, rows);
}

term *capacity_find(const term *parameters, const term *extent)
{
    FOR_ITEMS (form, parameters)
        if (form->head == W_CAPACITY && form->items[CAPACITY_VARIABLE] == extent->plain)
            return form;
    return NULL;
}

term *capacity_define_rows(const term *capacity, term *value)
{
    return FORM(W_DEFINE, capacity->items[CAPACITY_ROWS],
                term_at(LIST(term_symbol("size"), value, term_integer(0)), value->origin));
}
