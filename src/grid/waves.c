#include "grid/waves.h"

#include "apc/layout.h"
#include "apc/partition.h"
#include "apc/routine.h"
#include "grid/kernel.h"
#include "infer/backchain.h"
#include "infer/waist.h"
#include "pe/partial.h"

typedef struct {
    const term *rows, *columns;
    term *outer, *inner; /* the other binders that carry: the host's, and each thread's */
    int64_t lag, stretch;
} front;

static bool find_front(engine *e, const term *over, const footprint *reads, const term *free,
                       front *f)
{
    term_vector carried = {0};
    FOR_OPERANDS (binder, over)
        if (term_find(free, binder) < 0)
            terms_add(&carried, binder);
    int last = carried.count - 1;
    while (last > 0 && partition_is_short(e, carried.items[last]))
        last--;
    if (last < 1 || partition_is_short(e, carried.items[last - 1]))
        return false;
    reach across = footprint_along(reads, term_find(over, carried.items[last]) - 1);
    *f = (front){carried.items[last - 1],
                 carried.items[last],
                 term_cons(term_word(W_OVER), term_list(carried.items, last - 1)),
                 term_cons(term_word(W_OVER), term_rest(terms_list(&carried), last + 1)),
                 across.high + 1,
                 backchain_number(e, "ticks-in-wave")};
    return across.is_known && backchain_holds(e, QUESTION("wavefront", term_integer(across.high)));
}

static term *scaled(int64_t factor, term *t)
{
    return FORM(W_MUL, term_integer(factor), t);
}

/* What a thread does at one tick. */
static term *tick_of(const kernel *k, const front *f, term *target, const term *loop, term *time)
{
    term *const *row = f->rows->items, *const *column = f->columns->items;
    term *place = pe_simplify(k->head.known, FORM(W_SUB, time, scaled(f->lag, row[BINDER_INDEX])));
    term *is_inside =
        waist_all(LIST(FORM(W_LT, row[BINDER_INDEX], row[BINDER_END]),
                       FORM(W_LE, term_integer(0), place), FORM(W_LT, place, column[BINDER_END])));
    preface p = {.known = k->head.known};
    preface_define(&p, column[BINDER_INDEX], place);
    preface_assume(&p, FORM(W_LT, row[BINDER_INDEX], row[BINDER_END]));
    preface_assume(&p, FORM(W_LT, column[BINDER_INDEX], column[BINDER_END]));
    preface_assume(&p, FORM(W_LE, term_integer(0), column[BINDER_INDEX]));
    facts *inside = facts_enter(p.known, f->inner);
    term *stores =
        layout_stores(inside, target, waist_binders(loop->items[LOOP_OVER], BINDER_INDEX),
                      kernel_clone(inside, loop->items[COLLECT_VALUE]));
    return FORM(W_DO, FORM(W_WHEN, is_inside, preface_before(&p, routine_loops(f->inner, stores))),
                kernel_barrier(k));
}

term *waves_launch(facts *known, term *target, const term *loop, const footprint *reads,
                   const term *free)
{
    front f;
    if (!find_front(known->engine, loop->items[LOOP_OVER], reads, free, &f))
        return NULL;
    term *height = f.rows->items[BINDER_END], *width = f.columns->items[BINDER_END];
    term *wave = term_variable("wave", VARIABLE_INDEX, term_word(W_I64));
    wave->notes->bounds = LIST(
        term_integer(0), term_integer(LARGEST_EXTENT * (f.lag + 1) / f.stretch + LARGEST_EXTENT));
    kernel k = kernel_start(facts_enter(known, f.outer));
    kernel_spread(&k, GRID_Y, free);
    term *bands = kernel_parts(height, k.threads);
    term *band = kernel_block(&k, GRID_X, bands);
    term *top = scaled(k.threads, band);
    preface_define(&k.head, f.rows->items[BINDER_INDEX], FORM(W_ADD, top, k.thread));

    term *bottom = FORM(W_SUB, FORM(W_MIN, FORM(W_ADD, top, term_integer(k.threads)), height),
                        term_integer(1));
    term *start = scaled(f.stretch, FORM(W_SUB, wave, band));
    term *time = term_variable("tick", VARIABLE_INDEX, term_word(W_I64));
    time->notes->bounds = LIST(term_integer(0), term_integer(LARGEST_EXTENT * (f.lag + 1)));
    term *ticks = LIST(time, FORM(W_MAX, start, scaled(f.lag, top)),
                       FORM(W_MIN, FORM(W_ADD, start, term_integer(f.stretch)),
                            FORM(W_ADD, width, scaled(f.lag, bottom))));
    term *body =
        routine_loops(FORM(W_OVER, term_cons(time, pe_simplify(k.head.known, term_rest(ticks, 1)))),
                      tick_of(&k, &f, target, loop, time));
    term *launch = kernel_launch(
        &k, target, "wave",
        text_format("one wave. A thread takes a row, and keeps %d behind the row above.",
                    (int)f.lag),
        body);

    term *one = term_integer(1);
    term *duration = FORM(W_ADD, width, scaled(f.lag, FORM(W_SUB, height, one)));
    term *waves = FORM(W_SUB, FORM(W_ADD, kernel_parts(duration, f.stretch), bands), one);
    return routine_loops(
        f.outer, routine_loops(FORM(W_OVER, LIST(wave, term_integer(0), pe_simplify(known, waves))),
                               launch));
}
