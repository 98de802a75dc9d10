/* Prints random well-typed kernels, one for each seed. A seed gives the same kernel everywhere.

       specs SEED...

   A kernel grows one value at a time, each from those before it, and each with a known shape.
   One whose seed is a multiple of 3 is short, and has a form that a faster algorithm exists for.
   From the seed 100000 on, every kernel has parallel patterns among its steps instead, and from
   200000 on, the scans, recurrences, filters and transposes that a cluster has most to do for. */
#include "writer.h"

#include <stdio.h>
#include <stdlib.h>

enum {
    MOST_STEPS = 5,
    MOST_SPECIAL_STEPS = 3,
    FIRST_WITH_PATTERNS = 100000,
    FIRST_ORDERED = 200000
};

static const step *any_step(writer *w, const step *chosen)
{
    int total = 0;
    for (const step *each = chosen; each->take; each++)
        total += each->weight;
    for (int left = below(w, total); left >= chosen->weight; chosen++)
        left -= chosen->weight;
    return chosen;
}

/* Only an output's first extent may come from data, so `x` is cut to size along the others. */
static shape declarable(value *x)
{
    shape whole = x->shape;
    for (int axis = 1; axis < whole.rank; axis++)
        x->shape.extents[axis] = is_from_data(whole.extents[axis]) ? "5" : whole.extents[axis];
    if (!starts(x->shape, whole))
        x->text = text_format("(crop %s (%.*s) %s)", x->text, 2 * whole.rank - 1, "0 0 0 0",
                              shape_text(x->shape));
    shape declared = x->shape;
    if (declared.rank && is_from_data(declared.extents[0]))
        declared.extents[0] = "?";
    return declared;
}

static value add_output(writer *w, value x)
{
    const char *name = fresh(w, "b"), *type = any_type(w);
    /* Most floats are kept as floats, where a wrong last bit shows. */
    if (!x.is_integer && one_in(w, 2))
        type = "f32";
    shape declared = declarable(&x);
    text_add_format(&w->text, "\n  (output %s %s%s%s)\n  (= %s %s)", name, type,
                    x.shape.rank ? " " : "", x.shape.rank ? shape_text(declared) : "", name,
                    x.text);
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
    enum { OF_TABLES = 10 }; /* the first so many shapes */
    static const shape shapes[] = {
        {1, {"n"}},           {1, {"n"}},           {2, {"m", "n"}},          {2, {"m", "n"}},
        {2, {"m", "n"}},      {2, {"m", "n"}},      {2, {"m", "n"}},          {2, {"n", "2"}},
        {2, {"7", "37"}},     {3, {"m", "n", "3"}}, {3, {"m", "n", "3"}},     {3, {"m", "n", "4"}},
        {3, {"3", "m", "n"}}, {3, {"h", "m", "n"}}, {4, {"h", "m", "n", "2"}}};
    writer w = {.source = {strtoull(seed, NULL, 10) * 0x9E3779B97F4A7C15U}};
    text_add_format(&w.text, "(kernel seed%s", seed);
    bool has_patterns = strtoull(seed, NULL, 10) >= FIRST_WITH_PATTERNS;
    bool is_fast = !has_patterns && strtoull(seed, NULL, 10) % 3 == 0;
    bool is_ordered = strtoull(seed, NULL, 10) >= FIRST_ORDERED;
    const step *special = is_ordered     ? ordered_steps
                          : has_patterns ? pattern_steps
                          : is_fast      ? fast_steps
                                         : NULL;
    shape s =
        shapes[below(&w, has_patterns && !is_ordered ? OF_TABLES : sizeof shapes / sizeof *shapes)];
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
    int count = 1 + below(&w, special ? MOST_SPECIAL_STEPS : MOST_STEPS);
    int certain = special ? 1 + below(&w, count) : 0;
    for (int left = count; left > 0; left--)
        add_step(
            &w, left == certain || (special && one_in(&w, is_fast ? 3 : 2)) ? special : array_steps,
            left == 1);
    return text_format("%s)\n\n", text_of(&w.text));
}

int main(int count, char **words)
{
    memory_start();
    bool has_patterns = false;
    for (int i = 1; i < count; i++)
        has_patterns |= strtoull(words[i], NULL, 10) >= FIRST_WITH_PATTERNS;
    fputs(has_patterns ? "(use linalg query)\n\n" : "", stdout);
    for (int i = 1; i < count; i++)
        fputs(kernel(words[i]), stdout);
    return count > 1 && fflush(stdout) == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
