/* Forms for which there are faster algorithms. Most take their operand in a type that pictures
   have, as those algorithms depend on its range. */
#include "writer.h"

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

const step fast_steps[] = {{separable, 8},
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
