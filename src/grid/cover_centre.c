#include "apc/cost.h"
#include "apc/margins.h"
#include "apc/networks.h"
#include "apc/routine.h"
#include "grid/coverer.h"
#include "grid/jam.h"
#include "infer/backchain.h"
#include "infer/types.h"
#include "pe/partial.h"
#include "pe/sums.h"

/* The reads whose places come from the data or from floats. Neighbours share none of those, and
   each holds an address in registers while it waits. */
static int64_t count_gathers(term *t, term_table *seen)
{
    if (!t->count || !table_visit(seen, t))
        return 0;
    term *places = t->head == W_GET ? term_rest(t, 2) : NULL;
    int64_t count = places && (waist_reads_array(places) || waist_holds(places, W_CONVERT));
    FOR_ITEMS (item, t)
        count += count_gathers(item, seen);
    return count;
}

static term *size_of(engine *e, box b, const term *over, term *value)
{
    int64_t size = waist_size(value) + cost_of_value(e, value) +
                   backchain_number(e, "size-of-gather") * count_gathers(value, &(term_table){0});
    return term_integer(size * box_channel_count(b, over));
}

term *cover_kind(engine *e, const term *over, term *value)
{
    term *indices = term_rest(waist_binders(over, BINDER_INDEX), box_of(e, over, 0).axes[COLUMNS]);
    return term_symbol(!waist_holds(value, W_REDUCE)     ? "straight"
                       : jam_is_possible(value, indices) ? "jammed"
                                                         : "looped");
}

static int64_t answer(engine *e, term *question)
{
    const term *number = backchain_which(e, question);
    return number && number->kind == TERM_INTEGER && number->integer > 0 ? number->integer : 1;
}

int64_t cover_run(engine *e, const term *loop, term *target, const term *residents)
{
    term *over = loop->items[LOOP_OVER], *value = loop->items[COLLECT_VALUE];
    bool is_shared = waist_mentions_any(value, residents);
    int bits = element_bits(W_I64);
    FOR_ITEMS (array, waist_free_variables(LIST(target, value)))
        if (type_is_array(array->type) && element_bits(type_element(array->type)->word) < bits)
            bits = element_bits(type_element(array->type)->word);
    return answer(e, QUESTION("run-length", cover_kind(e, over, value), term_integer(bits),
                              term_symbol(is_shared ? "shared" : "global"),
                              size_of(e, box_of(e, over, 0), over, value)));
}

centre cover_find_centre(const tiling *t, facts *known, const cover_job *job)
{
    engine *e = known->engine;
    centre c = {.value = job->value, .steps = {1, job->run}};
    term *over = job->over;
    margin_kind kind = {.has_clamped_rows = true,
                        .is_padded =
                            job->target && waist_fields(job->target)->items[0]->notes->needed_if};
    for (int side = first_side(t); side < SIDES; side++) {
        term *const *binder = binder_on(t, job->over, side);
        margins m = margins_of(known, over, t->box.axes[side], c.value, kind);
        c.low[side] = m.low;
        c.end[side] = pe_simplify(known, FORM(W_SUB, binder[BINDER_END], m.high));
        over = term_with(over, t->box.axes[side] + 1,
                         LIST(binder[BINDER_INDEX], c.low[side], c.end[side]));
        c.value = pe_simplify(facts_enter(known, over), c.value);
        cover_confine(t, job, side, &c.low[side], &c.end[side]);
    }
    c.over = over;
    const int64_t *size = job->region.size;
    term *turns = term_integer(size[ROWS] * size[COLUMNS] / job->run / t->kernel->threads);
    int64_t band =
        answer(e, QUESTION("band-height", cover_kind(e, job->over, c.value), term_integer(job->run),
                           size_of(e, t->box, job->over, c.value), turns));
    while (size[ROWS] % band || t->size[along(&job->region, ROWS)] % band)
        band--;
    c.steps[ROWS] = band;
    return c;
}

/* Adds `places` with each index from `axis` on moved by every offset below its item of `counts`. */
static void add_offsets(term_vector *all, term *places, const int64_t *counts, int axis)
{
    if (axis == places->count)
        terms_add(all, places);
    for (int64_t k = 0; axis < places->count && k < counts[axis]; k++)
        add_offsets(all, term_with(places, axis, plus(places->items[axis], k)), counts, axis + 1);
}

/* The statements for a thread's elements, of which the first is at `corner`. */
static term *each_element(relocation *r, facts *known, const cover_job *job, const centre *c,
                          term *corner, bundler *bundles)
{
    const tiling *t = r->tiling;
    int64_t *counts = NEW_ARRAY(int64_t, corner->count); /* a scatter may have any number of axes */
    for (int axis = 0; axis < corner->count; axis++)
        counts[axis] = 1;
    for (int side = first_side(t); side < SIDES; side++)
        counts[t->box.axes[side]] = c->steps[side];
    term *loops = channels_of(t, job);
    if (job->run > 1) {
        for (int axis = t->box.axes[COLUMNS] + 1; axis < corner->count; axis++) {
            counts[axis] = job->over->items[axis + 1]->items[BINDER_END]->integer;
            corner = term_with(corner, axis, term_integer(0));
        }
        loops = LIST(term_word(W_OVER));
    }
    facts *inside = facts_enter(known, loops);
    term_vector places = {0}, values = {0}, statements = {0};
    add_offsets(&places, corner, counts, 0);
    for (int k = 0; k < places.count; k++) {
        places.items[k] = pe_simplify(inside, places.items[k]);
        terms_add(&values, kernel_clone(inside, value_at(job, c->value, places.items[k])));
    }
    term *regrouped = sums_regroup(terms_list(&values));
    if (job->run > 1)
        regrouped = jam_reductions(inside, bundles, cover_reading_tiles(r, regrouped), &statements);
    for (int k = 0; k < places.count; k++)
        terms_add(&statements, cover_finish(r, inside, job, places.items[k], regrouped->items[k]));
    return routine_loops(loops, networks_open(terms_form(W_DO, &statements)));
}

/* Indices are written as multiples of a patch's sides, which shows their parity and alignment. */
term *cover_centre(const tiling *t, facts *known, const cover_job *job, const centre *c,
                   term *is_inside, bundler *bundles)
{
    static const char *const names[SIDES][2] = {{"patch_y", "band"}, {"patch_x", "run"}};
    const region *r = &job->region;
    int64_t counts[SIDES] = {r->size[ROWS] / c->steps[ROWS], r->size[COLUMNS] / c->steps[COLUMNS]};
    term *turn = kernel_small("turn", 0, counts[ROWS] * counts[COLUMNS] - 1);
    term *corner = cover_places(t, job);
    preface p = {.known = known};
    term_vector variables = {0}, meanings = {0}, conditions = {0};
    for (int side = first_side(t); side < SIDES; side++) {
        int64_t step = c->steps[side], behind = r->behind[side];
        term *local = turn;
        if (first_side(t) == ROWS)
            local = preface_define(
                &p, kernel_small(names[side][0], 0, counts[side] - 1),
                FORM(side == ROWS ? W_DIV : W_MOD, turn, term_integer(counts[COLUMNS])));
        term *meaning = plus(
            FORM(W_ADD, times(t->size[along(r, side)] / step, t->blocks[along(r, side)]), local),
            -(behind / step));
        term *variable = kernel_index(step > 1 ? names[side][1]
                                               : binder_on(t, job->over, side)[BINDER_INDEX]->text);
        variable->notes->bounds =
            LIST(term_integer(-(behind / step)), term_integer(2 * LARGEST_EXTENT));
        term *first = pe_simplify(
            known, plus(times(step, preface_define(&p, variable, meaning)), -(behind % step)));
        terms_add(&conditions, FORM(W_LE, c->low[side], first));
        terms_add(&conditions, FORM(W_LE, plus(first, step), c->end[side]));
        corner = term_with(corner, t->box.axes[side], first);
        terms_add(&variables, variable);
        terms_add(&meanings, meaning);
    }
    term *is_central = waist_all(terms_list(&conditions)), *test = pe_simplify(known, is_central);
    if (term_is_integer(test, 0))
        return LIST(term_word(W_DO));
    known = facts_assume(known, is_central);
    relocation moved = {t, terms_list(&variables), terms_list(&meanings), {0}};
    term *body = bundles_form(bundles, known, each_element(&moved, known, job, c, corner, bundles));
    body = routine_when(is_inside ? FORM(W_OR, is_inside, test) : test,
                        FORM(W_GIVEN, is_central, body));
    return kernel_by_turns(t->kernel, turn, term_integer(counts[ROWS] * counts[COLUMNS]),
                           preface_before(&p, body));
}
