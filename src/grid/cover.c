#include "grid/cover.h"

#include "apc/cost.h"
#include "apc/layout.h"
#include "apc/margins.h"
#include "apc/networks.h"
#include "apc/routine.h"
#include "grid/bundles.h"
#include "infer/backchain.h"
#include "infer/types.h"
#include "infer/waist.h"
#include "pe/partial.h"
#include "pe/sums.h"

static term *plus(term *t, int64_t amount)
{
    return FORM(W_ADD, t, term_integer(amount));
}

static term *times(int64_t factor, term *t)
{
    return FORM(W_MUL, term_integer(factor), t);
}

static int first_side(const tiling *t)
{
    return t->box.axes[ROWS] < 0 ? COLUMNS : ROWS;
}

static term *const *binder_on(const tiling *t, const term *over, int side)
{
    return over->items[t->box.axes[side] + 1]->items;
}

static term *start_of(const tiling *t, const region *r, int side)
{
    return plus(times(t->size[side], t->blocks[side]), -r->behind[side]);
}

tiling cover_start(kernel *k, box b, const term *over, const int64_t size[SIDES])
{
    tiling t = {.kernel = k, .box = b, .size = {size[ROWS], size[COLUMNS]}};
    term *planes = box_planes(b, over);
    kernel_spread(k, GRID_Z, planes);
    t.planes = waist_binders(term_cons(term_word(W_OVER), planes), BINDER_INDEX);
    for (int side = first_side(&t); side < SIDES; side++) {
        term *extent = binder_on(&t, over, side)[BINDER_END];
        t.blocks[side] =
            kernel_block(k, side == ROWS ? GRID_Y : GRID_X, kernel_parts(extent, size[side]));
        preface_assume(&k->head, FORM(W_LT, times(size[side], t.blocks[side]), extent));
    }
    return t;
}

/* Elements in shared memory */

/* `variables` are indices of the whole loop, and `meanings` give them from the tile's corner. */
typedef struct {
    const tiling *tiling;
    term *variables, *meanings;
    term_table done;
} relocation;

static term *place_in_tile(const relocation *r, const resident *stage, const term *indices)
{
    const tiling *t = r->tiling;
    term *place = term_integer(0);
    for (int side = first_side(t); side < SIDES; side++)
        place =
            FORM(W_ADD, times(stage->region.size[side], place),
                 FORM(W_SUB, indices->items[t->box.axes[side]], start_of(t, &stage->region, side)));
    for (int axis = t->box.axes[COLUMNS] + 1; axis < indices->count; axis++)
        place = FORM(W_ADD, FORM(W_MUL, stage->over->items[axis + 1]->items[BINDER_END], place),
                     indices->items[axis]);
    return waist_substitute(place, r->variables, r->meanings);
}

static term *reading_tiles(void *context, term *t)
{
    relocation *r = context;
    term *result = t->count && t->head != W_ARRAY ? table_get(&r->done, t) : t;
    if (result)
        return result;
    result = term_map(t, reading_tiles, r);
    const resident *stage = t->head == W_GET ? table_get(&r->tiling->residents, t->items[1]) : NULL;
    if (stage)
        result = FORM(W_GET, stage->tile, place_in_tile(r, stage, term_rest(result, 2)));
    return table_put(&r->done, t, term_inherit(result, t));
}

/* What is done with the value of one element. */
static term *finish(relocation *r, facts *inside, const cover_job *job, term *places, term *value)
{
    value = reading_tiles(r, value);
    if (!job->target)
        return job->finish(job, inside, value);
    const term *arrays = waist_fields(job->target);
    const resident *stage = table_get(&r->tiling->residents, arrays->items[0]);
    if (!stage)
        return layout_stores(inside, job->target, places, value);
    term_vector tiles = {0};
    FOR_ITEMS (array, arrays)
        terms_add(&tiles, ((const resident *)table_get(&r->tiling->residents, array))->tile);
    term *tuple = terms_form(W_TUPLE, &tiles);
    return layout_stores(inside, job->target->head == W_TUPLE ? tuple : tuple->items[1],
                         LIST(place_in_tile(r, stage, places)), value);
}

/* The job's indices, with those of the tile's plane. */
static term *places_of(const tiling *t, const cover_job *job)
{
    term *places = waist_binders(job->over, BINDER_INDEX);
    for (int axis = 0; axis < t->box.planes; axis++)
        places = term_with(places, axis, t->planes->items[axis]);
    return places;
}

static term *value_at(const cover_job *job, term *value, term *places)
{
    return waist_substitute(value, waist_binders(job->over, BINDER_INDEX), places);
}

static term *channels_of(const tiling *t, const cover_job *job)
{
    return term_cons(term_word(W_OVER), box_channels(t->box, job->over));
}

/* Any region: what lies inside the loop, an element at a time. */

static term *cover_anywhere(const tiling *t, facts *known, const cover_job *job)
{
    static const char *const names[SIDES][2] = {{"top", "height"}, {"left", "width"}};
    const region *r = &job->region;
    preface outer = {.known = known};
    term *firsts[SIDES] = {0}, *counts[SIDES] = {term_integer(1)};
    for (int side = first_side(t); side < SIDES; side++) {
        term *start = start_of(t, r, side);
        term *end =
            FORM(W_MIN, plus(start, r->size[side]), binder_on(t, job->over, side)[BINDER_END]);
        firsts[side] = pe_simplify(known, FORM(W_MAX, start, term_integer(0)));
        if (firsts[side]->count)
            firsts[side] = preface_define(&outer, kernel_index(names[side][0]), firsts[side]);
        counts[side] =
            pe_simplify(known, FORM(W_MAX, FORM(W_SUB, end, firsts[side]), term_integer(0)));
        if (counts[side]->count)
            counts[side] = preface_define(&outer, kernel_small(names[side][1], 0, r->size[side]),
                                          counts[side]);
    }

    term *turn = kernel_small("turn", 0, r->size[ROWS] * r->size[COLUMNS]);
    term *is_wide = FORM(W_LT, term_integer(0), counts[COLUMNS]);
    preface inner = {.known = facts_assume(known, is_wide)};
    term *places = places_of(t, job);
    for (int side = first_side(t); side < SIDES; side++) {
        term *const *binder = binder_on(t, job->over, side);
        term *step = side == ROWS            ? FORM(W_DIV, turn, counts[COLUMNS])
                     : first_side(t) == ROWS ? FORM(W_MOD, turn, counts[COLUMNS])
                                             : turn;
        term *index = preface_define(&inner, kernel_index(binder[BINDER_INDEX]->text),
                                     FORM(W_ADD, firsts[side], step));
        preface_assume(&inner, FORM(W_LT, index, binder[BINDER_END]));
        places = term_with(places, t->box.axes[side], index);
    }
    term *none = term_list(NULL, 0);
    facts *inside = facts_enter(inner.known, channels_of(t, job));
    term *value = sums_regroup(kernel_clone(inside, value_at(job, job->value, places)));
    term *step = finish(&(relocation){t, none, none, {0}}, inside, job, places, value);
    term *body = preface_before(&inner, routine_loops(channels_of(t, job), step));
    term *count = pe_simplify(known, FORM(W_MUL, counts[ROWS], counts[COLUMNS]));
    return preface_before(&outer,
                          kernel_by_turns(t->kernel, turn, count, FORM(W_GIVEN, is_wide, body)));
}

/* A region in the centre */

typedef struct {
    term *low[SIDES], *end[SIDES]; /* of the indices at which no border test is needed */
    term *value;                   /* simplified for those */
    int64_t steps[SIDES];          /* the rows and columns that a thread does together */
} centre;

/* Copies of a loop would share nothing, so a body with one counts as vast. */
static term *size_of(engine *e, box b, const term *over, term *value)
{
    int64_t size = waist_size(value) + cost_of_value(e, value);
    return term_integer(waist_has_reduction(value) ? INT32_MAX : size * box_channel_count(b, over));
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
    return answer(e, QUESTION("run-length", term_integer(bits),
                              term_symbol(is_shared ? "shared" : "global"),
                              size_of(e, box_of(e, over, 0), over, value)));
}

static centre centre_of(const tiling *t, facts *known, const cover_job *job)
{
    engine *e = known->engine;
    centre c = {.value = job->value, .steps = {1, job->run}};
    term *over = job->over;
    for (int side = first_side(t); side < SIDES; side++) {
        term *const *binder = binder_on(t, job->over, side);
        margins m = margins_of(known, over, t->box.axes[side], c.value, MARGINS_OF_TILES);
        c.low[side] = m.low;
        c.end[side] = pe_simplify(known, FORM(W_SUB, binder[BINDER_END], m.high));
        over = term_with(over, t->box.axes[side] + 1,
                         LIST(binder[BINDER_INDEX], c.low[side], c.end[side]));
        c.value = pe_simplify(facts_enter(known, over), c.value);
    }
    const int64_t *size = job->region.size;
    term *turns = term_integer(size[ROWS] * size[COLUMNS] / job->run / t->kernel->threads);
    int64_t band = answer(e, QUESTION("band-height", term_integer(job->run),
                                      size_of(e, t->box, job->over, c.value), turns));
    while (size[ROWS] % band || t->size[ROWS] % band)
        band--;
    c.steps[ROWS] = band;
    return c;
}

static term *is_in_centre(const tiling *t, const cover_job *job, const centre *c)
{
    term_vector conditions = {0};
    for (int side = first_side(t); side < SIDES; side++) {
        term *start = start_of(t, &job->region, side);
        terms_add(&conditions, FORM(W_LE, c->low[side], start));
        terms_add(&conditions, FORM(W_LE, plus(start, job->region.size[side]), c->end[side]));
    }
    return waist_all(terms_list(&conditions));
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
                          term *corner)
{
    const tiling *t = r->tiling;
    int64_t counts[HIGHEST_RANK] = {1, 1, 1, 1, 1, 1};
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
    const term *regrouped = sums_regroup(terms_list(&values));
    for (int k = 0; k < places.count; k++)
        terms_add(&statements, finish(r, inside, job, places.items[k], regrouped->items[k]));
    return routine_loops(loops, networks_open(terms_form(W_DO, &statements)));
}

/* Indices are written as multiples of a thread's steps, which shows their parity and alignment. */
static term *cover_centre(const tiling *t, facts *known, const cover_job *job, const centre *c,
                          bundler *bundles)
{
    static const char *const names[SIDES][2] = {{"down", "band"}, {"across", "run"}};
    const region *r = &job->region;
    int64_t counts[SIDES] = {r->size[ROWS] / c->steps[ROWS], r->size[COLUMNS] / c->steps[COLUMNS]};
    term *turn = kernel_small("turn", 0, counts[ROWS] * counts[COLUMNS] - 1);
    term *corner = places_of(t, job);
    preface p = {.known = known};
    term_vector variables = {0}, meanings = {0};
    for (int side = first_side(t); side < SIDES; side++) {
        int64_t step = c->steps[side], behind = r->behind[side];
        term *local =
            preface_define(&p, kernel_small(names[side][0], 0, counts[side] - 1),
                           FORM(side == ROWS ? W_DIV : W_MOD, turn, term_integer(counts[COLUMNS])));
        term *meaning = plus(FORM(W_ADD, times(t->size[side] / step, t->blocks[side]), local),
                             -(behind / step));
        const term *index = binder_on(t, job->over, side)[BINDER_INDEX];
        term *variable =
            preface_define(&p, kernel_index(step > 1 ? names[side][1] : index->text), meaning);
        term *first = pe_simplify(known, plus(times(step, variable), -(behind % step)));
        preface_assume(&p, FORM(W_LE, c->low[side], first));
        preface_assume(&p, FORM(W_LE, plus(first, step), c->end[side]));
        corner = term_with(corner, t->box.axes[side], first);
        terms_add(&variables, variable);
        terms_add(&meanings, meaning);
    }
    relocation moved = {t, terms_list(&variables), terms_list(&meanings), {0}};
    term *body = bundles_form(bundles, p.known, each_element(&moved, p.known, job, c, corner));
    return kernel_by_turns(t->kernel, turn, term_integer(counts[ROWS] * counts[COLUMNS]),
                           preface_before(&p, body));
}

static term *centre_call(const tiling *t, facts *known, const cover_job *job, const centre *c)
{
    bundler bundles = bundles_start();
    term *body = cover_centre(t, known, job, c, &bundles);
    const char *share = c->steps[ROWS] * c->steps[COLUMNS] == 1
                            ? ""
                            : text_format(" A thread does %d by %d elements at a time.",
                                          (int)c->steps[ROWS], (int)c->steps[COLUMNS]);
    term *call =
        routine_call(known, text_format("%s centre", job->name),
                     text_format("%s: a whole tile, far from any border.%s", job->name, share),
                     term_word(W_DEVICE), body);
    return bundles_dispatch(&bundles, known->engine, call);
}

term *cover_region(const tiling *t, facts *known, const cover_job *job)
{
    centre c = centre_of(t, known, job);
    term *test = pe_simplify(known, is_in_centre(t, job, &c));
    if (term_is_integer(test, 0) ||
        (c.steps[ROWS] * c.steps[COLUMNS] == 1 &&
         waist_size(c.value) == waist_size(pe_simplify(facts_enter(known, job->over), job->value))))
        return cover_anywhere(t, known, job);
    term *inner = centre_call(t, facts_assume(known, test), job, &c);
    if (term_is_integer(test, 1))
        return inner;
    return FORM(W_WHEN, test, inner,
                routine_call(known, text_format("%s border", job->name),
                             text_format("%s: any tile, with every border test.", job->name),
                             term_word(W_DEVICE), cover_anywhere(t, known, job)));
}
