#include "spec/shapes.h"

#include "infer/prove.h"
#include "infer/types.h"
#include "sexpr/printer.h"
#include "spec/capacities.h"
#include "spec/meaning.h"

bool shapes_is_count(const term *t)
{
    return t->head == W_TAGGED && t->count == 3 && term_is_symbol(t->items[1], "count");
}

bool shapes_start_alike(engine *e, const term *a, const term *b)
{
    for (int axis = 0; axis < a->count && axis < b->count; axis++)
        if (a->items[axis] != b->items[axis] &&
            !prove(e->facts, meaning_open(e, FORM(W_EQ, a->items[axis], b->items[axis]))))
            return false;
    return true;
}

static const char *spread_hint(engine *e, const term *a, const term *b)
{
    if (shapes_is_count(a->items[0]) && shapes_is_count(b->items[0]) && a->items[0] != b->items[0])
        return "; two counts are known to agree only if they come from the same mask or keys";
    if (a->count < b->count)
        return spread_hint(e, b, a);
    if (!shapes_start_alike(e, term_rest(a, a->count - b->count), b))
        return "";
    return text_format("; (spread X %s) lays the shorter along the last axes", shapes_show(a));
}

term *shapes_common(engine *e, const char *operator_name, const term *values)
{
    term *longest = term_list(NULL, 0);
    FOR_ITEMS (value, values) {
        term *shape = type_shape(value);
        if (!shapes_start_alike(e, longest, shape))
            diag_fail(engine_origin(e, NULL),
                      "the operands of %s have the shapes %s and %s, and neither is provably the "
                      "start of the other%s",
                      operator_name, shapes_show(longest), shapes_show(shape),
                      spread_hint(e, longest, shape));
        if (shape->count > longest->count)
            longest = shape;
    }
    return longest;
}

static term *in_spec_notation(void *context, term *t)
{
    if (shapes_is_count(t) || capacity_is_variable(t))
        return term_symbol("?");
    switch (t->word) {
    case W_ADD: return term_symbol("+");
    case W_SUB:
    case W_NEG: return term_symbol("-");
    case W_MUL: return term_symbol("*");
    default:
        return t->word ? term_symbol(t->text + (t->text[0] == '%'))
                       : term_map(t, in_spec_notation, context);
    }
}

const char *shapes_show(const term *extents)
{
    return print_term(in_spec_notation(NULL, extents->plain));
}

const char *shapes_describe(term *value)
{
    const char *type =
        type_number(value) == W_I64 ? "integer" : print_term(type_element(type_of(value)));
    if (!type_rank(value))
        return text_format("an %s", type);
    return text_format("an %s array of shape %s", type, shapes_show(type_shape(value)));
}
