/* Steps with the parallel patterns, records, queries, products and independent branches. */
#include "writer.h"

#include <string.h>

static shape rows_of(value x)
{
    return (shape){1, {x.shape.extents[0]}};
}

/* Names a value whose first extent comes from data, and gives it that extent. */
static value counted(writer *w, value x)
{
    x = named(w, x);
    x.shape.extents[0] = text_format("(size %s 0)", x.text);
    return x;
}

/* A vector with an element for each row of `x`. */
static value column(writer *w, value x)
{
    if (one_in(w, 3))
        return any_input(w, rows_of(x));
    if (x.shape.rank > 1) {
        const char *place = pick(w, " 0 0 0| 1 0 1| i 1 0");
        x.text = text_format("(forall ((i %s)) (at %s i%.*s))", x.shape.extents[0], x.text,
                             2 * (x.shape.rank - 1), place);
    }
    x.shape = rows_of(x);
    return one_in(w, 3) ? arithmetic(w, x) : x;
}

/* Some pass a few elements, some most, and some all or none. */
static const char *test_of(writer *w, value x)
{
    if (one_in(w, 3))
        return text_format("(%s (mod %s 3) 1)", pick(w, "==|!="), as_integer(w, x).text);
    const char *head = pick(w, "<|>|>=|!=");
    return one_in(w, 8) ? x.text : text_format("(%s %s %s)", head, x.text, literal(w, true));
}

static const char *mask(writer *w, value x)
{
    return named(w, (value){.text = test_of(w, column(w, x))}).text;
}

static const char *maybe_mask(writer *w, const char *option, value x)
{
    return one_in(w, 3) ? text_format(" %s %s", option, mask(w, x)) : "";
}

/* Its range may be small, wide with few values in it, or whatever the data has. */
static value key_column(writer *w, value x)
{
    value key = column(w, x);
    if (one_in(w, 4))
        return key;
    const char *form = pick(w, "(mod %s 5)|(mod %s 300)|(u8 %s)|(* (mod %s 7) 1000000007)|"
                               "(- (mod %s 4) 2)|(i32 %s)");
    const char *hole = strstr(form, "%s");
    key = as_integer(w, key);
    key.text = text_format("%.*s%s%s", (int)(hole - form), form, key.text, hole + 2);
    return key;
}

static value key_of(writer *w, value x, bool has_two)
{
    value key = key_column(w, x);
    if (has_two) {
        value second = key_column(w, x);
        key = (value){text_format("(columns %s %s)", key.text, second.text),
                      key.is_integer && second.is_integer,
                      {2, {x.shape.extents[0], "2"}}};
    }
    return named(w, key);
}

static const char *combiner(writer *w, value x)
{
    return one_in(w, 6) ? ordered_function(w)
                        : pick(w, x.is_integer ? "+|+|+|min|max|*|bit-or" : "+|+|+|min|max");
}

/* Selecting */

/* Two filters with one mask have one extent. */
static value filter(writer *w, value x)
{
    const char *passes = mask(w, x);
    value kept =
        counted(w, (value){text_format("(filter %s %s)", passes, x.text), x.is_integer, x.shape});
    if (one_in(w, 2))
        return kept;
    value other = column(w, x);
    other.text = text_format("(filter %s %s)", passes, other.text);
    return binary(w, kept, other);
}

static value where(writer *w, value x)
{
    const char *rank = text_format("%d", x.shape.rank);
    return counted(w, (value){text_format("(where %s)", test_of(w, x)), true, {2, {"", rank}}});
}

static value flat_map(writer *w, value x)
{
    value copies = named(w, as_integer(w, column(w, x)));
    const char *inner = one_in(w, 2) ? text_format("(mod (at %s i) 4)", copies.text)
                                     : pick(w, "2|(mod i 3)|-1 (min i 1)");
    const char *test = pick(w, "|| :where (!= c 1)| :where (< (mod i 5) 3)");
    x.text = text_format("(flat-map ((i %s) (c %s)) (+ (at %s i) c)%s)", x.shape.extents[0], inner,
                         x.text, test);
    return counted(w, x);
}

/* Ordering and joining */

static value sort(writer *w, value x)
{
    const char *down = pick(w, "|| :down");
    bool has_key = x.shape.rank > 2 || !one_in(w, 3);
    value key = has_key ? key_of(w, x, one_in(w, 3)) : x;
    if (one_in(w, 4))
        x = (value){text_format("(argsort %s%s)", key.text, down), true, rows_of(x)};
    else
        x.text = text_format("(sort %s%s%s%s)", x.text, has_key ? " :by " : "",
                             has_key ? key.text : "", down);
    if (one_in(w, 4)) {
        x.shape.extents[0] = text_format("(min %s %s)", pick(w, "1|3|10"), x.shape.extents[0]);
        x.text = text_format("(crop %s (0) (%s))", x.text, x.shape.extents[0]);
    }
    return x;
}

/* One side is short, since every pair of rows may match. */
static value join(writer *w, value x)
{
    value few = any_input(w, (shape){1, {pick(w, "1|6|13")}});
    bool has_two = one_in(w, 3), is_swapped = one_in(w, 2);
    value left = key_of(w, is_swapped ? few : x, has_two);
    value right = key_of(w, is_swapped ? x : few, has_two);
    const char *options = maybe_mask(w, ":left-where", left);
    options = text_format("%s%s", options, maybe_mask(w, ":right-where", right));
    if (one_in(w, 4))
        return (value){text_format("(look-up %s %s%s)", left.text, right.text, options), true,
                       rows_of(left)};
    value pairs =
        counted(w, (value){text_format("(hash-join %s %s%s)", left.text, right.text, options),
                           true,
                           {2, {"", "2"}}});
    if (one_in(w, 2))
        return pairs;
    x.shape.extents[0] = pairs.shape.extents[0];
    x.text = text_format("(at %s (channel %s %d))", x.text, pairs.text, is_swapped);
    return x;
}

/* Combining */

static value scatter(writer *w, value x)
{
    bool has_rows = x.shape.rank > 1 && one_in(w, 2);
    value index = as_integer(w, has_rows ? key_column(w, x) : arithmetic(w, x));
    shape bins = has_rows ? x.shape : (shape){.rank = 1};
    bins.extents[0] = one_in(w, 4) ? x.shape.extents[0] : pick(w, "1|4|8|300");
    value start = one_in(w, 2) ? any_input(w, bins)
                               : (value){text_format("(fill %s 0)", shape_text(bins)), true, bins};
    value added = one_in(w, 4) ? partner(w, index.shape) : x;
    value result = {.is_integer = start.is_integer && added.is_integer, .shape = bins};
    result.text = text_format("(scatter %s %s %s %s)", combiner(w, result), start.text, index.text,
                              added.text);
    return result;
}

static value group_total(writer *w, value key, value x, const char *test)
{
    x.text = text_format("(group-reduce %s 0 %s %s%s)", combiner(w, x), key.text, x.text, test);
    return x;
}

/* Several totals on one key have one extent. */
static value group_by(writer *w, value x)
{
    value key = key_of(w, x, one_in(w, 3));
    const char *test = maybe_mask(w, ":where", x);
    value keys = key;
    keys.text = text_format("(group-keys %s%s)", key.text, test);
    if (one_in(w, 5))
        return counted(w, keys);
    value totals = counted(w, group_total(w, key, x, test));
    if (one_in(w, 2))
        totals = binary(w, totals, group_total(w, key, column(w, x), test));
    return key.shape.rank == 1 && one_in(w, 2) ? binary(w, totals, keys) : totals;
}

static value noise(writer *w, value x)
{
    const char *seed = one_in(w, 2) ? add_input(w, "i64", (shape){0}, "").text : "7";
    const char *head = pick(w, "random|random-normal|random-below");
    bool is_integer = text_equal(head, "random-below");
    const char *bound = is_integer ? pick(w, " 2| 10| 1000") : "";
    const char *stream = pick(w, "| :stream 1");
    return binary(
        w, x,
        (value){text_format("(%s %s %s%s%s)", head, seed, shape_text(x.shape), bound, stream),
                is_integer, x.shape});
}

static value product(writer *w, value x)
{
    shape other = {1, {x.shape.extents[x.shape.rank - 1]}};
    if (!one_in(w, 3))
        other.extents[other.rank++] = one_in(w, 2) ? other.extents[0] : pick(w, "1|3|17");
    value y = one_in(w, 2) ? add_input(w, "f32", other, "") : any_input(w, other);
    x.shape.extents[x.shape.rank - 1] = other.extents[1];
    x.shape.rank += other.rank - 2;
    return (value){text_format("(dot %s %s)", x.text, y.text), x.is_integer && y.is_integer,
                   x.shape};
}

/* Records and queries */

/* An input of three fields, of which one is never read. Gives its name. */
static const char *table(writer *w, value x, bool *has_integers)
{
    const char *type = fresh(w, "row"), *name = fresh(w, "t"), *amount = any_type(w);
    const char *key = pick(w, "u8|i16|i32|bool");
    text_add_format(
        &w->text, "\n  (record %s (key %s) (spare f64) (amount %s))\n  (input %s %s (%s))", type,
        key, amount, name, type, is_from_data(x.shape.extents[0]) ? "n" : x.shape.extents[0]);
    *has_integers = amount[0] != 'f';
    return name;
}

static value record(writer *w, value x)
{
    value other = column(w, x);
    const char *passes = mask(w, x);
    value both = named(w, (value){.text = text_format("(filter %s (record (whole %s) (part %s)))",
                                                      passes, x.text, other.text)});
    x.text = text_format("%s.whole", both.text);
    other.text = text_format("(field %s part)", both.text);
    x = counted(w, x);
    return one_in(w, 2) ? x : binary(w, x, other);
}

static value query(writer *w, value x)
{
    bool is_integer = false;
    const char *source = table(w, x, &is_integer);
    text_buffer clauses = {0};
    text_add(&clauses,
             pick(w, "| (where (> amount 0))| (where (!= (mod key 3) 1) (< amount 100))"));
    text_add(&clauses, pick(w, "|| (join (record (id [0 1 1 5]) (rate [2 3 4 5])) (== key id))"));
    text_add(&clauses, " (select (key (mod key 6)) amount)");
    if (one_in(w, 2)) {
        const char *keys = pick(w, "key|key|");
        text_add_format(&clauses, " (group-by (%s) (amount (%s)))", keys,
                        pick(w, "count|sum amount|maximum amount"));
    }
    text_add(&clauses,
             pick(w, "|| (order-by amount :down)| (order-by amount) (limit 3)| (limit 4)"));
    return counted(w, (value){text_format("(field (from %s%s) amount)", source, text_of(&clauses)),
                              is_integer,
                              {.rank = 1}});
}

/* Whole loops */

static value any_ordered_loop(writer *w, value x)
{
    static value (*const loops[])(writer *, value) = {recurrence, recurrence, scan, iterate};
    return loops[below(w, sizeof loops / sizeof *loops)](w, x);
}

/* Loops that do not depend on each other, and that meet again or are chosen between. */
static value branches(writer *w, value x)
{
    value all = any_ordered_loop(w, x);
    for (int count = 1 + below(w, 2); count > 0; count--) {
        value other = any_ordered_loop(w, one_in(w, 2) ? x : any_input(w, x.shape));
        if (one_in(w, 3))
            other = (value){text_format("(%s %s)", pick(w, "maximum|count|argmin"), other.text),
                            other.is_integer,
                            {0}};
        if (one_in(w, 3)) {
            const char *test = text_format("(> %s 0)", radius(w));
            all.text = text_format("(if %s %s %s)", test, all.text, other.text);
            all.is_integer &= other.is_integer;
        } else {
            all = binary(w, all, other);
        }
    }
    return all;
}

/* The same text twice, and a reduction that ignores an index around it. */
static value repetition(writer *w, value x)
{
    if (x.shape.rank == 2 && one_in(w, 2)) {
        const char *const *extents = x.shape.extents;
        value inner = x;
        const char *name = reduction_name(w, &inner);
        x.text = text_format("(forall ((i %s) (j %s)) (- (at %s i j) (%s ((k %s)) (at %s k j))))",
                             extents[0], extents[1], x.text, name, extents[0], x.text);
        x.is_integer &= inner.is_integer;
        return x;
    }
    value once = one_in(w, 2) ? recurrence(w, x) : scan(w, x);
    value again = once;
    again.text = text_format("(flip %s)", once.text);
    return binary(w, once, again);
}

/* What moves rows between the ranks of a cluster */

/* The frames are split by their numbers or else by their rows, as the count is written. */
static value emission(writer *w, value x)
{
    if (x.shape.rank == MOST_AXES)
        return iterate(w, x);
    value u = {fresh(w, "u"), false, x.shape};
    const char *frames = fresh(w, "frames"), *next = stencil(w, u).text;
    const char *times = one_in(w, 2) ? radius(w) : pick(w, "3|17");
    const char *ending = pick(w, "|| :every 2| :until stable");
    text_add_format(&w->text,
                    "\n  (iterate ((%s %s)) :times %s%s\n    (= (next %s) %s)\n    (emit %s %s))",
                    u.text, x.text, times, ending, u.text, next, frames, u.text);
    shape all = {x.shape.rank + 1, {""}};
    memcpy(all.extents + 1, x.shape.extents, (size_t)x.shape.rank * sizeof *all.extents);
    if (one_in(w, 2))
        return counted(w, (value){frames, false, all});
    x.text = text_format("(%s %s :axis 0)", pick(w, "sum|maximum"), frames);
    x.is_integer = false;
    return x;
}

static value flip(writer *w, value x)
{
    x.text = text_format("(flip %s :axis %d)", x.text, below(w, x.shape.rank));
    return x;
}

static value swap_axes(writer *w, value x)
{
    if (x.shape.rank < 2)
        return flip(w, x);
    value turned = {text_format("(transpose %s)", x.text), x.is_integer, x.shape};
    turned.shape.extents[0] = x.shape.extents[1];
    turned.shape.extents[1] = x.shape.extents[0];
    return turned;
}

/* A loop that goes the other way, or across, and meets its operand again. */
static value there_and_back(writer *w, value x)
{
    if (x.shape.rank > 1 && one_in(w, 2)) {
        value across = swap_axes(w, x);
        across = one_in(w, 2) ? stencil(w, across) : any_ordered_loop(w, across);
        return binary(w, swap_axes(w, across), x);
    }
    value back = x;
    back.text = text_format("(flip %s)", x.text);
    back = scan(w, back);
    back.text = text_format("(flip %s)", back.text);
    return binary(w, back, x);
}

const step ordered_steps[] = {{scan, 4},      {recurrence, 6}, {there_and_back, 5}, {flip, 1},
                              {swap_axes, 3}, {emission, 4},   {filter, 5},         {where, 1},
                              {flat_map, 2},  {record, 1},     {branches, 2},       {0}};

const step pattern_steps[] = {{filter, 6},     {where, 2},   {flat_map, 3}, {sort, 6},
                              {join, 4},       {scatter, 6}, {group_by, 7}, {noise, 2},
                              {product, 4},    {record, 2},  {query, 3},    {branches, 5},
                              {repetition, 2}, {0}};
