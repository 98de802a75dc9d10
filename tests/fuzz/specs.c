/* Prints random well-typed kernels, one for each seed. A seed gives the same kernel everywhere.

       specs SEED...

   A kernel grows one value at a time, each from those before it, and each with a known shape.
   One whose seed is a multiple of 3 is short, and has a form that a faster algorithm exists for. */
#include "run/values.h"
#include "sexpr/memory.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_AXES = 4, MOST_STEPS = 5, MOST_FAST_STEPS = 3 };

typedef struct {
    int rank;
    const char *extents[MOST_AXES];
} shape;

typedef struct {
    const char *text;
    bool is_integer; /* false where it may be a float */
    shape shape;
} value;

typedef struct {
    values_source source;
    text_buffer text;
    VECTOR(value) values;
    int names;
} writer;

/* Choices. C leaves the order of arguments open, so no call has two that draw. */

static int below(writer *w, int limit)
{
    return (int)values_below(&w->source, limit);
}

static bool one_in(writer *w, int odds)
{
    return below(w, odds) == 0;
}

/* One of the choices that bars separate. */
static const char *pick(writer *w, const char *choices)
{
    int count = 1;
    for (const char *c = choices; *c; c++)
        count += *c == '|';
    for (int skipped = below(w, count); skipped > 0; skipped--)
        choices += strcspn(choices, "|") + 1;
    return text_copy(choices, strcspn(choices, "|"));
}

static const char *fresh(writer *w, const char *stem)
{
    return text_format("%s%d", stem, w->names++);
}

static const char *any_type(writer *w)
{
    return pick(w, "u8|u8|u8|i8|u16|i16|u32|i32|i32|i64|f32|f32|f32|f64|bool");
}

static const char *literal(writer *w, bool is_integer)
{
    if (!is_integer && one_in(w, 2))
        return pick(w, "0.5|-1.5|0.1|2.0|0.0|1.0|1/3|255.5|1e10|-0.25");
    if (one_in(w, 5))
        return pick(w, "127|128|-128|255|256|32767|65535|-32768|2147483647|4294967296|1000");
    return text_format("%d", below(w, 12) - 3);
}

/* Shapes */

static const char *shape_text(shape s)
{
    text_buffer text = {0};
    for (int axis = 0; axis < s.rank; axis++)
        text_add_format(&text, "%s%s", axis ? " " : "", s.extents[axis]);
    return text_format("(%s)", text_of(&text));
}

static bool starts(shape part, shape whole)
{
    for (int axis = 0; axis < part.rank; axis++)
        if (axis >= whole.rank || !text_equal(part.extents[axis], whole.extents[axis]))
            return false;
    return true;
}

static shape without_axis(shape s, int axis)
{
    for (s.rank--; axis < s.rank; axis++)
        s.extents[axis] = s.extents[axis + 1];
    return s;
}

static const char *other_extent(writer *w, const char *extent)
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

static const char *binders_of(shape s)
{
    text_buffer text = {0};
    for (int axis = 0; axis < s.rank; axis++)
        text_add_format(&text, "%s(%c %s)", axis ? " " : "", 'i' + axis, s.extents[axis]);
    return text_format("(%s)", text_of(&text));
}

/* Operands */

static value add_input(writer *w, const char *type, shape s, const char *range)
{
    value input = {fresh(w, "a"), type[0] != 'f', s};
    text_add_format(&w->text, "\n  (input %s %s%s%s%s)", input.text, type, s.rank ? " " : "",
                    s.rank ? shape_text(s) : "", range);
    return input;
}

static value any_input(writer *w, shape s)
{
    const char *type = any_type(w);
    bool has_range = type[0] != 'b' && one_in(w, 6);
    return add_input(w, type, s, has_range ? pick(w, " :range (0 100)| :range (1 7)") : "");
}

static value named(writer *w, value x)
{
    const char *name = fresh(w, "v");
    text_add_format(&w->text, "\n  (= %s %s)", name, x.text);
    x.text = name;
    return x;
}

/* An integer from 0 to 2, which may be known only at run time. */
static const char *radius(writer *w)
{
    return one_in(w, 3) ? add_input(w, "i32", (shape){0}, " :range (0 2)").text : pick(w, "1|1|2");
}

static value as_integer(writer *w, value x)
{
    if (!x.is_integer)
        x.text = text_format("(%s %s)", pick(w, "floor|ceil|round|trunc|u8|i16|i32"), x.text);
    x.is_integer = true;
    return x;
}

/* Something that agrees with an array of this shape. */
static value partner(writer *w, shape s)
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

/* `y` agrees with `x`, and the result has the shape of `x`. */
static value binary(writer *w, value x, value y)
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

static value arithmetic(writer *w, value x)
{
    for (int count = 1 + below(w, 3); count > 0; count--) {
        int kind = below(w, 7);
        x = kind < 2 ? unary(w, x) : kind == 2 ? ternary(w, x) : binary(w, x, partner(w, x.shape));
    }
    return x;
}

/* Long sums and products of small integers, which narrow lanes must get right. */
static value small_integers(writer *w, value x)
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

/* Neighbourhoods */

/* The option, or nothing. A border's value may make `x` a float. */
static const char *border(writer *w, value *x)
{
    int kind = below(w, 8);
    if (kind < 2)
        return "";
    if (kind > 3)
        return text_format(" :border %s", pick(w, "clamp|mirror|reflect|wrap|skip"));
    x->is_integer &= !one_in(w, 8);
    const char *outside = literal(w, x->is_integer);
    return text_format(" :border (%s %s)", kind == 2 ? "constant" : "edge", outside);
}

static const char *weights(writer *w, const int *extents, int rank, bool is_integer)
{
    if (rank == 0)
        return one_in(w, 4) ? "0" : literal(w, is_integer);
    text_buffer text = {0};
    for (int k = 0; k < *extents; k++)
        text_add_format(&text, "%s%s", k ? " " : "", weights(w, extents + 1, rank - 1, is_integer));
    return text_format("[%s]", text_of(&text));
}

static value ready_made(writer *w, int rank)
{
    const char *r = radius(w);
    if (rank == 2 && !one_in(w, 3))
        return (value){.text = text_format("(%s %s)", pick(w, "disk|diamond"), r), true};
    if (rank == 1 && one_in(w, 2))
        return (value){.text = text_format("(gaussian 1.2 %s)", r)};
    return (value){.text = text_format("(box (+ %s 1)%s)", r, rank == 2 ? " 3" : ""), true};
}

static value template(writer *w, int rank)
{
    int kind = below(w, 8), extents[MOST_AXES] = {0};
    if (kind == 0 && rank <= 2)
        return ready_made(w, rank);
    shape s = {.rank = rank};
    for (int axis = 0; axis < rank; axis++) {
        extents[axis] = 1 + below(w, rank == 1 ? 7 : 3);
        s.extents[axis] = kind == 1 ? fresh(w, "p") : text_format("%d", extents[axis]);
    }
    if (kind <= 2)
        return any_input(w, s);
    bool is_integer = !one_in(w, 4);
    return (value){weights(w, extents, rank, is_integer), is_integer, s};
}

static value stencil(writer *w, value x)
{
    int rank = x.shape.rank > 1 && !one_in(w, 3) ? 2 : 1;
    rank += x.shape.rank > 2 && one_in(w, 6);
    value t = template(w, rank);
    const char *head = one_in(w, 2) ? pick(w, "⊕|⊕|convolve|average")
                                    : pick(w, "⊕|erode|dilate|open|close|median|rank|max-plus|"
                                              "min-plus|max-times|min-times");
    const char *k = text_equal(head, "rank") ? pick(w, " 0| 1| 3| 100") : "";
    const char *axes = "", *origin = "";
    if (rank == 1 && one_in(w, 2))
        axes = text_format(" :axes (%d)", below(w, x.shape.rank));
    else if (rank == 2 && one_in(w, 5))
        axes = x.shape.rank > 2 ? pick(w, " :axes (1 2)| :axes (2 0)") : " :axes (1 0)";
    if (rank <= 2 && one_in(w, 8))
        origin = rank == 1 ? " :origin (0)" : " :origin (0 0)";
    x.is_integer &= t.is_integer && !text_equal(head, "average");
    const char *edge = one_in(w, 16) ? text_format(" :border (edge %s)", x.text) : border(w, &x);
    x.text = text_format("(%s %s %s%s%s%s%s)", head, x.text, t.text, k, axes, origin, edge);
    return x;
}

/* Gathers */

static const char *index_along(writer *w, shape s, int axis)
{
    int i = 'i' + axis;
    switch (below(w, 14)) {
    case 0:
    case 1: return text_format("(+ %c %d)", i, below(w, 9) - 4);
    case 2: return text_format("(+ (* 2 %c) %d)", i, below(w, 3) - 1);
    case 3: return text_format("(%s %c 2)", pick(w, "div|div|mod|bit-xor|>>"), i);
    case 4: return text_format("(- %s %c 1)", s.extents[axis], i);
    case 6: return text_format("(%s %c %s)", pick(w, "min|max|-|*|mod"), i, s.extents[0]);
    case 5: return text_format("(+ %c %c)", i, 'i' + below(w, s.rank));
    default: return text_format("%c", i);
    }
}

/* An element of `x` near the place that the binders of `s` name. */
static value element_of(writer *w, value x, shape s, const char *step)
{
    text_buffer indices = {0};
    int stepped = below(w, x.shape.rank);
    for (int axis = 0; axis < x.shape.rank; axis++) {
        const char *index = index_along(w, s, axis);
        text_add_format(&indices, " %s",
                        step && axis == stepped ? text_format("(+ %s %s)", index, step) : index);
    }
    const char *edge = border(w, &x);
    return (value){.text = text_format("(at %s%s%s)", x.text, text_of(&indices), edge),
                   .is_integer = x.is_integer};
}

static const char *place_test(writer *w, shape s)
{
    int axis = below(w, s.rank), other = below(w, s.rank);
    const char *test = pick(w, "<|<=|==|>|!=");
    switch (below(w, 4)) {
    case 0: return text_format("(%s %c %c)", test, 'i' + axis, 'i' + other);
    case 1: return text_format("(%s %c (- %s 2))", test, 'i' + axis, s.extents[other]);
    case 2: return text_format("(%s (mod %c 2) 1)", test, 'i' + axis);
    default: return text_format("(%s %c %d)", test, 'i' + axis, below(w, 5));
    }
}

static const char *reduction_name(writer *w, value *x)
{
    const char *name =
        pick(w, "sum|sum|sum|product|minimum|maximum|mean|count|any|all|argmin|argmax");
    x->is_integer = name[0] == 'a' || name[0] == 'c' || (x->is_integer && name[1] != 'e');
    return name;
}

static value window_total(writer *w, value x, shape s)
{
    value e = element_of(w, x, s, "d");
    const char *name = reduction_name(w, &e);
    const char *bounds = one_in(w, 3) ? text_format("-1 %s", radius(w))
                                      : pick(w, "-1 1|-2 2|3|0 (min i 4)|(- (mod i 3)) 1|2 1");
    const char *where = one_in(w, 4) ? pick(w, " :where (!= d 0)| :where (< d i)") : "";
    if (one_in(w, 4)) {
        const char *inner = pick(w, "0 1|d 1|(abs d)");
        e.text = text_format("(%s ((d %s) (e %s)) (* %s (+ e 2))%s)", name, bounds, inner, e.text,
                             where);
        return e;
    }
    e.text = text_format("(%s ((d %s)) %s%s)", name, bounds, e.text, where);
    return e;
}

static value gather(writer *w, value x)
{
    shape s = x.shape;
    for (int axis = 0; axis < s.rank; axis++)
        s.extents[axis] = one_in(w, 3) ? other_extent(w, s.extents[axis]) : s.extents[axis];
    const char *step = one_in(w, 6) ? as_integer(w, element_of(w, x, s, NULL)).text : NULL;
    value e = one_in(w, 3) ? window_total(w, x, s) : element_of(w, x, s, step);
    if (one_in(w, 3)) {
        value other = one_in(w, 2) ? element_of(w, x, s, NULL) : (value){.text = "i", true};
        e = binary(w, e, other);
    }
    if (one_in(w, 3)) {
        value other = element_of(w, x, s, NULL);
        e.text = text_format("(if %s %s %s)", place_test(w, s), e.text, other.text);
        e.is_integer &= other.is_integer;
    }
    return (value){text_format("(forall %s %s)", binders_of(s), e.text), e.is_integer, s};
}

static value lookup(writer *w, value x)
{
    x = as_integer(w, x);
    const char *length = one_in(w, 2) ? pick(w, "256|4") : fresh(w, "p");
    value table = any_input(w, (shape){1, {length}});
    const char *edge = border(w, &table);
    return (value){text_format("(at %s %s%s)", table.text, x.text, edge), table.is_integer,
                   x.shape};
}

static value displace(writer *w, value x)
{
    text_buffer offsets = {0};
    shape part = x.shape;
    part.rank = 1 + below(w, part.rank);
    for (int axis = 0; axis < part.rank; axis++)
        text_add_format(&offsets, " %s", one_in(w, 6) ? radius(w) : pick(w, "0|1|-1|2|-3|40"));
    const char *edge = border(w, &x);
    if (one_in(w, 2)) {
        x.text = text_format("(shift %s%s%s)", x.text, text_of(&offsets), edge);
        return x;
    }
    for (int axis = 0; axis < part.rank; axis++)
        x.shape.extents[axis] = part.extents[axis] = other_extent(w, part.extents[axis]);
    x.text =
        text_format("(crop %s (%s) %s%s)", x.text, text_of(&offsets) + 1, shape_text(part), edge);
    return x;
}

/* A row, or rows in another order. */
static value take_rows(writer *w, value x)
{
    const char *edge = border(w, &x);
    if (one_in(w, 2)) {
        x.text =
            text_format("(at %s %s%s)", x.text, one_in(w, 3) ? radius(w) : pick(w, "0|1|-1"), edge);
        x.shape = without_axis(x.shape, 0);
    } else {
        const char *row = pick(w, "(- i 1)|(* i i)|(div i 2)|0");
        x.text =
            text_format("(forall ((i %s)) (at %s %s%s))", x.shape.extents[0], x.text, row, edge);
    }
    return x;
}

static value resample(writer *w, value x)
{
    shape part = x.shape;
    part.rank = part.rank < 2 ? 1 : 2;
    x.is_integer = false;
    if (x.shape.rank == 2 && one_in(w, 3)) {
        const char *edge = border(w, &x);
        x.text = text_format("(forall %s (sample %s (- (* 0.75 i) 1) (+ j (* 0.3 i))%s))",
                             binders_of(part), x.text, edge);
        return x;
    }
    for (int axis = 0; axis < part.rank; axis++)
        x.shape.extents[axis] = part.extents[axis] = other_extent(w, part.extents[axis]);
    x.text = text_format("(resize %s %s :method %s)", x.text, shape_text(part),
                         pick(w, "linear|cubic|area|nearest"));
    return x;
}

/* Shapes and channels */

static value add_axis(writer *w, value x)
{
    if (one_in(w, 4)) {
        shape s = {x.shape.rank + 1, {pick(w, "2|3")}};
        memcpy(s.extents + 1, x.shape.extents, (size_t)x.shape.rank * sizeof *s.extents);
        return (value){text_format("(spread %s %s)", x.text, shape_text(s)), x.is_integer, s};
    }
    int count = 2 + below(w, 3);
    value result = x;
    for (int k = 1; k < count; k++) {
        value part = binary(w, x, partner(w, x.shape));
        result.text = text_format("%s %s", result.text, part.text);
        result.is_integer &= part.is_integer;
    }
    result.text = text_format("(stack %s)", result.text);
    result.shape.extents[result.shape.rank++] = text_format("%d", count);
    return result;
}

static value rearrange(writer *w, value x)
{
    const char **extents = x.shape.extents, *first = extents[0], *last = extents[x.shape.rank - 1];
    int kind = below(w, 6);
    if (kind == 0 && x.shape.rank > 1) {
        extents[0] = extents[1];
        extents[1] = first;
        x.text = text_format("(transpose %s)", x.text);
    } else if (kind == 1 && x.shape.rank > 1) {
        extents[1] = text_format("(* %s %s)", first, extents[1]);
        x.shape = without_axis(x.shape, 0);
        x.text = text_format("(reshape %s %s)", x.text, shape_text(x.shape));
    } else if (kind <= 3 && last[0] >= '2' && last[0] <= '9') {
        x.shape.rank--;
        x.text = text_format("(channel %s %d)", x.text, below(w, 2));
    } else if (kind <= 4 && x.shape.rank < MOST_AXES) {
        return add_axis(w, x);
    } else {
        const char *axis = one_in(w, 3) ? "" : text_format(" :axis %d", below(w, x.shape.rank));
        x.text = text_format("(flip %s%s)", x.text, axis);
    }
    return x;
}

/* Loops that carry a value */

/* Defines a function that is associative but does not commute, and gives its name. */
static const char *ordered_function(writer *w)
{
    const char *f = fresh(w, "f");
    text_add_format(&w->text, "\n  (define (%s x y) %s)", f,
                    pick(w, "x|y|(if y y x)|(if (> (abs y) (abs x)) y x)"));
    return f;
}

static value binder_total(writer *w, value x)
{
    value e = element_of(w, x, x.shape, NULL);
    const char *name = reduction_name(w, &e);
    const char *where = one_in(w, 3) ? text_format(" :where %s", place_test(w, x.shape)) : "";
    const char *binders = binders_of(x.shape);
    if (one_in(w, 3))
        binders = text_format("%.*s (d %s))", (int)strlen(binders) - 1, binders,
                              pick(w, "2|(mod i 3)|-1 i"));
    e.text = text_format("(%s %s %s%s)", name, binders, e.text, where);
    return one_in(w, 2) ? binary(w, x, e) : e;
}

static value reduce(writer *w, value x)
{
    value whole = x;
    int axis = one_in(w, 3) ? -1 : below(w, x.shape.rank);
    const char *head = one_in(w, 6) ? pick(w, "reduce + 1|reduce max 3|reduce min 100") : NULL;
    if (!head && one_in(w, 6))
        head = text_format("reduce %s 0", ordered_function(w));
    head = head ? head : reduction_name(w, &x);
    x.text = text_format("(%s %s%s)", head, x.text, axis < 0 ? "" : text_format(" :axis %d", axis));
    x.shape = axis < 0 ? (shape){0} : without_axis(x.shape, axis);
    return starts(x.shape, whole.shape) && one_in(w, 2) ? binary(w, whole, x) : x;
}

static value scan(writer *w, value x)
{
    const char *f = pick(w, x.is_integer ? "+|+|min|max|*|bit-xor" : "+|+|min|max|*");
    f = one_in(w, 5) ? ordered_function(w) : f;
    /* Drawn out to several blocks, and then thinned again. */
    if (x.shape.rank == 1 && one_in(w, 2)) {
        const char *n = x.shape.extents[0];
        x.text = text_format("(at (scan %s (crop %s (0) ((* 37 %s)) :border wrap))"
                             " (forall ((i %s)) (* 37 i)) :border clamp)",
                             f, x.text, n, n);
        return x;
    }
    x.text = text_format("(scan %s %s :axis %d)", f, x.text, below(w, x.shape.rank));
    return x;
}

static value histogram(writer *w, value x)
{
    x = as_integer(w, x);
    const char *bins = one_in(w, 4) ? x.shape.extents[0] : pick(w, "256|8|1|100");
    value weight = one_in(w, 3) ? partner(w, x.shape) : (value){.is_integer = true};
    return (value){text_format("(histogram %s %s%s%s)", x.text, bins,
                               weight.text ? " :weights " : "", weight.text ? weight.text : ""),
                   weight.is_integer,
                   {1, {bins}}};
}

/* A read of `y` that is filled by now: one step back on some axis, and any step on later ones. */
static const char *earlier(writer *w, const char *y, const int *directions, int rank)
{
    text_buffer text = {0};
    int first = below(w, rank);
    for (int axis = 0; axis < rank; axis++) {
        int step = axis < first ? 0 : axis == first ? -1 - one_in(w, 4) : below(w, 3) - 1;
        text_add_format(&text, " (+ %c %d)", 'i' + axis, step * directions[axis]);
    }
    return text_format("(at %s%s)", y, text_of(&text));
}

static value recurrence(writer *w, value x)
{
    const char *y = fresh(w, "y"), *type = any_type(w);
    int directions[MOST_AXES] = {0};
    text_buffer binders = {0};
    for (int axis = 0; axis < x.shape.rank; axis++) {
        directions[axis] = one_in(w, 4) ? -1 : 1;
        text_add_format(&binders, "%s(%c %s%s)", axis ? " " : "", 'i' + axis, x.shape.extents[axis],
                        directions[axis] < 0 ? " :down" : "");
    }
    value e = element_of(w, x, x.shape, NULL);
    for (int reads = 1 + below(w, 3); reads > 0; reads--) {
        const char *read = earlier(w, y, directions, x.shape.rank);
        e = binary(w, e, (value){.text = read, .is_integer = type[0] != 'f'});
    }
    return (value){text_format("(recurrence %s %s (%s) %s%s)", y, type, text_of(&binders), e.text,
                               pick(w, "|| :outside 1| :outside 100")),
                   type[0] != 'f', x.shape};
}

static value iterate(writer *w, value x)
{
    const char *type = one_in(w, 2) ? any_type(w) : "";
    value u = {fresh(w, "u"), type[0] && type[0] != 'f', x.shape};
    value next = one_in(w, 4) ? scan(w, u) : stencil(w, u);
    if (one_in(w, 2))
        next = binary(w, next, x);
    const char *times = one_in(w, 2) ? radius(w) : "3";
    const char *until = one_in(w, 4) ? text_format(" :until (any (> (next %s) 100))", u.text)
                                     : pick(w, "|| :until stable");
    text_add_format(&w->text, "\n  (iterate ((%s %s%s%s)) :times %s%s\n    (= (next %s) %s))",
                    u.text, type, type[0] ? " " : "", x.text, times, until, u.text, next.text);
    return u;
}

/* Two states, of which one is a scalar that the other's steps read. */
static value iterate_pair(writer *w, value x)
{
    value u = {fresh(w, "u"), false, x.shape}, s = {.text = fresh(w, "s")};
    const char *t = fresh(w, "t");
    value next = binary(w, one_in(w, 2) ? stencil(w, u) : u, s);
    next = binary(w, next, (value){.text = t});
    const char *total = pick(w, "maximum|sum|count|argmin");
    const char *of = one_in(w, 2) ? u.text : text_format("(next %s)", u.text);
    text_add_format(&w->text,
                    "\n  (iterate ((%s %s) (%s 1)) :times 2 :index %s\n    (= (next %s) %s)"
                    "\n    (= (next %s) (%s %s)))",
                    u.text, x.text, s.text, t, u.text, next.text, s.text, total, of);
    return binary(w, u, s);
}

/* A function over arrays, applied twice. */
static value define(writer *w, value x)
{
    const char *f = fresh(w, "f");
    value argument = {"x", false, x.shape};
    value body = one_in(w, 2) ? stencil(w, argument) : arithmetic(w, argument);
    text_add_format(&w->text, "\n  (define (%s x) (let ((y %s)) (- y x)))", f, body.text);
    return (value){text_format("(%s (%s %s))", f, f, x.text), false, x.shape};
}

/* An operator on whole arrays, under a binder: on each row, or on each of a few shifts. */
static value under_binder(writer *w, value x)
{
    static value (*const inners[])(writer *, value) = {scan, scan, stencil, recurrence, histogram};
    value part = x;
    const char *k = fresh(w, "k");
    bool is_by_rows = x.shape.rank > 1 && one_in(w, 2);
    part.text = text_format(is_by_rows ? "(at %s %s)" : "(shift %s %s)", x.text, k);
    part.shape = is_by_rows ? without_axis(x.shape, 0) : x.shape;
    value y = inners[below(w, sizeof inners / sizeof *inners)](w, part);
    if (!is_by_rows) {
        const char *name = reduction_name(w, &y);
        y.text = text_format("(%s ((%s -1 1)) %s)", name, k, y.text);
        return y;
    }
    shape s = {y.shape.rank + 1, {x.shape.extents[0]}};
    memcpy(s.extents + 1, y.shape.extents, (size_t)y.shape.rank * sizeof *s.extents);
    return (value){text_format("(forall ((%s %s)) %s)", k, s.extents[0], y.text), y.is_integer, s};
}

/* Stencils on stencils, with branches that meet again: what fusion is for. */
static value pipeline(writer *w, value x)
{
    for (int stages = 2 + below(w, 2); stages > 0; stages--) {
        value y = stencil(w, x);
        x = named(w, one_in(w, 3) ? binary(w, y, x) : y);
        PUSH(w->values, x);
    }
    return x;
}

/* Forms for which there are faster algorithms. Most take their operand in a type that pictures
   have, as those algorithms depend on its range. */

static value as_picture(writer *w, value x)
{
    if (one_in(w, 4))
        return x;
    const char *type = pick(w, "u8|u8|u8|u16|i16|f32|f32");
    return (value){text_format("(%s %s)", type, x.text), type[0] != 'f', x.shape};
}

static int window_rank(writer *w, value x)
{
    return x.shape.rank > 1 && !one_in(w, 5) ? 2 : 1;
}

static value apply_window(writer *w, const char *head, value x, value t, const char *more)
{
    const char *axes =
        t.shape.rank == 1 ? text_format(" :axes (%d)", below(w, x.shape.rank > 1 ? 2 : 1)) : "";
    x.is_integer &= t.is_integer && !text_equal(head, "average");
    const char *edge = border(w, &x);
    x.text = text_format("(%s %s %s%s%s%s)", head, x.text, t.text, more, axes, edge);
    return x;
}

enum { LONGEST_FACTOR = 9 };

typedef struct {
    int count;
    int weights[LONGEST_FACTOR];
} factor;

/* Mostly odd in length, and the same or opposite about its middle. */
static factor any_factor(writer *w)
{
    factor f = {.count = one_in(w, 6) ? 2 + below(w, LONGEST_FACTOR - 1) : 3 + 2 * below(w, 3)};
    int mirror = below(w, 4), limit = one_in(w, 4) ? 200 : 7, least = one_in(w, 3) ? -2 : 1;
    for (int k = 0; k < f.count; k++) {
        int other = f.count - 1 - k;
        f.weights[k] = !mirror || k < other ? least + below(w, limit)
                       : mirror == 1        ? (k == other ? 0 : -f.weights[other])
                       : k == other         ? 1 + below(w, limit)
                                            : f.weights[other];
    }
    return f;
}

static const char *factor_text(factor f, int times, const char *divisor)
{
    text_buffer text = {0};
    for (int k = 0; k < f.count; k++)
        text_add_format(&text, "%s%d%s", k ? " " : "", f.weights[k] * times, divisor);
    return text_format("[%s]", text_of(&text));
}

/* An outer product, written out. Some have one row spoilt, and so only look like one. */
static value separable_template(writer *w, int rank)
{
    factor u = any_factor(w), v = one_in(w, 2) ? u : any_factor(w);
    const char *divisor = pick(w, "|||/256|/16|/10|/273");
    value t = {factor_text(v, 1, divisor), !*divisor, {.rank = rank}};
    if (rank == 1)
        return t;
    if (one_in(w, 4)) {
        t.text = text_format("(outer %s %s)", factor_text(u, 1, ""), t.text);
        return t;
    }
    int spoilt = one_in(w, 5) ? below(w, u.count) : -1;
    text_buffer rows = {0};
    for (int k = 0; k < u.count; k++) {
        factor row = v;
        row.weights[v.count / 2] += k == spoilt;
        text_add_format(&rows, "%s%s", k ? " " : "", factor_text(row, u.weights[k], divisor));
    }
    t.text = text_format("[%s]", text_of(&rows));
    return t;
}

static value separable(writer *w, value x)
{
    x = as_picture(w, x);
    value t = separable_template(w, window_rank(w, x));
    if (t.shape.rank == 2 && one_in(w, 6)) {
        value u = one_in(w, 2) ? any_input(w, (shape){1, {pick(w, "3|5")}}) : ready_made(w, 1);
        t = (value){text_format("(outer %s %s)", u.text, u.text), u.is_integer, t.shape};
    }
    x = apply_window(w, pick(w, "⊕|⊕|convolve|average"), x, t, "");
    if (x.is_integer && one_in(w, 2))
        x.text = text_format(one_in(w, 2) ? "(>> (+ %s 128) 8)" : "(div %s 9)", x.text);
    return x;
}

/* Up to 33, and most often much less, as the evaluator visits every tap. */
static const char *wide_radius(writer *w, int rank)
{
    if (one_in(w, 3))
        return add_input(w, pick(w, "i32|i32|u8"), (shape){0},
                         rank == 1 ? " :range (0 33)" : " :range (0 16)")
            .text;
    return pick(w, rank == 1 ? "3|4|7|8|15|16|31|32|33" : "2|3|3|4|5|7|8|15|16");
}

static value wide_window(writer *w, value x)
{
    x = as_picture(w, x);
    int rank = window_rank(w, x);
    const char *r = wide_radius(w, rank);
    const char *side = text_format("(+ (* 2 %s) %d)", r, one_in(w, 5) ? 2 : 1);
    const char *head = pick(w, "⊕|⊕|average|erode|erode|dilate|dilate|open");
    value t = {text_format("(box %s)", side), true, {.rank = rank}};
    if (rank == 2 && one_in(w, 4))
        t.text = text_format("(%s %s)", pick(w, "disk|disk|diamond"), r);
    else if (rank == 2 && one_in(w, 3))
        t.text = text_format(one_in(w, 2) ? "(box %s 5)" : "(box 2 %s)", side);
    else if (rank == 2)
        t.text = text_format("(box %s %s)", side, side);
    return apply_window(w, head, x, t, "");
}

/* The same windows, written with binders. */
static value wide_total(writer *w, value x)
{
    x = as_picture(w, x);
    shape s = x.shape;
    s.rank = s.rank > 1 ? 2 : 1;
    const char *r = wide_radius(w, s.rank), *name = pick(w, "sum|sum|mean|minimum|maximum");
    const char *edge = border(w, &x);
    const char *inner = s.rank == 2 ? text_format(" (q (- %s) %s)", r, r) : "";
    x.is_integer &= !text_equal(name, "mean");
    x.text = text_format("(forall %s (%s ((p (- %s) %s)%s) (at %s (+ i p)%s%s)))", binders_of(s),
                         name, r, r, inner, x.text, s.rank == 2 ? " (+ j q)" : "", edge);
    return x;
}

static value ranked(writer *w, value x)
{
    x = as_picture(w, x);
    value t = {.is_integer = true, .shape.rank = window_rank(w, x)};
    t.text =
        pick(w, t.shape.rank == 1 ? "(box 3)|(box 4)|(box 5)|(box 9)|(box 15)"
                                  : "(box 3 3)|(box 3 3)|(box 3 3)|(box 5 5)|(box 5 5)|(box 3 5)|"
                                    "(box 4 4)|(box 7 7)|(box 9 9)|(disk 2)|(diamond 1)");
    if (one_in(w, 3))
        return apply_window(w, "rank", x, t, pick(w, " 0| 1| 2| 6| 8| 20"));
    return apply_window(w, "median", x, t, "");
}

/* What a table over a byte's values could hold. */
static value costly_function(writer *w, value x)
{
    const char *f = pick(w, "(log (+ x 1))|(exp (/ x -50))|(* 255 (pow (/ x 255) 0.45))|(sqrt x)|"
                            "(/ 1 x)|(tanh (- (* x 0.02) 2))|(u8 (* 100 (+ 1 (sin x))))|"
                            "(div 10000 x)|(isqrt (* x 255))");
    const char *type = pick(w, "u8|u8|u8|i8|bool");
    x.text = text_format("(let ((x (%s %s))) %s)", type, x.text, f);
    x.is_integer = false;
    return one_in(w, 3) ? stencil(w, x) : x;
}

static value divide_by_constant(writer *w, value x)
{
    const char *type = pick(w, "u8|i8|u16|i16|u32|i32|i64");
    const char *dividend = text_format("(%s %s)", type, x.text);
    if (one_in(w, 2))
        dividend = text_format("(+ (* %s %d) 4)", dividend, 1 + below(w, 300));
    const char *head = pick(w, "div|div|mod");
    const char *divisor =
        pick(w, "3|5|6|7|9|10|25|49|255|257|961|1000|65535|65537|-3|-8|2147483647");
    return (value){text_format("(%s %s %s)", head, dividend, divisor), true, x.shape};
}

/* Each element is read for two or more in turn, or every other one is. */
static value rescale(writer *w, value x)
{
    x = as_picture(w, x);
    shape s = x.shape;
    s.rank = s.rank > 1 ? 2 : 1;
    text_buffer indices = {0};
    for (int axis = 0; axis < s.rank; axis++) {
        int times = one_in(w, 4) ? 3 + below(w, 2) : 2, offset = one_in(w, 3) ? below(w, 3) - 1 : 0;
        bool grows = !one_in(w, 3);
        text_add_format(&indices, grows ? " (div (+ %c %d) %d)" : " (+ (* %c %d) %d)", 'i' + axis,
                        grows ? offset : times, grows ? times : offset);
        x.shape.extents[axis] = s.extents[axis] =
            text_format("(%s %s %d)", grows ? "*" : "div", s.extents[axis], times);
    }
    const char *edge = border(w, &x);
    x.text = text_format("(forall %s (at %s%s%s))", binders_of(s), x.text, text_of(&indices), edge);
    return x;
}

static value transpose(writer *w, value x)
{
    x = as_picture(w, x);
    if (x.shape.rank < 2)
        return x;
    value turned = {text_format("(transpose %s)", x.text), x.is_integer, x.shape};
    turned.shape.extents[0] = x.shape.extents[1];
    turned.shape.extents[1] = x.shape.extents[0];
    return turned;
}

/* To sizes that the caller chooses. */
static value resize(writer *w, value x)
{
    x = as_picture(w, x);
    shape part = {.rank = x.shape.rank > 1 ? 2 : 1};
    for (int axis = 0; axis < part.rank; axis++)
        x.shape.extents[axis] = part.extents[axis] = fresh(w, "z");
    text_add_format(&w->text, "\n  (output %s u8 %s)", fresh(w, "b"), shape_text(part));
    text_add_format(&w->text, "\n  (= b%d 0)", w->names - 1);
    const char *method = pick(w, "linear|linear|cubic|area|nearest");
    return (value){text_format("(resize %s %s :method %s)", x.text, shape_text(part), method),
                   false, x.shape};
}

static value running_sums(writer *w, value x)
{
    x = as_picture(w, x);
    x.text = text_format("(scan %s %s :axis %d)", pick(w, "+|+|+|max"), x.text, x.shape.rank > 1);
    if (one_in(w, 2))
        x.text = text_format("(scan + %s :axis 0)", x.text);
    return x;
}

static value picture_histogram(writer *w, value x)
{
    const char *type = pick(w, "u8|u8|u16"), *bins = pick(w, "256|256|200|4096");
    return (value){text_format("(histogram (%s %s) %s)", type, x.text, bins), true, {1, {bins}}};
}

/* Enough sweeps of a stencil that several could share a pass, with some left over. */
static value sweeps(writer *w, value x)
{
    const char *type = pick(w, "f32|f32|f64|u8|i16|i32");
    value u = {fresh(w, "u"), type[0] != 'f', x.shape};
    value t = {x.shape.rank > 1 ? "[[0 1 0] [1 0 1] [0 1 0]]" : "[1 2 1]",
               true,
               {.rank = x.shape.rank > 1 ? 2 : 1}};
    value next =
        one_in(w, 3) ? stencil(w, u) : apply_window(w, pick(w, "average|average|dilate"), u, t, "");
    if (one_in(w, 3))
        next.text = text_format("(%s %s %s)", pick(w, "+|min"), next.text, x.text);
    const char *times = one_in(w, 3) ? add_input(w, "i32", (shape){0}, " :range (0 24)").text
                                     : pick(w, "2|4|5|10|11|17");
    text_add_format(&w->text, "\n  (iterate ((%s %s %s)) :times %s\n    (= (next %s) %s))", u.text,
                    type, x.text, times, u.text, next.text);
    return u;
}

/* Kernels */

typedef struct {
    value (*take)(writer *w, value x);
    int weight;
} step;

static const step steps[] = {
    {arithmetic, 8}, {small_integers, 3}, {stencil, 10},     {gather, 6},       {lookup, 1},
    {displace, 2},   {take_rows, 1},      {resample, 1},     {rearrange, 4},    {reduce, 4},
    {scan, 2},       {histogram, 1},      {recurrence, 2},   {iterate, 1},      {iterate_pair, 1},
    {define, 1},     {pipeline, 5},       {under_binder, 2}, {binder_total, 2}, {0}};

static const step fast_steps[] = {{separable, 8},
                                  {wide_window, 6},
                                  {wide_total, 2},
                                  {ranked, 5},
                                  {costly_function, 3},
                                  {divide_by_constant, 3},
                                  {rescale, 3},
                                  {transpose, 2},
                                  {resize, 2},
                                  {running_sums, 2},
                                  {picture_histogram, 1},
                                  {sweeps, 4},
                                  {0}};

static const step *any_step(writer *w, const step *chosen)
{
    int total = 0;
    for (const step *each = chosen; each->take; each++)
        total += each->weight;
    for (int left = below(w, total); left >= chosen->weight; chosen++)
        left -= chosen->weight;
    return chosen;
}

static value add_output(writer *w, value x)
{
    const char *name = fresh(w, "b"), *type = any_type(w);
    /* Most floats are kept as floats, where a wrong last bit shows. */
    if (!x.is_integer && one_in(w, 2))
        type = "f32";
    text_add_format(&w->text, "\n  (output %s %s%s%s)\n  (= %s %s)", name, type,
                    x.shape.rank ? " " : "", x.shape.rank ? shape_text(x.shape) : "", name, x.text);
    return (value){name, type[0] != 'f', x.shape};
}

static void add_step(writer *w, const step *choices, bool is_last)
{
    int newest = w->values.count - 1;
    value x = w->values.items[one_in(w, 8) ? below(w, newest + 1) : newest];
    x = x.shape.rank ? any_step(w, choices)->take(w, x) : binary(w, w->values.items[0], x);
    x = is_last || one_in(w, 5) ? add_output(w, x) : named(w, x);
    PUSH(w->values, x);
}

static const char *kernel(const char *seed)
{
    static const shape shapes[] = {
        {1, {"n"}},           {1, {"n"}},           {2, {"m", "n"}},          {2, {"m", "n"}},
        {2, {"m", "n"}},      {2, {"m", "n"}},      {2, {"m", "n"}},          {2, {"n", "2"}},
        {2, {"7", "37"}},     {3, {"m", "n", "3"}}, {3, {"m", "n", "3"}},     {3, {"m", "n", "4"}},
        {3, {"3", "m", "n"}}, {3, {"h", "m", "n"}}, {4, {"h", "m", "n", "2"}}};
    writer w = {.source = {strtoull(seed, NULL, 10) * 0x9E3779B97F4A7C15U}};
    text_add_format(&w.text, "(kernel seed%s", seed);
    bool is_fast = strtoull(seed, NULL, 10) % 3 == 0;
    shape s = shapes[below(&w, sizeof shapes / sizeof *shapes)];
    value first = is_fast && !one_in(&w, 4) ? add_input(&w, pick(&w, "u8|u8|u8|u16|f32|f32"), s, "")
                                            : any_input(&w, s);
    PUSH(w.values, first);
    if (one_in(&w, 8))
        text_add_format(&w.text, "\n  (facts (> %s %d))", first.shape.extents[first.shape.rank > 2],
                        below(&w, 3));
    if (one_in(&w, 10))
        text_add(&w.text, "\n  (precision f64)");
    if (one_in(&w, 3))
        text_add_format(&w.text, "\n  (border %s)", pick(&w, "mirror|wrap|(constant 0)|(edge 1)"));
    int count = 1 + below(&w, is_fast ? MOST_FAST_STEPS : MOST_STEPS);
    int certain = is_fast ? 1 + below(&w, count) : 0;
    for (int left = count; left > 0; left--)
        add_step(&w, left == certain || (is_fast && one_in(&w, 3)) ? fast_steps : steps, left == 1);
    return text_format("%s)\n\n", text_of(&w.text));
}

int main(int count, char **words)
{
    memory_start();
    for (int i = 1; i < count; i++)
        fputs(kernel(words[i]), stdout);
    return count > 1 && fflush(stdout) == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
