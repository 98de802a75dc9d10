#include "apc/factorer.h"
#include "apc/partition.h"
#include "apc/weights.h"
#include "infer/backchain.h"
#include "infer/prove.h"
#include "infer/types.h"
#include "infer/waist.h"
#include "pe/partial.h"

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

bool site_finds_worth(const site *s, const char *question, const window_line *line)
{
    int64_t length = window_length(line);
    return backchain_holds(s->known->engine,
                           QUESTION(question, term_integer(length < 0 ? INT32_MAX : length)));
}

term *site_shifted(const site *s, term *sample, int axis, term *offset)
{
    return window_shifted(s->over, sample, axis, offset);
}

/* New stages */

site site_widened(const site *s, int axis, term *first, term *end, term **sample)
{
    term *extents = waist_binders(s->over, BINDER_END);
    term *more = minus(s, minus(s, end, first), term_integer(1));
    site wider = *s;
    wider.over = waist_over(term_with(extents, axis, plus(s, extents->items[axis], more)));
    wider.needed_if = FORM(W_AND, s->needed_if, pe_simplify(s->known, FORM(W_LT, first, end)));
    *sample = waist_substitute(site_shifted(s, *sample, axis, first),
                               waist_binders(s->over, BINDER_INDEX),
                               waist_binders(wider.over, BINDER_INDEX));
    return wider;
}

static term *shaped_like(const term *value, const term_vector *fields)
{
    term *tuple = terms_form(W_TUPLE, fields);
    return value->head == W_TUPLE ? tuple : tuple->items[1];
}

term *site_stored(const site *s, const char *name, term *value)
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
    terms_add(s->statements,
              FORM(W_DEFINE, shaped_like(value, &arrays), FORM(W_COLLECT, s->over, value)));
    return shaped_like(value, &elements);
}

term *site_narrowed(const site *s, const site *wider, int axis, term *first, term *element)
{
    element = waist_substitute(element, waist_binders(wider->over, BINDER_INDEX),
                               waist_binders(s->over, BINDER_INDEX));
    return site_shifted(s, element, axis, FORM(W_NEG, first));
}

term *site_padded(const site *s, const window_line *line, term *sample)
{
    site wider = site_widened(s, line->axis, line->first, line->end, &sample);
    return site_narrowed(s, &wider, line->axis, line->first, site_stored(&wider, "padded", sample));
}

bool site_is_along_rows(const site *s, const window_line *line)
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

static window_line plain_line(int axis, term *first, term *end)
{
    return (window_line){.axis = axis,
                         .tap = term_variable("tap", VARIABLE_INDEX, term_word(W_I64)),
                         .first = first,
                         .end = end};
}

term *site_looped(const site *s, const term *lines, term *test, term *weight, term *value)
{
    term *type = term_word(type_number(s->window->zero));
    return FORM(W_REDUCE, term_cons(term_word(W_OVER), lines), test ? test : term_integer(1),
                CALL(s->known->engine, "combiner", term_word(s->window->combiner), type),
                s->window->zero, weight ? FORM(W_MUL, weight, value) : value);
}

term *line_binder(const window_line *line)
{
    return LIST(line->tap, line->first, line->end);
}

term *line_each_tap(const site *s, const window_line *line, term *sample, term *place)
{
    int64_t length = window_length(line);
    if (!line->weights && (line->test || line->weight || length < 1 ||
                           length > backchain_number(s->known->engine, "longest-written-window")))
        return site_looped(s, LIST(line_binder(line)), line->test, line->weight,
                           site_shifted(s, sample, line->axis, place));
    term **values = NEW_ARRAY(term *, length);
    double *ones = NEW_ARRAY(double, length);
    for (int k = 0; k < length; k++) {
        term *tap = term_integer(line->first->integer + k);
        values[k] = site_shifted(s, sample, line->axis,
                                 waist_substitute(place, LIST(line->tap), LIST(tap)));
        ones[k] = 1;
    }
    return weights_total(s->window, line->weights ? line->weights : ones, values, (int)length);
}

/* Each integer total is the one above it, with one tap added and another taken away. */
static term *sliding_total(const site *s, const window_line *line, term *sample)
{
    term *one = term_integer(1);
    term *change = FORM(W_SUB, site_shifted(s, sample, 0, minus(s, line->end, one)),
                        site_shifted(s, sample, 0, minus(s, line->first, one)));
    term *total =
        site_looped(s, LIST(line_binder(line)), NULL, NULL, site_shifted(s, sample, 0, line->tap));
    return site_stored(s, "running", FORM(W_SLIDE, total, change));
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
    site wider = site_widened(s, line->axis, line->first, plus(s, last, one), &moved);
    wider.needed_if =
        FORM(W_AND, wider.needed_if, pe_simplify(s->known, FORM(W_LT, zero(), length)));
    window_line within = plain_line(line->axis, zero(), block);
    term *total = window_length(line) < 0 ? line_each_tap(&wider, &within, moved, within.tap)
                                          : line_total(&wider, &within, moved);
    term *blocks =
        site_narrowed(s, &wider, line->axis, line->first, site_stored(&wider, "blocks", total));

    bool is_sum = s->window->combiner == W_ADD;
    term *covered = is_sum ? length : plus(s, length, minus(s, block, one));
    window_line across =
        plain_line(line->axis, zero(), pe_simplify(s->known, FORM(W_DIV, covered, block)));
    term *start = FORM(W_ADD, line->first, FORM(W_MUL, block, across.tap));
    if (!is_sum)
        return line_each_tap(s, &across, blocks, FORM(W_MIN, start, last));
    total = line_each_tap(s, &across, blocks, start);
    window_line rest =
        plain_line(line->axis, plus(s, line->first, FORM(W_MUL, block, across.end)), line->end);
    return window_length(&rest) ? FORM(W_ADD, total, line_each_tap(s, &rest, sample, rest.tap))
                                : total;
}

term *line_total(const site *s, const window_line *line, term *sample)
{
    bool is_plain = line->weights ? weights_are_equal(line->weights, window_length(line))
                                  : !line->test && !line->weight;
    if (!is_plain || !window_length(line))
        return line_each_tap(s, line, sample, line->tap);
    window_line plain = plain_line(line->axis, line->first, line->end);
    bool may_slide = s->window->combiner == W_ADD && s->window->zero->kind == TERM_INTEGER &&
                     line->axis == 0 && s->over->count > 2 &&
                     site_is_along_rows(s, &(window_line){.axis = 1}) &&
                     prove(s->known, FORM(W_LT, line->first, line->end));
    term *total =
        may_slide && site_finds_worth(s, "slides", line) ? sliding_total(s, &plain, sample)
        : site_finds_worth(s, "in-blocks", line)         ? total_of_blocks(s, &plain, sample)
                                                 : line_each_tap(s, &plain, sample, plain.tap);
    return line->weights ? weights_total(s->window, line->weights, &total, 1) : total;
}

int64_t line_cost(const site *s, const window_line *line, const double *weights)
{
    int64_t length = window_length(line);
    if (!weights_are_equal(weights, length) || !site_finds_worth(s, "in-blocks", line))
        return length;
    int64_t block = block_length(s, line, NULL)->integer;
    return block + length / block + 1;
}
