#include "explain/tally.h"

#include "infer/formula.h"
#include "infer/scalar.h"
#include "infer/types.h"
#include "infer/waist.h"

#include <string.h>

enum { MOST_RANKS_APART = 1 << 24 };
enum { WINDOW_ROWS = 1, WINDOW_EXTENT, WINDOW_LOW, WINDOW_HIGH, WINDOW_PERIODIC, WINDOW_ROW_BYTES };

int64_t *tally_new_shares(const tally *t)
{
    size_t bytes = (size_t)t->ranks * sizeof(int64_t);
    return t->ranks <= MOST_RANKS_APART ? memory_allocate_bytes(bytes) : NULL;
}

tally tally_new(engine *e, int ranks, term *rank, term *first, term *end)
{
    tally t = {.engine = e, .ranks = ranks, .rank = rank, .first = first, .end = end};
    t.shares = tally_new_shares(&t);
    t.covered = tally_new_shares(&t);
    return t;
}

amount tally_busiest(const tally *t, const int64_t *shares, amount all)
{
    if (!shares)
        return amount_unknown("more ranks than are told apart");
    all.value = 0;
    for (int rank = 0; rank < t->ranks; rank++)
        all.value = shares[rank] > all.value ? shares[rank] : all.value;
    return all;
}

/* Blocks */

static int64_t within(int64_t x, int64_t low, int64_t high)
{
    return x < low ? low : x > high ? high : x;
}

static int64_t block_start(int64_t extent, int64_t rank, int64_t ranks)
{
    extent = within(extent, 0, INT64_MAX);
    rank = within(rank, 0, ranks);
    return extent / ranks * rank + extent % ranks * rank / ranks;
}

static int64_t block_owner(int64_t extent, int64_t row, int64_t ranks)
{
    if (extent <= 0)
        return 0;
    row = within(row, 0, extent - 1);
    int64_t rank = (int64_t)((double)(row + 1) * (double)ranks / (double)extent) + 1;
    for (rank = within(rank, 0, ranks - 1); block_start(extent, rank, ranks) > row;)
        rank--;
    return rank;
}

/* Formulas */

typedef struct {
    scalar number;
    word type;
} value;

typedef struct {
    const tally *tally;
    int64_t rank, first, end;
    amount doubt; /* about all that has been worked out; it has no value */
} frame;

static value integer(int64_t number)
{
    return (value){{.integer = number}, W_I64};
}

static value value_of_number(const term *t)
{
    bool is_single = t->type && t->type->word == W_F32;
    return (value){scalar_of(t), t->kind == TERM_INTEGER ? W_I64 : is_single ? W_F32 : W_F64};
}

/* The language wraps, but a number of bytes that did would mislead. */
static value applied(engine *e, term *t, const scalar *x, word type)
{
    switch (t->head) {
    case W_ADD:
    case W_MUL:
        if (type != W_I64)
            break;
        return integer((t->head == W_ADD ? amount_saturated_sum
                                         : amount_saturated_product)(x[0].integer, x[1].integer));
    case W_EQ:
    case W_NE:
    case W_LT:
    case W_LE:
    case W_BITS: return (value){scalar_apply(t, type, x), W_I64};
    case W_CONVERT:
    case W_FROM_BITS:
        return (value){scalar_apply(t, type, x),
                       element_is_float(t->items[1]->word) ? t->items[1]->word : W_I64};
    case W_MATH:
        return (value){formula_apply(formula_named(e, t->items[1], term_word(type)), x), type};
    default: break;
    }
    return (value){scalar_apply(t, type, x), type};
}

static value evaluated(frame *f, term *t);

static value evaluated_form(frame *f, const term *t)
{
    bool is_start = term_is_form(t, "%block-start");
    if (t->count == 3 && (is_start || term_is_form(t, "%block-owner")))
        return integer((is_start ? block_start : block_owner)(
            evaluated(f, t->items[1]).number.integer, evaluated(f, t->items[2]).number.integer,
            f->tally->ranks));
    const char *why =
        t->count && term_last(t)->kind == TERM_STRING ? term_last(t)->text : "the data";
    bool is_bound = t->count == 3 && term_is_form(t, "%at-most");
    value bound = is_bound ? evaluated(f, t->items[1]) : integer(0);
    if (!is_bound || bound.number.integer)
        f->doubt =
            amount_sum(f->doubt, (amount){0, is_bound ? AMOUNT_AT_MOST : AMOUNT_UNKNOWN, why});
    return bound;
}

static value evaluated(frame *f, term *t)
{
    if (term_is_number(t))
        return value_of_number(t);
    if (t == f->tally->rank || t == f->tally->first || t == f->tally->end)
        return integer(t == f->tally->rank ? f->rank : t == f->tally->first ? f->first : f->end);
    if (t->head == W_IF)
        return evaluated(f, t->items[evaluated(f, t->items[1]).number.integer ? 2 : 3]);
    if (!waist_is_primitive(t))
        return evaluated_form(f, t);
    scalar operands[3] = {{0}};
    value last = integer(0);
    for (int at = waist_first_operand(t), k = 0; at < t->count && k < 3; at++, k++) {
        last = evaluated(f, t->items[at]);
        operands[k] = last.number;
    }
    return applied(f->tally->engine, t, operands, last.type);
}

typedef struct {
    engine *engine;
    term *(*value_of)(void *, term *);
    void *context;
    term_table done;
} folder;

/* Of each field, the bytes of an element times every extent but `axis`, unless that is NULL. */
static term *size_of(term *arrays, const term *axis)
{
    term *sum = term_integer(0);
    FOR_ITEMS (array, waist_fields(arrays)) {
        term *bytes = term_integer(element_bits(type_element(type_of(array))->word) / 8);
        const term *shape = type_shape(array);
        for (int k = 0; axis && k < shape->count; k++)
            if (!term_is_integer(axis, k))
                bytes = FORM(W_MUL, bytes, FORM(W_MAX, shape->items[k], term_integer(0)));
        sum = FORM(W_ADD, sum, bytes);
    }
    return sum;
}

static term *on_numbers(engine *e, term *t)
{
    if (t->head == W_IF && term_is_number(t->items[1]))
        return t->items[t->items[1]->integer ? 2 : 3];
    if (t->head == W_AND && (term_is_integer(t->items[1], 0) || term_is_integer(t->items[2], 0)))
        return term_integer(0);
    scalar operands[3] = {{0}};
    for (int at = waist_first_operand(t), k = 0; at < t->count; at++, k++) {
        if (!term_is_number(t->items[at]) || k == 3)
            return t;
        operands[k] = scalar_of(t->items[at]);
    }
    value result = applied(e, t, operands, value_of_number(term_last(t)).type);
    return scalar_term(result.number, result.type);
}

static term *folded(void *context, term *t)
{
    folder *f = context;
    if (t->kind == TERM_VARIABLE)
        return f->value_of(f->context, t->plain);
    term *result = t->count ? table_get(&f->done, t) : t;
    if (result)
        return result;
    if (term_is_form(t, "%bytes-of") || term_is_form(t, "%row-bytes"))
        return folded(f, size_of(t->items[1], t->count > 2 ? t->items[2] : NULL));
    result = term_map(t, folded, f)->plain;
    return table_put(&f->done, t, waist_is_primitive(t) ? on_numbers(f->engine, result) : result);
}

term *tally_folded(engine *e, term *formula, term *(*value_of)(void *, term *), void *context)
{
    return folded(&(folder){.engine = e, .value_of = value_of, .context = context}, formula);
}

/* Loads */

static int64_t number_at(frame *f, term *t)
{
    return evaluated(f, t).number.integer;
}

static int64_t add_sends(frame *f, term *bytes)
{
    const tally *t = f->tally;
    bool varies = waist_mentions(bytes, t->rank);
    int64_t share = number_at(f, bytes), sum = 0;
    if (!varies && !t->shares)
        return amount_saturated_product(share, t->ranks);
    for (f->rank = 0; f->rank < t->ranks; f->rank++) {
        share = within(varies ? number_at(f, bytes) : share, 0, INT64_MAX);
        sum = amount_saturated_sum(sum, share);
        if (t->shares)
            t->shares[f->rank] = share;
    }
    return sum;
}

/* Notes who sends these rows, which lie inside the array, and gives how many there are. */
static int64_t fetch(const tally *t, int64_t extent, int64_t low, int64_t high)
{
    if (low >= high || !t->shares)
        return low < high ? high - low : 0;
    int64_t first = block_owner(extent, low, t->ranks);
    int64_t last = block_owner(extent, high - 1, t->ranks);
    if (first == last) {
        t->shares[first] += high - low;
    } else {
        t->shares[first] += block_start(extent, first + 1, t->ranks) - low;
        t->shares[last] += high - block_start(extent, last, t->ranks);
        t->covered[first + 1]++;
        t->covered[last]--;
    }
    return high - low;
}

/* The same for those that the rank in hand lacks. */
static int64_t fetch_others(const frame *f, int64_t extent, int64_t low, int64_t high)
{
    if (low >= high)
        return 0;
    int64_t own_low = block_start(extent, f->rank, f->tally->ranks);
    int64_t own_high = block_start(extent, f->rank + 1, f->tally->ranks);
    return fetch(f->tally, extent, low, high < own_low ? high : own_low) +
           fetch(f->tally, extent, low > own_high ? low : own_high, high);
}

/* A row that a periodic window holds twice comes once. */
static int64_t fetch_window(frame *f, const term *window, int64_t extent)
{
    const int64_t far = INT64_MAX / 4;
    int64_t low = within(number_at(f, window->items[WINDOW_LOW]), -far, far);
    int64_t high = within(number_at(f, window->items[WINDOW_HIGH]), -far, far);
    if (!window->items[WINDOW_PERIODIC]->integer)
        return fetch_others(f, extent, within(low, 0, extent), within(high, 0, extent));
    int64_t length = within(high - low, 0, extent);
    low = (low % extent + extent) % extent;
    return fetch_others(f, extent, low, within(low + length, 0, extent)) +
           fetch_others(f, extent, 0, low + length - extent);
}

static int64_t add_windows(frame *f, const term *window, int64_t *buffers)
{
    const tally *t = f->tally;
    int64_t rows = number_at(f, window->items[WINDOW_ROWS]);
    int64_t extent = number_at(f, window->items[WINDOW_EXTENT]);
    int64_t row_bytes = number_at(f, window->items[WINDOW_ROW_BYTES]);
    int64_t sum = 0, most = 0;
    for (f->end = 0, f->rank = -1; f->end < rows && extent > 0;) {
        f->first = f->end;
        f->rank = rows < t->ranks ? block_owner(rows, f->first, t->ranks) : f->rank + 1;
        f->end = block_start(rows, f->rank + 1, t->ranks);
        int64_t fetched = fetch_window(f, window, extent);
        sum = amount_saturated_sum(sum, fetched);
        most = fetched > most ? fetched : most;
    }
    for (int64_t rank = 0, windows = 0; t->shares && rank < t->ranks; rank++) {
        windows += t->covered[rank];
        int64_t own =
            windows ? block_start(extent, rank + 1, t->ranks) - block_start(extent, rank, t->ranks)
                    : 0;
        t->shares[rank] = amount_saturated_product(
            amount_saturated_sum(t->shares[rank], amount_saturated_product(windows, own)),
            row_bytes);
    }
    /* An edge as deep as the halo reads as many of the rank's own rows again. */
    *buffers =
        amount_saturated_product(most + within(2 * most, 0, extent / t->ranks + 1), row_bytes);
    return amount_saturated_product(sum, row_bytes);
}

tallied tally_load(tally *t, const term *load)
{
    frame f = {.tally = t};
    tallied result = {0};
    if (t->shares) {
        memset(t->shares, 0, (size_t)t->ranks * sizeof *t->shares);
        memset(t->covered, 0, (size_t)t->ranks * sizeof *t->covered);
    }
    int64_t sum = term_is_form(load, "sends") ? add_sends(&f, load->items[1])
                                              : add_windows(&f, load, &result.buffers);
    result.all = f.doubt;
    result.all.value = sum;
    result.busiest = tally_busiest(t, t->shares, result.all);
    return result;
}
