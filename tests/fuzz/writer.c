/* Choices, shapes, operands and arithmetic. */
#include "writer.h"

#include <string.h>

/* Choices */

int below(writer *w, int limit)
{
    return (int)values_below(&w->source, limit);
}

bool one_in(writer *w, int odds)
{
    return below(w, odds) == 0;
}

const char *pick(writer *w, const char *choices)
{
    int count = 1;
    for (const char *c = choices; *c; c++)
        count += *c == '|';
    for (int skipped = below(w, count); skipped > 0; skipped--)
        choices += strcspn(choices, "|") + 1;
    return text_copy(choices, strcspn(choices, "|"));
}

const char *fresh(writer *w, const char *stem)
{
    return text_format("%s%d", stem, w->names++);
}

const char *any_type(writer *w)
{
    return pick(w, "u8|u8|u8|i8|u16|i16|u32|i32|i32|i64|f32|f32|f32|f64|bool");
}

const char *literal(writer *w, bool is_integer)
{
    if (!is_integer && one_in(w, 2))
        return pick(w, "0.5|-1.5|0.1|2.0|0.0|1.0|1/3|255.5|1e10|-0.25");
    if (one_in(w, 5))
        return pick(w, "127|128|-128|255|256|32767|65535|-32768|2147483647|4294967296|1000");
    return text_format("%d", below(w, 12) - 3);
}

/* Shapes */

const char *shape_text(shape s)
{
    text_buffer text = {0};
    for (int axis = 0; axis < s.rank; axis++)
        text_add_format(&text, "%s%s", axis ? " " : "", s.extents[axis]);
    return text_format("(%s)", text_of(&text));
}

bool starts(shape part, shape whole)
{
    for (int axis = 0; axis < part.rank; axis++)
        if (axis >= whole.rank || !text_equal(part.extents[axis], whole.extents[axis]))
            return false;
    return true;
}

shape without_axis(shape s, int axis)
{
    for (s.rank--; axis < s.rank; axis++)
        s.extents[axis] = s.extents[axis + 1];
    return s;
}

const char *other_extent(writer *w, const char *extent)
{
    switch (below(w, 7)) {
    case 0: return text_format("(div %s 2)", extent);
    case 1: return text_format("(+ %s %d)", extent, 1 + below(w, 3));
    case 2: return text_format("(* 2 %s)", extent);
    case 3: return text_format("(div (+ %s 1) 2)", extent);
    case 4: return pick(w, "1|2|5|19");
    default: return extent;
    }
}

const char *binders_of(shape s)
{
    text_buffer text = {0};
    for (int axis = 0; axis < s.rank; axis++)
        text_add_format(&text, "%s(%c %s)", axis ? " " : "", 'i' + axis, s.extents[axis]);
    return text_format("(%s)", text_of(&text));
}

/* Operands */

bool is_from_data(const char *extent)
{
    return strstr(extent, "(size ") != NULL;
}

/* No input has an extent that comes from data, so a vector is spread over such a shape. */
value add_input(writer *w, const char *type, shape s, const char *range)
{
    if (is_from_data(shape_text(s))) {
        value line = add_input(w, type, (shape){1, {"11"}}, range);
        return (value){text_format("(forall %s (at %s (+ i (* 3 %c)) :border wrap))", binders_of(s),
                                   line.text, 'h' + s.rank),
                       line.is_integer, s};
    }
    value input = {fresh(w, "a"), type[0] != 'f', s};
    text_add_format(&w->text, "\n  (input %s %s%s%s%s)", input.text, type, s.rank ? " " : "",
                    s.rank ? shape_text(s) : "", range);
    return input;
}

value any_input(writer *w, shape s)
{
    const char *type = any_type(w);
    bool has_range = type[0] != 'b' && one_in(w, 6);
    return add_input(w, type, s, has_range ? pick(w, " :range (0 100)| :range (1 7)") : "");
}

value named(writer *w, value x)
{
    const char *name = fresh(w, "v");
    text_add_format(&w->text, "\n  (= %s %s)", name, x.text);
    x.text = name;
    return x;
}

const char *radius(writer *w)
{
    return one_in(w, 3) ? add_input(w, "i32", (shape){0}, " :range (0 2)").text : pick(w, "1|1|2");
}

value as_integer(writer *w, value x)
{
    if (!x.is_integer)
        x.text = text_format("(%s %s)", pick(w, "floor|ceil|round|trunc|u8|i16|i32"), x.text);
    x.is_integer = true;
    return x;
}

value partner(writer *w, shape s)
{
    for (int tries = below(w, 4); tries > 0; tries--) {
        value x = w->values.items[below(w, w->values.count)];
        if (starts(x.shape, s))
            return x;
    }
    if (one_in(w, 3)) {
        s.rank = one_in(w, 2) ? s.rank : below(w, s.rank + 1);
        return any_input(w, s);
    }
    if (s.rank && one_in(w, 6)) {
        const char *place = pick(w, "i|(- i 3)|(* 40 i)|(mod i 3)|(> i 2)");
        s.rank = 1 + below(w, s.rank);
        const char *last = pick(w, "+|*|bit-xor|min");
        return (value){
            text_format("(forall %s (%s %s %c))", binders_of(s), last, place, 'h' + s.rank), true,
            s};
    }
    if (s.rank && one_in(w, 10))
        return (value){.text = s.extents[below(w, s.rank)], .is_integer = true};
    bool is_integer = !one_in(w, 4);
    return (value){.text = literal(w, is_integer), .is_integer = is_integer};
}

/* Arithmetic */

static value unary(writer *w, value x)
{
    switch (below(w, 8)) {
    case 0:
        x = as_integer(w, x);
        x.text = text_format("(%s %s)", pick(w, "isqrt|bit-not|popcount|wrap u8|wrap i16|wrap i32"),
                             x.text);
        return x;
    case 1:
    case 2: {
        const char *type = any_type(w);
        return (value){text_format("(%s %s)", type, x.text), type[0] != 'f', x.shape};
    }
    case 3:
        return (value){
            text_format("(%s %s)", pick(w, "sqrt|sqrt|exp|log|log2|sin|cos|tanh"), x.text), false,
            x.shape};
    case 5: x.text = text_format("(pow %s %d)", x.text, below(w, 4)); return x;
    case 4: return (value){text_format("(%s %s)", pick(w, "not|isnan"), x.text), true, x.shape};
    default: x.text = text_format("(%s %s)", pick(w, "-|abs|abs|square|sign"), x.text); return x;
    }
}

value binary(writer *w, value x, value y)
{
    value result = {.is_integer = x.is_integer && y.is_integer, .shape = x.shape};
    const char *head = pick(w, "+|+|-|-|*|*|min|max");
    int kind = below(w, 10);
    if (kind == 0) {
        head = pick(w, "/|/|/|/|hypot|atan2");
        result.is_integer = false;
    } else if (kind == 1) {
        head = pick(w, "==|!=|<|<=|>|>=|and|or");
        result.is_integer = true;
    } else if (kind == 2) {
        head = pick(w, "div|mod");
    } else if (kind == 3 && result.is_integer) {
        head = pick(w, "bit-and|bit-or|bit-xor|<<|>>|>>");
    }
    bool is_swapped = one_in(w, 4);
    result.text =
        text_format("(%s %s %s)", head, is_swapped ? y.text : x.text, is_swapped ? x.text : y.text);
    return result;
}

static value ternary(writer *w, value x)
{
    value y = partner(w, x.shape);
    value z = partner(w, x.shape);
    x.is_integer &= y.is_integer && z.is_integer;
    x.text = one_in(w, 3) ? text_format("(clamp %s %s %s)", x.text, y.text, z.text)
                          : text_format("(if (%s %s %s) %s %s)", pick(w, "<|>=|=="), x.text, y.text,
                                        z.text, x.text);
    return x;
}

value arithmetic(writer *w, value x)
{
    for (int count = 1 + below(w, 3); count > 0; count--) {
        int kind = below(w, 7);
        x = kind < 2 ? unary(w, x) : kind == 2 ? ternary(w, x) : binary(w, x, partner(w, x.shape));
    }
    return x;
}

value small_integers(writer *w, value x)
{
    x.text = text_format("(%s %s)", pick(w, "u8|u8|i8|u16|i16"), x.text);
    x.is_integer = true;
    value y = add_input(w, pick(w, "u8|u8|i8|u16|i16|bool"), x.shape, "");
    for (int count = 2 + below(w, 4); count > 0; count--) {
        const char *operand = one_in(w, 2) ? y.text : literal(w, true);
        const char *head = pick(w, "+|+|-|*|*|min|max|div|mod|>>|<<|bit-and|bit-or|bit-xor|<");
        x.text = text_format("(%s %s %s)", head, x.text, operand);
        if (one_in(w, 4))
            x.text =
                text_format("(%s %s)", pick(w, "abs|-|square|isqrt|wrap u8|wrap i16|u8"), x.text);
    }
    return x;
}
