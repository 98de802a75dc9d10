/* Steps with stencils, gathers, reductions, scans, recurrences and iterations. */
#include "writer.h"

#include <string.h>

/* Neighbourhoods */

const char *border(writer *w, value *x)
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

value ready_made(writer *w, int rank)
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

value stencil(writer *w, value x)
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

const char *reduction_name(writer *w, value *x)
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

const char *ordered_function(writer *w)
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

value reduce(writer *w, value x)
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

value scan(writer *w, value x)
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

value recurrence(writer *w, value x)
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

value iterate(writer *w, value x)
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

const step array_steps[] = {{arithmetic, 8}, {small_integers, 3}, {stencil, 10},     {gather, 6},
                            {lookup, 1},     {displace, 2},       {take_rows, 1},    {resample, 1},
                            {rearrange, 4},  {reduce, 4},         {scan, 2},         {histogram, 1},
                            {recurrence, 2}, {iterate, 1},        {iterate_pair, 1}, {define, 1},
                            {pipeline, 5},   {under_binder, 2},   {binder_total, 2}, {0}};
