#include "cluster/reads.h"

#include "apc/footprint.h"
#include "apc/remarks.h"
#include "cluster/blocks.h"
#include "cluster/intervals.h"
#include "cluster/statements.h"
#include "infer/prove.h"
#include "infer/types.h"
#include "infer/waist.h"
#include "pe/partial.h"

/* What is read of one array. */
typedef struct {
    term *array;
    term_vector fixed_gets, moving_gets; /* whose rows are the same for every piece, or are not */
    term_vector places;                  /* for each moving one, its row in a periodic view */
    interval fixed, moving;
    bool is_whole;    /* all of it is needed */
    bool is_periodic; /* some place may lie outside it */
    bool leaves_block;
    term *copy, *view;
} source;

struct reads {
    distributor *d;
    facts *known; /* of a piece */
    term *first, *end, *extent;
    const term *own;
    VECTOR(source *) sources;
    bool is_settled;
    term_vector noted; /* the values of loops */
    term_table redirected;
};

/* The loop whose value is being searched. */
typedef struct {
    reads *reads;
    const term *binder; /* of the rows; or NULL */
    int64_t behind, ahead;
} search;

reads *reads_new(distributor *d, term *first, term *end, term *extent, const term *own)
{
    reads *r = NEW(reads);
    *r = (reads){
        .d = d, .known = d->known, .first = first, .end = end, .extent = extent, .own = own};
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

static bool are_equal(facts *known, term *a, term *b)
{
    return a == b || (prove(known, FORM(W_LE, a, b)) && prove(known, FORM(W_LE, b, a)));
}

/* Noting */

/* A place that differs from this one by a multiple of the extent, and has no `mod` by it. */
static term *unwrapped(facts *known, term *place, term *extent)
{
    term *const *item = place->items;
    switch (place->head) {
    case W_MOD:
        return are_equal(known, item[2], extent) ? unwrapped(known, item[1], extent) : place;
    case W_BIT_AND:
        return extent->kind == TERM_INTEGER && !(extent->integer & (extent->integer - 1)) &&
                       term_is_integer(item[2], extent->integer - 1)
                   ? unwrapped(known, item[1], extent)
                   : place;
    case W_IF: {
        term *inside = unwrapped(known, item[2], extent);
        return are_equal(known, inside, unwrapped(known, item[3], extent)) ? inside : place;
    }
    case W_ADD:
    case W_SUB: {
        term *sum =
            FORM(place->head, unwrapped(known, item[1], extent), unwrapped(known, item[2], extent));
        return range_of(known, place).may_wrap || range_of(known, sum).may_wrap ? place : sum;
    }
    default: return place;
    }
}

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

static bool is_own_row(const search *f, const term *place, term *extent)
{
    return f->binder && place == f->binder->items[BINDER_INDEX] && !f->behind && !f->ahead &&
           are_equal(f->reads->d->known, extent, f->reads->extent);
}

static void note_get(search *f, surroundings around, term *get)
{
    reads *r = f->reads;
    source *s = source_of(r, get->items[1]);
    term *extent = blocks_extent(s->array);
    term *place = get->items[2 + blocks_held_axis(s->array)];
    term *periodic = unwrapped(around.known, place, extent);
    interval rows = rows_at(f, around, periodic, extent);
    if (periodic != place && !(rows.low && rows.high && moves(r, rows)))
        rows = rows_at(f, around, periodic = place, extent);
    rows = (interval){rows.low ? rows.low : term_integer(0),
                      rows.high ? rows.high : plus(r, extent, -1)};
    int earlier = term_find(terms_list(&s->moving_gets), get);
    if (moves(r, rows) ? terms_have(&s->fixed_gets, get) ||
                             (earlier >= 0 && s->places.items[earlier] != periodic)
                       : earlier >= 0)
        s->is_whole = true; /* one term cannot be redirected in two ways */
    if (!moves(r, rows)) {
        s->fixed = s->fixed_gets.count ? intervals_hull(r->d->known, s->fixed, rows) : rows;
        terms_add(&s->fixed_gets, get);
        if (r->d->reader)
            REMARK(r->known->engine, READ_BY_ALL, r->d->reader, s->array, place);
        return;
    }
    s->moving = s->moving_gets.count ? intervals_hull(r->known, s->moving, rows) : rows;
    s->is_periodic |= periodic != place;
    s->leaves_block |= !is_own_row(f, place, extent);
    terms_add(&s->moving_gets, get);
    terms_add(&s->places, periodic);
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
    search f = {r, over->items[axis + 1], behind, ahead};
    surroundings around = intervals_enter(intervals_start(r->known), over);
    intervals_confine(around, f.binder->items[BINDER_INDEX],
                      (interval){plus(r, r->first, -behind), plus(r, r->end, ahead - 1)});
    find_reads(&f, around, NEW(term_table), value);
    terms_add(&r->noted, value);
}

void reads_note_others(reads *r, term *statement)
{
    find_reads(&(search){.reads = r}, intervals_start(r->d->known), NEW(term_table), statement);
}

/* Redirecting */

static void settle(reads *r, source *s)
{
    facts *known = r->d->known;
    term *zero = term_integer(0), *extent = blocks_extent(s->array);
    term *low = zero, *high = extent;
    if (s->fixed_gets.count && !s->is_whole) {
        low = pe_simplify(known, s->fixed.low);
        high = pe_simplify(
            known, FORM(W_ADD, FORM(W_MIN, s->fixed.high, plus(r, extent, -1)), term_integer(1)));
        facts *filled = facts_assume(known, FORM(W_LT, zero, extent));
        s->is_whole =
            prove(filled, FORM(W_LE, low, zero)) && prove(filled, FORM(W_LE, extent, high));
    }
    if (s->is_whole)
        s->copy = distributor_copy(r->d, s->array, zero, extent);
    else if (s->fixed_gets.count)
        s->copy = distributor_copy(r->d, s->array, low, high);
    if (!s->is_whole && s->leaves_block) {
        s->view = blocks_twin(s->array, text_format("%s-near", s->array->text));
        s->view->notes->is_input = true;
    }
}

static term *redirect(void *context, term *t)
{
    reads *r = context;
    if (is_source(r, t))
        return source_of(r, t)->is_whole ? source_of(r, t)->copy : t;
    term *done = t->count && blocks_split_in(t)->count ? table_get(&r->redirected, t) : t;
    if (done)
        return done;
    done = term_map(t, redirect, r);
    if (t->head == W_GET && is_source(r, done->items[1])) {
        const source *s = source_of(r, t->items[1]);
        int moving = term_find(terms_list(&s->moving_gets), t);
        if (moving < 0)
            done = term_with(done, 1, s->copy);
        else if (s->view)
            done = term_with(term_with(done, 1, s->view), 2 + blocks_held_axis(s->array),
                             redirect(r, s->places.items[moving]));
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

term *reads_exchange(reads *r, term *target, int axis)
{
    term *first_target = waist_fields(target)->items[0];
    term_vector shaped = {0}, bounds = {0};
    for (int at = 0; at < r->sources.count; at++) {
        const source *s = r->sources.items[at];
        if (s->view) {
            terms_add(&shaped, s->array);
            terms_add(&bounds, LIST(s->moving.low, s->moving.high));
        }
    }
    if (!shaped.count)
        return term_list(NULL, 0);
    terms_add(&shaped, first_target);
    distributor *place = distributor_earliest(r->d, terms_list(&bounds), terms_list(&shaped));
    term *name = term_variable(text_format("%s-halos", first_target->text), VARIABLE_VALUE,
                               term_word(W_I64));
    term_vector items = {0};
    terms_add_all(&items, LIST(name, target, term_integer(axis), r->first, r->end), 0);
    for (int at = 0; at < r->sources.count; at++) {
        const source *s = r->sources.items[at];
        if (s->view)
            terms_add(&items,
                      FORM(W_SOURCE, s->view, s->array, s->moving.low, plus(r, s->moving.high, 1),
                           term_symbol(s->is_periodic ? "periodic" : "clamped"),
                           term_symbol(distributor_is_steady(r->d, place, s->array) ? "steady"
                                                                                    : "changing")));
    }
    term *exchange = terms_form(W_EXCHANGE, &items);
    terms_add(&place->statements, exchange);
    return exchange;
}
