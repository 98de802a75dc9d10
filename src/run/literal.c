#include "run/literal.h"

#include "sexpr/printer.h"
#include "sexpr/reader.h"

#include <inttypes.h>
#include <math.h>

bool literal_fits(scalar value, word from, word to)
{
    scalar converted = element_convert(value, from, to);
    if (element_is_float(to))
        return isfinite(converted.real) || !isfinite(value.real);
    if (element_is_float(from))
        return (double)converted.integer == value.real && value.real < 0x1p63;
    return converted.integer == value.integer;
}

const char *literal_describe_type(word type)
{
    if (type == W_BOOL)
        return "bool (0 or 1)";
    if (element_is_float(type))
        return element_name(type);
    return text_format("%s (whole numbers from %" PRId64 " to %" PRId64 ")", element_name(type),
                       element_least(type), element_greatest(type));
}

const char *literal_of_element(const array *a, int64_t position)
{
    scalar value = array_get(a, position);
    if (element_is_float(a->type))
        return print_float(value.real, a->type == W_F32);
    return text_format("%" PRId64, value.integer);
}

/* Returns the position after the elements that it wrote. */
static int64_t add_elements(text_buffer *text, const array *a, int axis, int64_t position)
{
    if (axis == a->rank) {
        text_add(text, literal_of_element(a, position));
        return position + 1;
    }
    text_add_char(text, '[');
    for (int64_t k = 0; k < a->extents[axis]; k++) {
        text_add(text, k ? " " : "");
        position = add_elements(text, a, axis + 1, position);
    }
    text_add_char(text, ']');
    return position;
}

const char *literal_of_array(const array *a)
{
    text_buffer text = {0};
    add_elements(&text, a, 0, 0);
    return text_of(&text);
}

const char *literal_of_shape(const array *a)
{
    text_buffer text = {0};
    for (int axis = 0; axis < a->rank; axis++)
        text_add_format(&text, "%s%" PRId64, axis ? " " : "", a->extents[axis]);
    return text_format("(%s)", text_of(&text));
}

static scalar number_for(const parameter *declared, const term *number)
{
    if (!term_is_number(number))
        diag_fail(number->origin, "expected a number for %s", declared->name);
    word from = number->kind == TERM_FLOAT ? W_F64 : W_I64;
    scalar value = from == W_F64 ? (scalar){.real = number->real} : (scalar){number->integer};
    if (declared->role == PARAMETER_SIZE) {
        int64_t size = element_convert(value, from, W_I64).integer;
        if (!literal_fits(value, from, W_I64) || size < 0 || size > LARGEST_EXTENT)
            diag_fail(number->origin, "%s is a size: a whole number from 0 to %" PRId64,
                      declared->name, LARGEST_EXTENT);
        return (scalar){.integer = size};
    }
    if (!literal_fits(value, from, declared->type))
        diag_fail(number->origin, "%s does not fit in %s, which is %s", print_term(number),
                  declared->name, literal_describe_type(declared->type));
    return element_convert(value, from, declared->type);
}

typedef struct {
    const parameter *declared;
    int64_t extents[HIGHEST_RANK];
    int axes_seen;
    VECTOR(scalar) elements;
} collector;

/* The first list met on each axis gives its extent. */
static void collect(collector *c, const term *form, int axis)
{
    if (axis == c->declared->rank) {
        PUSH(c->elements, number_for(c->declared, form));
        return;
    }
    if (form->head != W_BRACKETS)
        diag_fail(form->origin, "expected [...], because %s has the shape %s", c->declared->name,
                  c->declared->shape);
    if (axis == c->axes_seen)
        c->extents[c->axes_seen++] = form->count - 1;
    if (form->count - 1 != c->extents[axis])
        diag_fail(form->origin, "this row has length %d, but the first has length %" PRId64,
                  form->count - 1, c->extents[axis]);
    FOR_OPERANDS (item, form)
        collect(c, item, axis + 1);
}

array *literal_read(const parameter *declared, const char *text)
{
    collector c = {.declared = declared};
    collect(&c, read_one(text_format("<%s>", declared->name), text), 0);
    /* [] says nothing of the axes inside it. */
    for (int axis = c.axes_seen; axis < declared->rank; axis++)
        if (declared->extents[axis]->kind == TERM_INTEGER)
            c.extents[axis] = declared->extents[axis]->integer;
    word type = declared->role == PARAMETER_SIZE ? W_I64 : declared->type;
    array *a = array_new(type, declared->rank, c.extents);
    for (int i = 0; i < c.elements.count; i++)
        array_set(a, i, c.elements.items[i]);
    return a;
}
