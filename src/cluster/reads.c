#include "cluster/reads.h"

#include "apc/footprint.h"
#include "apc/remarks.h"
#include "cluster/blocks.h"
#include "cluster/intervals.h"
#include "cluster/places.h"
#include "cluster/statements.h"
#include "infer/prove.h"
#include "infer/types.h"
#include "infer/waist.h"
#include "pe/partial.h"

/* Reads of an array that lie together, and move with the piece. */
typedef struct {
    term *trend;
    interval rows;
    term_vector gets, places; /* and for each, its row in the view */
    term *view;
    bool is_periodic; /* some place may lie outside the array */
    bool leaves_block;
} window;

/* What is read of one array. */
typedef struct {
    term *array;
    VECTOR(window *) windows;
    term_vector fixed_gets; /* whose rows are the same for every piece */
    interval fixed;
    term *copy;
    bool is_whole; /* all of it is needed */
} source;

struct reads {
    distributor *d;
    facts *known; /* of a piece */
    term *first, *end, *extent;
    const term *own;
    VECTOR(source *) sources;
    term_vector noted; /* the values of loops */
    term_table redirected;
    term *condition; /* under which the statement reads anything */
    bool is_settled;
    bool is_by_skeleton; /* each array must have one stand-in for all its reads */
};

/* The loop whose value is being searched. */
typedef struct {
    reads *reads;
    const term *over, *binder; /* the second is that of the rows; both may be NULL */
    int64_t behind, ahead;
} search;

reads *reads_new(distributor *d, term *first, term *end, term *extent, const term *own)
{
    reads *r = NEW(reads);
    *r = (reads){.d = d,
                 .known = d->known,
                 .first = first,
                 .end = end,
                 .extent = extent,
                 .own = own,
                 .condition = d->guard ? d->guard : term_integer(1)};
    if (first)
        r->known =
            facts_assume(d->known, FORM(W_AND, FORM(W_LT, first, end), FORM(W_LE, end, extent)));
    return r;
}

static source *source_of(reads *r, term *array)
{
    for (int at = 0; at < r->sources.count; at++)
        if (r->sources.items[at]->array == array)
            return r->sources.items[at];
    source *s = NEW(source);
    s->array = array;
    PUSH(r->sources, s);
    return s;
}

/* Noting */

static term *plus(const reads *r, term *t, int64_t number)
{
    return pe_simplify(r->known, FORM(W_ADD, t, term_integer(number)));
}

static bool moves(const reads *r, interval rows)
{
    return r->first && ((rows.low && waist_mentions_any(rows.low, LIST(r->first, r->end))) ||
                        (rows.high && waist_mentions_any(rows.high, LIST(r->first, r->end))));
}

/* A footprint gives the plainest bounds. A wide one comes only from the ranges of short axes. */
static interval rows_at(const search *f, surroundings around, term *place, term *extent)
{
    enum { WIDEST_FOOTPRINT = 16 };
    const reads *r = f->reads;
    if (f->binder && waist_mentions(place, f->binder->items[BINDER_INDEX])) {
        reach near = footprint_reach(around.known, place, f->binder, extent);
        if (near.is_known && near.high - near.low <= WIDEST_FOOTPRINT)
            return (interval){plus(r, r->first, near.low - f->behind),
                              plus(r, r->end, near.high + f->ahead - 1)};
    }
    return intervals_of(around, place);
}

static surroundings start_loop(const search *f, facts *known)
{
    const reads *r = f->reads;
    surroundings around = intervals_enter(intervals_start(known), f->over);
    intervals_confine(around, f->binder->items[BINDER_INDEX],
                      (interval){plus(r, r->first, -f->behind), plus(r, r->end, f->ahead - 1)});
    return around;
}

static bool is_own_row(const search *f, const term *place, term *extent)
{
    place = place->head == W_TAGGED ? term_last(place) : place;
    return f->binder && place == f->binder->items[BINDER_INDEX] && !f->behind && !f->ahead &&
           places_are_equal(f->reads->d->known, extent, f->reads->extent);
}

/* A product of sizes, as in resampling, cannot wrap if they are below this. */
static interval rows_if_small(const search *f, surroundings around, term *place, term *extent)
{
    enum { LARGEST_SMALL_SIZE = 1 << 30 };
    term_vector tests = {0};
    term *loops = LIST(place, around.loops);
    FOR_ITEMS (size, waist_free_variables(loops))
        if (size->notes->role == VARIABLE_SIZE)
            terms_add(&tests, FORM(W_LE, size, term_integer(LARGEST_SMALL_SIZE)));
    term *are_small = waist_all(terms_list(&tests));
    surroundings small = start_loop(f, facts_assume(f->reads->known, are_small));
    FOR_ITEMS_FROM (over, around.loops, 1)
        small = intervals_enter(small, over);
    interval rows = intervals_of(small, place);
    if (!rows.low || !rows.high)
        return rows;
    return (interval){FORM(W_IF, are_small, rows.low, term_integer(0)),
                      FORM(W_IF, are_small, rows.high, plus(f->reads, extent, -1))};
}

static window *window_with(const source *s, const term *get)
{
    for (int at = 0; at < s->windows.count; at++) {
        const term_vector gets = s->windows.items[at]->gets;
        if (terms_have(&gets, get))
            return s->windows.items[at];
    }
    return NULL;
}

static term *place_in(const window *w, const term *get)
{
    return w->places.items[term_find(terms_list(&w->gets), get)];
}

/* The window of that trend, widened to hold these rows. */
static window *window_over(const reads *r, source *s, term *trend, interval rows)
{
    for (int at = 0; at < s->windows.count; at++) {
        window *w = s->windows.items[at];
        if (w->trend == trend) {
            w->rows = intervals_hull(r->known, w->rows, rows);
            return w;
        }
    }
    window *w = NEW(window);
    *w = (window){.trend = trend, .rows = rows};
    PUSH(s->windows, w);
    return w;
}

static void note_fixed(reads *r, source *s, term *get, interval rows)
{
    s->is_whole |= window_with(s, get) != NULL; /* one term cannot be redirected in two ways */
    s->fixed = s->fixed_gets.count ? intervals_hull(r->d->known, s->fixed, rows) : rows;
    terms_add(&s->fixed_gets, get);
    if (r->d->reader)
        REMARK(r->known->engine, READ_BY_ALL, r->d->reader, s->array,
               get->items[2 + blocks_held_axis(s->array)]);
}

static void note_moving(const search *f, source *s, term *get, term *place, interval rows)
{
    const reads *r = f->reads;
    const window *earlier = window_with(s, get);
    s->is_whole |= terms_have(&s->fixed_gets, get) || (earlier && place_in(earlier, get) != place);
    term *row = f->binder->items[BINDER_INDEX],
         *written = get->items[2 + blocks_held_axis(s->array)];
    term *trend = r->is_by_skeleton || !waist_mentions(place, row)
                      ? r->first
                      : waist_replace(places_trend(place, row), LIST(row), LIST(r->first));
    window *w = window_over(r, s, earlier ? earlier->trend : trend, rows);
    w->is_periodic |= place != written;
    w->leaves_block |= !is_own_row(f, written, blocks_extent(s->array));
    terms_add(&w->gets, get);
    terms_add(&w->places, place);
}

/* A periodic view has room for every row in its window, however often those repeat. The data or
   another axis may stretch that far beyond the array, which is then better gathered. */
static bool may_outgrow_array(const search *f, term *array, term *place, interval rows)
{
    enum { MOST_LONG_ROWS = 1024, MOST_SHORT_ROWS = 65536 };
    const reads *r = f->reads;
    bool is_stretched = waist_reads_array(place);
    FOR_OPERANDS (binder, f->over)
        is_stretched |= binder != f->binder && waist_mentions(place, binder->items[BINDER_INDEX]);
    term *row_shape = term_with(type_shape(array), blocks_held_axis(array), term_integer(1));
    term *beyond = pe_simplify(
        r->known, FORM(W_SUB, FORM(W_SUB, rows.high, r->end), FORM(W_SUB, rows.low, r->first)));
    int64_t most = waist_free_variables(row_shape)->count ? MOST_LONG_ROWS : MOST_SHORT_ROWS;
    return is_stretched && !prove(r->known, FORM(W_LE, beyond, term_integer(most)));
}

static void note_get(search *f, surroundings around, term *get)
{
    reads *r = f->reads;
    source *s = source_of(r, get->items[1]);
    term *extent = blocks_extent(s->array), *written = get->items[2 + blocks_held_axis(s->array)];
    term *place = r->is_by_skeleton ? written : places_unwrapped(around.known, written, extent);
    interval rows = rows_at(f, around, place, extent);
    if (place != written && !(rows.low && rows.high && moves(r, rows)))
        rows = rows_at(f, around, place = written, extent);
    if (place != written && may_outgrow_array(f, s->array, place, rows)) {
        rows = (interval){0};
    } else if (f->binder && !moves(r, rows)) {
        interval if_small = rows_if_small(f, around, place, extent);
        rows = if_small.low && if_small.high && moves(r, if_small) ? if_small : rows;
    }
    rows = (interval){rows.low ? rows.low : term_integer(0),
                      rows.high ? rows.high : plus(r, extent, -1)};
    if (f->binder && moves(r, rows))
        note_moving(f, s, get, place, rows);
    else
        note_fixed(r, s, get, rows);
}

static bool is_source(const reads *r, const term *t)
{
    return blocks_is_split(t) && term_find(r->own, t) < 0;
}

/* Two loops may have one index, so what has been `seen` is for the innermost alone. */
static void find_reads(search *f, surroundings around, term_table *seen, term *t)
{
    if (is_source(f->reads, t))
        source_of(f->reads, t)->is_whole = true;
    if (!t->count || !blocks_split_in(t)->count || !table_visit(seen, t))
        return;
    bool is_read = t->head == W_GET && is_source(f->reads, t->items[1]);
    if (is_read)
        note_get(f, around, t);
    surroundings inside = around;
    term_table *seen_inside = seen;
    FOR_ITEMS_FROM (item, t, is_read ? 2 : 0) {
        if (item->head == W_OVER) {
            inside = intervals_enter(around, item);
            seen_inside = NEW(term_table);
        }
        if (t->head == W_REDUCE && item == t->items[REDUCE_ZERO])
            find_reads(f, around, seen, item);
        else if (f->binder || !terms_have(&f->reads->noted, item))
            find_reads(f, inside, seen_inside, item);
    }
}

void reads_note(reads *r, const term *over, int axis, term *value, int64_t behind, int64_t ahead)
{
    search f = {r, over, over->items[axis + 1], behind, ahead};
    find_reads(&f, start_loop(&f, r->known), NEW(term_table), value);
    terms_add(&r->noted, value);
}

void reads_note_skeleton(reads *r, const term *over, int axis, term *meaning, const term *operands)
{
    r->is_by_skeleton = true;
    reads_note(r, over, axis, meaning, 0, 0);
    FOR_ITEMS (operand, operands)
        if (is_source(r, operand))
            terms_add(&r->noted, operand);
}

void reads_only_if(reads *r, term *condition)
{
    r->condition = pe_simplify(r->d->known, FORM(W_AND, r->condition, condition));
}

void reads_note_others(reads *r, term *statement)
{
    find_reads(&(search){.reads = r}, intervals_start(r->d->known), NEW(term_table), statement);
}

/* Redirecting */

/* If the statement is not run, no row is gathered. */
static term *copy_of(const reads *r, source *s)
{
    facts *known = r->d->known;
    term *zero = term_integer(0), *extent = blocks_extent(s->array);
    term *low = zero, *high = extent;
    if (!s->is_whole) {
        facts *filled = facts_assume(known, FORM(W_LT, zero, extent));
        term *last = FORM(W_MIN, s->fixed.high, plus(r, extent, -1));
        s->is_whole = prove(filled, FORM(W_LE, s->fixed.low, zero)) &&
                      prove(filled, FORM(W_LT, plus(r, extent, -2), last));
        low = s->is_whole ? zero : pe_simplify(known, s->fixed.low);
        high = s->is_whole ? extent : pe_simplify(known, FORM(W_ADD, last, term_integer(1)));
    }
    if (r->condition->kind != TERM_INTEGER && !waist_reads_array(r->condition))
        high = FORM(W_IF, r->condition, high, zero);
    return distributor_copy(r->d, s->array, low, high);
}

static void settle(reads *r, source *s)
{
    s->is_whole |= r->is_by_skeleton && s->fixed_gets.count;
    if (s->is_whole || s->fixed_gets.count)
        s->copy = copy_of(r, s);
    if (s->is_whole)
        s->windows.count = 0;
    for (int at = 0; at < s->windows.count; at++) {
        window *w = s->windows.items[at];
        if (!w->leaves_block)
            continue;
        w->view = blocks_twin(s->array, text_format("%s-near", s->array->text));
        w->view->notes->is_input = true;
        w->view->notes->held =
            LIST(term_integer(blocks_held_axis(s->array)), w->rows.low, plus(r, w->rows.high, 1),
                 term_symbol(w->is_periodic ? "periodic" : "clamped"));
    }
}

static term *stand_in(const reads *r, const source *s)
{
    term *view = r->is_by_skeleton && s->windows.count ? s->windows.items[0]->view : NULL;
    return s->is_whole ? s->copy : view ? view : s->array;
}

static term *redirect(void *context, term *t)
{
    reads *r = context;
    if (is_source(r, t))
        return stand_in(r, source_of(r, t));
    term *done = t->count && blocks_split_in(t)->count ? table_get(&r->redirected, t) : t;
    if (done)
        return done;
    done = term_map(t, redirect, r);
    if (t->head == W_GET && is_source(r, done->items[1])) {
        const source *s = source_of(r, t->items[1]);
        const window *w = window_with(s, t);
        if (!w)
            done = term_with(done, 1, s->copy);
        else if (w->view)
            done = term_with(term_with(done, 1, w->view), 2 + blocks_held_axis(s->array),
                             redirect(r, place_in(w, t)));
    }
    return table_put(&r->redirected, t, term_inherit(done, t));
}

term *reads_redirect(reads *r, term *t)
{
    for (int at = 0; at < r->sources.count && !r->is_settled; at++)
        settle(r, r->sources.items[at]);
    r->is_settled = true;
    return redirect(r, t);
}

/* Each %source, less its last item. */
static term *sources_of(const reads *r)
{
    term_vector all = {0};
    for (int at = 0; at < r->sources.count; at++) {
        const source *s = r->sources.items[at];
        for (int k = 0; k < s->windows.count; k++) {
            term *view = s->windows.items[k]->view;
            if (view)
                terms_add(&all,
                          term_cons(term_word(W_SOURCE),
                                    term_cons(view, term_with(view->notes->held, 0, s->array))));
        }
    }
    return terms_list(&all);
}

term *reads_exchange(reads *r, term *target, int axis)
{
    term *sources = sources_of(r), *first_target = waist_fields(target)->items[0];
    if (!sources->count)
        return sources;
    term_vector shaped = {0}, bounds = {0}, items = {0};
    terms_add(&shaped, first_target);
    FOR_ITEMS (one, sources) {
        terms_add(&shaped, one->items[SOURCE_ARRAY]);
        terms_add_all(&bounds, one, SOURCE_LOW);
    }
    distributor *place = distributor_earliest(r->d, terms_list(&bounds), terms_list(&shaped));
    term *name = term_variable(text_format("%s-halos", first_target->text), VARIABLE_VALUE,
                               term_word(W_I64));
    terms_add_all(&items, LIST(name, target, term_integer(axis), r->first, r->end), 0);
    FOR_ITEMS (one, sources) {
        term_vector parts = {0};
        terms_add_all(&parts, one, 0);
        bool is_steady = distributor_is_steady(r->d, place, one->items[SOURCE_ARRAY]);
        terms_add(&parts, term_symbol(is_steady ? "steady" : "changing"));
        terms_add(&items, terms_list(&parts));
    }
    term *exchange = terms_form(W_EXCHANGE, &items);
    terms_add(&place->statements, exchange);
    return exchange;
}
