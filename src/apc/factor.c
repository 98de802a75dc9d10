#include "apc/factor.h"

#include "apc/partition.h"
#include "apc/weights.h"
#include "infer/backchain.h"
#include "infer/prove.h"
#include "infer/types.h"
#include "infer/waist.h"
#include "pe/partial.h"

/* The stage that a total is wanted in, and where the stages that it needs go. */
typedef struct {
    facts *known;
    const window *window;
    term_vector *statements;
    term *over;
    term *needed_if;
} site;

static term *zero(void)
{
    return term_integer(0);
}

static term *plus(const site *s, term *a, term *b)
{
    return pe_simplify(s->known, FORM(W_ADD, a, b));
}

static term *minus(const site *s, term *a, term *b)
{
    return pe_simplify(s->known, FORM(W_SUB, a, b));
}

/* Asks the packs about a number of taps. One that is not yet known counts as large. */
static bool is_worth(const site *s, const char *question, const window_line *line)
{
    int64_t length = window_length(line);
    return backchain_holds(s->known->engine,
                           QUESTION(question, term_integer(length < 0 ? INT32_MAX : length)));
}

static term *shifted(const site *s, term *sample, int axis, term *offset)
{
    return window_shifted(s->over, sample, axis, offset);
}

/* New stages */

/* The site of a stage that holds `*sample` at every place that the offsets from `first` up to `end`
   reach. `*sample` is moved there. */
static site widened(const site *s, int axis, term *first, term *end, term **sample)
{
    term *extents = waist_binders(s->over, BINDER_END);
    term *more = minus(s, minus(s, end, first), term_integer(1));
    site wider = *s;
    wider.over = waist_over(term_with(extents, axis, plus(s, extents->items[axis], more)));
    wider.needed_if = FORM(W_AND, s->needed_if, pe_simplify(s->known, FORM(W_LT, first, end)));
    *sample =
        waist_substitute(shifted(s, *sample, axis, first), waist_binders(s->over, BINDER_INDEX),
                         waist_binders(wider.over, BINDER_INDEX));
    return wider;
}

/* Defines a stage, with an array for each field of `value`. Gives the fields' elements. */
static term *stored(const site *s, const char *name, term *value)
{
    term *indices = waist_binders(s->over, BINDER_INDEX);
    if (value->head == W_GET && term_rest(value, 2) == indices &&
        value->items[1]->kind == TERM_VARIABLE && value->items[1]->notes->needed_if)
        return value;
    term_vector arrays = {0};
    term_vector elements = {0};
    FOR_ITEMS (field, waist_fields(value)) {
        term *array = term_variable(
            name, VARIABLE_VALUE,
            type_array(term_word(type_number(field)), waist_binders(s->over, BINDER_END)));
        array->notes->needed_if = s->needed_if;
        array->notes->bounds =
            range_as_bounds(range_of(facts_enter(s->known, s->over), field), type_number(field));
        terms_add(&arrays, array);
        terms_add(&elements, waist_get(array, indices));
    }
    bool is_tuple = value->head == W_TUPLE;
    terms_add(s->statements,
              FORM(W_DEFINE, is_tuple ? terms_form(W_TUPLE, &arrays) : arrays.items[0],
                   FORM(W_COLLECT, s->over, value)));
    return is_tuple ? terms_form(W_TUPLE, &elements) : elements.items[0];
}

/* What `widened` does, undone: an element of the wider stage as a sample of `s`. */
static term *narrowed(const site *s, const site *wider, int axis, term *first, term *element)
{
    element = waist_substitute(element, waist_binders(wider->over, BINDER_INDEX),
                               waist_binders(s->over, BINDER_INDEX));
    return shifted(s, element, axis, FORM(W_NEG, first));
}

static term *padded(const site *s, const window_line *line, term *sample)
{
    site wider = widened(s, line->axis, line->first, line->end, &sample);
    return narrowed(s, &wider, line->axis, line->first, stored(&wider, "padded", sample));
}

/* Whether a line runs along the rows of a picture, where a padded row costs little memory. */
static bool is_along_rows(const site *s, const window_line *line)
{
    int earlier = 0;
    for (int axis = 0; axis + 1 < s->over->count; axis++) {
        bool is_long = !partition_is_short(s->known->engine, s->over->items[axis + 1]);
        if (axis >= line->axis && is_long != (axis == line->axis))
            return false;
        earlier += is_long && axis < line->axis;
    }
    return earlier > 0;
}

/* Totals along one line */

static term *line_total(const site *s, const window_line *line, term *sample);

static window_line plain_line(int axis, term *first, term *end)
{
    return (window_line){.axis = axis,
                         .tap = term_variable("tap", VARIABLE_INDEX, term_word(W_I64)),
                         .first = first,
                         .end = end};
}

static term *looped(const site *s, const term *lines, term *test, term *weight, term *value)
{
    term *type = term_word(type_number(s->window->zero));
    return FORM(W_REDUCE, term_cons(term_word(W_OVER), lines), test ? test : term_integer(1),
                CALL(s->known->engine, "combiner", term_word(s->window->combiner), type),
                s->window->zero, weight ? FORM(W_MUL, weight, value) : value);
}

static term *binder_of(const window_line *line)
{
    return LIST(line->tap, line->first, line->end);
}

/* The sample at the offsets that `place` gives for the line's taps. */
static term *each_tap(const site *s, const window_line *line, term *sample, term *place)
{
    int64_t length = window_length(line);
    if (!line->weights && (line->test || line->weight || length < 1 ||
                           length > backchain_number(s->known->engine, "longest-written-window")))
        return looped(s, LIST(binder_of(line)), line->test, line->weight,
                      shifted(s, sample, line->axis, place));
    term **values = NEW_ARRAY(term *, length);
    double *ones = NEW_ARRAY(double, length);
    for (int k = 0; k < length; k++) {
        term *tap = term_integer(line->first->integer + k);
        values[k] =
            shifted(s, sample, line->axis, waist_substitute(place, LIST(line->tap), LIST(tap)));
        ones[k] = 1;
    }
    return weights_total(s->window, line->weights ? line->weights : ones, values, (int)length);
}

/* Each integer total is the one above it, with one tap added and another taken away. */
static term *sliding_total(const site *s, const window_line *line, term *sample)
{
    term *one = term_integer(1);
    term *change = FORM(W_SUB, shifted(s, sample, 0, minus(s, line->end, one)),
                        shifted(s, sample, 0, minus(s, line->first, one)));
    term *total = looped(s, LIST(binder_of(line)), NULL, NULL, shifted(s, sample, 0, line->tap));
    return stored(s, "running", FORM(W_SLIDE, total, change));
}

static term *extent_of(const site *s, const window_line *line)
{
    return s->over->items[line->axis + 1]->items[BINDER_END];
}

/* The length of block that needs the fewest taps in all. A sum also has some left over. Blocks
   longer than the axis would not be used often enough to repay their stage. */
static term *block_length(const site *s, const window_line *line, term *length)
{
    enum { MOST_BLOCKS = 8 };
    int64_t taps = window_length(line);
    if (taps < 0)
        return FORM(W_MAX, FORM(W_MIN, FORM(W_ISQRT, length), extent_of(s, line)), term_integer(1));
    int64_t best = 0;
    int64_t fewest = INT64_MAX;
    for (int64_t blocks = 2; blocks <= MOST_BLOCKS; blocks++) {
        bool is_sum = s->window->combiner == W_ADD;
        int64_t block = is_sum ? taps / blocks : (taps + blocks - 1) / blocks;
        int64_t needed = blocks + block + (is_sum ? taps % blocks : 0);
        if (needed < fewest && block > 1) {
            fewest = needed;
            best = block;
        }
    }
    return term_integer(best ? best : 1);
}

/* A stage holds the total of the block that starts at each place, and a few of those make up the
   line. The last block of a minimum overlaps the one before. Nothing is ever subtracted. */
static term *total_of_blocks(const site *s, const window_line *line, term *sample)
{
    term *one = term_integer(1);
    term *length = minus(s, line->end, line->first);
    term *block = block_length(s, line, length);
    term *last = minus(s, line->end, block);
    term *moved = sample;
    site wider = widened(s, line->axis, line->first, plus(s, last, one), &moved);
    wider.needed_if =
        FORM(W_AND, wider.needed_if, pe_simplify(s->known, FORM(W_LT, zero(), length)));
    window_line within = plain_line(line->axis, zero(), block);
    term *total = window_length(line) < 0 ? each_tap(&wider, &within, moved, within.tap)
                                          : line_total(&wider, &within, moved);
    term *blocks = narrowed(s, &wider, line->axis, line->first, stored(&wider, "blocks", total));

    bool is_sum = s->window->combiner == W_ADD;
    term *covered = is_sum ? length : plus(s, length, minus(s, block, one));
    window_line across =
        plain_line(line->axis, zero(), pe_simplify(s->known, FORM(W_DIV, covered, block)));
    term *start = FORM(W_ADD, line->first, FORM(W_MUL, block, across.tap));
    if (!is_sum)
        return each_tap(s, &across, blocks, FORM(W_MIN, start, last));
    total = each_tap(s, &across, blocks, start);
    window_line rest =
        plain_line(line->axis, plus(s, line->first, FORM(W_MUL, block, across.end)), line->end);
    return window_length(&rest) ? FORM(W_ADD, total, each_tap(s, &rest, sample, rest.tap)) : total;
}

static term *line_total(const site *s, const window_line *line, term *sample)
{
    bool is_plain = line->weights ? weights_are_equal(line->weights, window_length(line))
                                  : !line->test && !line->weight;
    if (!is_plain || !window_length(line))
        return each_tap(s, line, sample, line->tap);
    window_line plain = plain_line(line->axis, line->first, line->end);
    bool may_slide = s->window->combiner == W_ADD && s->window->zero->kind == TERM_INTEGER &&
                     line->axis == 0 && s->over->count > 2 &&
                     is_along_rows(s, &(window_line){.axis = 1}) &&
                     prove(s->known, FORM(W_LT, line->first, line->end));
    term *total = may_slide && is_worth(s, "slides", line) ? sliding_total(s, &plain, sample)
                  : is_worth(s, "in-blocks", line)         ? total_of_blocks(s, &plain, sample)
                                                           : each_tap(s, &plain, sample, plain.tap);
    return line->weights ? weights_total(s->window, line->weights, &total, 1) : total;
}

/* Totals over two lines */

static window_line with_weights(const window_line *line, const double *weights)
{
    window_line weighted = *line;
    weighted.weights = weights;
    return weighted;
}

static term *separated(const site *s, const window_line *down, const window_line *across)
{
    term *sample = s->window->sample;
    site wider = widened(s, across->axis, across->first, across->end, &sample);
    term *column = stored(&wider, "columns", line_total(&wider, down, sample));
    window_line line = *across;
    /* A weight may be infinite, so a column with no taps is no tap either. */
    term *has_taps = pe_simplify(s->known, FORM(W_LT, down->first, down->end));
    if (line.weight && !term_is_integer(has_taps, 1))
        line.test = line.test ? FORM(W_AND, line.test, has_taps) : has_taps;
    return line_total(s, &line, narrowed(s, &wider, across->axis, across->first, column));
}

/* The total of each pattern, along `line`. */
static term *pattern_totals(const site *s, const window_line *line, const weight_patterns *p,
                            term *sample)
{
    term_vector totals = {0};
    for (int k = 0; k < p->patterns.count; k++) {
        window_line weighted = with_weights(line, p->patterns.items[k]);
        terms_add(&totals, each_tap(s, &weighted, sample, line->tap));
    }
    return terms_form(W_TUPLE, &totals);
}

/* The whole, from those totals, along the other line. */
static term *from_patterns(const site *s, const window_line *line, const weight_patterns *p,
                           const term *totals)
{
    term **values = NEW_ARRAY(term *, p->count);
    for (int k = 0; k < p->count; k++)
        if (p->scales[k] != 0)
            values[k] = shifted(s, totals->items[p->pattern_of[k] + 1], line->axis,
                                term_integer(line->first->integer + k));
    return weights_total(s->window, p->scales, values, p->count);
}

static int count_totals(const window *w, term *t, term_table *seen)
{
    if ((t->head != w->combiner && t->head != W_SUB && t->head != W_MUL && t->head != W_TUPLE) ||
        !table_visit(seen, t))
        return 0;
    int count = t->head == w->combiner || t->head == W_SUB;
    FOR_OPERANDS (operand, t)
        count += count_totals(w, operand, seen);
    return count;
}

static term *count_taps(const window *w)
{
    int64_t taps = 0;
    for (int64_t k = 0; k < window_length(&w->lines[0]) * window_length(&w->lines[1]); k++)
        taps += w->table[k] != 0;
    return term_integer(taps);
}

static int64_t taps_along(const site *s, const window_line *line, const double *weights)
{
    int64_t length = window_length(line);
    if (!weights_are_equal(weights, length) || !is_worth(s, "in-blocks", line))
        return length;
    int64_t block = block_length(s, line, NULL)->integer;
    return block + length / block + 1;
}

static bool goes_by_columns(const site *s, const weight_patterns *columns)
{
    const window *w = s->window;
    term *any_sample = FORM(W_GET, s->over->items[w->lines[0].axis + 1]->items[BINDER_INDEX]);
    int64_t down =
        count_totals(w, pattern_totals(s, &w->lines[0], columns, any_sample), &(term_table){0});
    int64_t taps = down + 1 + columns->count;
    if (columns->patterns.count == 1)
        taps = taps_along(s, &w->lines[0], columns->patterns.items[0]) +
               taps_along(s, &w->lines[1], columns->scales);
    return backchain_holds(s->known->engine,
                           QUESTION("by-columns", count_taps(w), term_integer(taps),
                                    term_integer(columns->patterns.count)));
}

/* The sample, from a stage with its border all round if the packs think that worth while. */
static term *bordered(const site *s)
{
    const window_line *down = &s->window->lines[0];
    const window_line *across = &s->window->lines[1];
    term *sample = s->window->sample;
    if (!is_along_rows(s, across) || !is_worth(s, "padded", across))
        return sample;
    site taller = widened(s, down->axis, down->first, down->end, &sample);
    return narrowed(s, &taller, down->axis, down->first, padded(&taller, across, sample));
}

static term *known_total(const site *s)
{
    const window *w = s->window;
    const window_line *down = &w->lines[0];
    const window_line *across = &w->lines[1];
    weight_patterns columns = weights_patterns(w, true);
    if (!columns.patterns.count)
        return w->zero;
    bool is_by_columns = goes_by_columns(s, &columns);
    if (is_by_columns && columns.patterns.count == 1) {
        window_line lines[] = {with_weights(down, columns.patterns.items[0]),
                               with_weights(across, columns.scales)};
        return separated(s, &lines[0], &lines[1]);
    }
    if (is_by_columns) {
        term *sample = w->sample;
        site wider = widened(s, across->axis, across->first, across->end, &sample);
        term *totals = stored(&wider, "columns", pattern_totals(&wider, down, &columns, sample));
        return from_patterns(s, across, &columns,
                             narrowed(s, &wider, across->axis, across->first, totals));
    }
    if (!backchain_holds(s->known->engine, QUESTION("by-rows", count_taps(w))))
        return NULL;
    weight_patterns rows = weights_patterns(w, false);
    const term *totals = pattern_totals(s, across, &rows, bordered(s));
    FOR_OPERANDS (total, totals)
        if (total->head == W_ADD || total->head == W_SUB)
            total->label = total->label ? total->label : "across";
    return from_patterns(s, down, &rows, totals);
}

/* The window as a loop again. Floats are added a row at a time, which keeps the error small. */
static term *looped_total(const site *s)
{
    const window *w = s->window;
    const window_line *down = &w->lines[0];
    const window_line *across = &w->lines[1];
    term *value =
        shifted(s, shifted(s, bordered(s), down->axis, down->tap), across->axis, across->tap);
    term *test = w->test ? w->test : term_integer(1);
    term *weight = w->weight;
    if (w->table) {
        term *entry = weights_at_tap(w);
        test = CALL(s->known->engine, "truth", entry);
        weight = w->combiner == W_ADD ? entry : NULL;
    }
    if (across->test)
        test = FORM(W_AND, test, across->test);
    if (across->weight)
        value = FORM(W_MUL, across->weight, value);
    if (w->zero->kind == TERM_INTEGER && !down->test && !down->weight)
        return looped(s, LIST(binder_of(down), binder_of(across)), test, weight, value);
    return looped(s, LIST(binder_of(down)), down->test, down->weight,
                  looped(s, LIST(binder_of(across)), test, weight, value));
}

static term *window_total(const site *s)
{
    const window *w = s->window;
    const window_line *line = &w->lines[0];
    if (w->rank == 1)
        return line_total(s, line,
                          is_along_rows(s, line) && is_worth(s, "padded", line)
                              ? padded(s, line, w->sample)
                              : w->sample);
    term *total = w->table ? known_total(s) : NULL;
    if (total)
        return total;
    return w->table || w->test || w->weight ? looped_total(s) : separated(s, line, line + 1);
}

/* The walk */

typedef struct {
    facts *known;
    term_table loops;
    term_vector *statements;
    term *over, *has_trips;
    term_table done;
} walk;

static term *read_through(const term *get)
{
    const term *loop = get->items[1];
    return waist_substitute(loop->items[COLLECT_VALUE],
                            waist_binders(loop->items[LOOP_OVER], BINDER_INDEX), term_rest(get, 2));
}

static term *factored(void *context, term *t)
{
    walk *k = context;
    term *result = t->count && t->head != W_ARRAY ? table_get(&k->done, t) : t;
    if (result)
        return result;
    facts *known = facts_assume(k->known, k->has_trips);
    window w;
    if (t->head == W_GET && t->items[1]->head == W_COLLECT)
        result = factored(k, read_through(t));
    else if (t->head != W_REDUCE)
        result = term_map(t, factored, k);
    else if (!waist_is_closed(LIST(k->over, t)) || !window_of(known, &k->loops, k->over, t, &w))
        result = t;
    else
        result = window_total(&(site){known, &w, k->statements, k->over, k->has_trips});
    if (result != t && t->head == W_REDUCE) {
        if (w.unit)
            result = FORM(W_MUL, w.unit, FORM(W_CONVERT, term_word(type_number(t)), result));
        if (w.combiner != W_ADD)
            result = FORM(w.combiner, w.zero, result);
    }
    return table_put(&k->done, t, term_inherit(result, t));
}

static term *factor_block(walk *k, const term *block)
{
    term_vector statements = {0};
    FOR_OPERANDS (statement, block) {
        term *target = statement->items[DEFINE_TARGET];
        term *value = term_last(statement);
        if (statement->head != W_DEFINE) {
            terms_add(&statements, statement);
            continue;
        }
        if (value->head == W_WHILE) {
            value = term_with(value, WHILE_BODY, factor_block(k, value->items[WHILE_BODY]));
        } else if (value->head == W_COLLECT) {
            k->statements = &statements;
            k->over = pe_simplify(k->known, value->items[LOOP_OVER]);
            k->has_trips = partition_has_trips(k->known, k->over);
            k->done = (term_table){0};
            value = term_with(value, COLLECT_VALUE, factored(k, value->items[COLLECT_VALUE]));
            table_put(&k->loops, target, value);
        } else if (table_get(&k->loops, value)) {
            table_put(&k->loops, target, table_get(&k->loops, value));
        }
        terms_add(&statements, term_with(statement, DEFINE_VALUE, value));
    }
    return terms_form(W_DO, &statements);
}

term *factor_windows(facts *known, term *block)
{
    return factor_block(&(walk){.known = known}, block);
}
