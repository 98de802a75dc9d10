#include "arrays.h"

#include "run/literal.h"

#include <string.h>

const parameter *declared_as(word type, int rank, int last)
{
    parameter *p = NEW(parameter);
    *p = (parameter){.name = "x", .type = type, .rank = rank, .shape = "(SHAPE)"};
    for (int axis = 0; axis < rank; axis++)
        p->extents[axis] = axis == rank - 1 && last ? term_integer(last) : term_symbol("n");
    return p;
}

array *array_of(word type, const char *text)
{
    return literal_read(declared_as(type, (int)strspn(text, "["), 0), text);
}

const char *shown(const array *a)
{
    text_buffer text = {0};
    text_add_format(&text, "%s %s", element_name(a->type), literal_of_shape(a));
    for (int64_t i = 0; i < a->count; i++)
        text_add_format(&text, " %s", literal_of_element(a, i));
    return text_of(&text);
}

const char *shown_with_changes(const array *a, const transfer *t)
{
    return text_format("%s: %s", shown(a), text_of(&t->changes));
}

transfer *transfer_for(const char *name, const parameter *declared)
{
    transfer *t = NEW(transfer);
    *t = (transfer){.file = format_file(name), .declared = declared, .sound = NEW(sound_source)};
    return t;
}

bool same(const array *a, const array *b)
{
    return a->type == b->type && text_equal(literal_of_shape(a), literal_of_shape(b)) &&
           memcmp(a->data, b->data, array_bytes(a)) == 0;
}

void assert_outcome(void (*body)(void *), int row, const char *expected)
{
    attempt a = {.row = row};
    const char *error = diag_catch(body, &a);
    if (*expected == '!')
        ASSERT_CONTAINS(error, expected + 1);
    else
        ck_assert_str_eq(error ? error : a.result, expected);
}
