#include "apc/describe.h"

#include "apc/partition.h"
#include "infer/waist.h"
#include "pe/partial.h"
#include "sexpr/printer.h"

static const char *infix(const term *t, bool is_operand)
{
    if (!t->count)
        return print_term(t);
    const char *sign = t->head == W_ADD   ? "+"
                       : t->head == W_SUB ? "-"
                       : t->head == W_MUL ? "*"
                                          : NULL;
    if (sign)
        return text_format(is_operand && t->head != W_MUL ? "(%s %s %s)" : "%s %s %s",
                           infix(t->items[1], t->head == W_MUL), sign, infix(t->items[2], true));
    text_buffer call = {0};
    text_add_format(&call, "%s(", print_term(t->items[0]) + (waist_is_primitive(t) ? 1 : 0));
    for (int i = 1; i < t->count; i++)
        text_add_format(&call, "%s%s", i > 1 ? ", " : "", infix(t->items[i], false));
    text_add_char(&call, ')');
    return text_of(&call);
}

static const char *describe_binder(facts *known, const term *binder)
{
    const char *index = binder->items[BINDER_INDEX]->text;
    term *first = binder->items[BINDER_FIRST];
    term *end = binder->items[BINDER_END];
    if (!partition_is_thin(known, binder))
        return text_format("%s <= %s < %s", infix(first, false), index, infix(end, false));
    term *only = first->count ? pe_simplify(known, FORM(W_SUB, end, term_integer(1))) : first;
    return text_format("%s == %s", index, infix(only, false));
}

const char *describe_conditions(facts *known, const term *whole, const term *part)
{
    text_buffer text = {0};
    for (int axis = 1; axis < part->count; axis++)
        if (part->items[axis] != whole->items[axis])
            text_add_format(&text, "%s%s", text.length ? " and " : "",
                            describe_binder(known, part->items[axis]));
    return text_of(&text);
}

const char *describe_partition(facts *known, const char *stage, const char *name, const term *whole,
                               const term *part)
{
    const char *conditions = describe_conditions(known, whole, part);
    return text_format("%s: the %s%s%s.", stage, name, *conditions ? ", where " : "", conditions);
}

const char *describe_strips(int width, rows_plan rows)
{
    if (rows.band > 1)
        return text_format("This goes down strips %d elements wide, so a row needs that many. It "
                           "keeps what the next rows need again.",
                           width);
    if (rows.together == 1)
        return text_format("This does %d elements at a time, so a row needs that many.", width);
    return text_format("This does %d elements of %d rows at a time, so a row needs that many. "
                       "The rows are stored from the bottom up, and any past the end go to the "
                       "last, whose own store then puts it right.",
                       width, rows.together);
}
