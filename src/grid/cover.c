#include "apc/layout.h"
#include "apc/remarks.h"
#include "apc/routine.h"
#include "grid/coverer.h"
#include "pe/partial.h"

/* The number of the tile in hand, among those of this size that hold some of the rows. */
static term *tile_among(kernel *k, grid_direction direction, int64_t size, const span *rows)
{
    term *first = FORM(W_DIV, rows->first, term_integer(size));
    term *block = kernel_block(k, direction, FORM(W_SUB, kernel_parts(rows->end, size), first));
    return preface_define(&k->head, kernel_index("tile"), FORM(W_ADD, first, block));
}

tiling cover_start(kernel *k, box b, term *over, const int64_t size[SIDES], const span *rows)
{
    tiling t = {.kernel = k, .box = b, .size = {size[ROWS], size[COLUMNS]}, .rows = rows};
    term *planes = box_planes(b, kernel_within(over, rows));
    kernel_spread(k, GRID_Z, planes);
    t.planes = waist_binders(term_cons(term_word(W_OVER), planes), BINDER_INDEX);
    for (int side = first_side(&t); side < SIDES; side++) {
        term *extent = binder_on(&t, over, side)[BINDER_END];
        grid_direction direction = side == ROWS ? GRID_Y : GRID_X;
        t.blocks[side] = rows && rows->axis == b.axes[side]
                             ? tile_among(k, direction, size[side], rows)
                             : kernel_block(k, direction, kernel_parts(extent, size[side]));
        preface_assume(&k->head, FORM(W_LT, times(size[side], t.blocks[side]), extent));
    }
    return t;
}

overhang cover_overhang(box b, const int64_t size[SIDES], const region *r, int axis)
{
    if (axis < b.planes)
        return (overhang){axis, 0, 0};
    int of_tile = axis == b.axes[COLUMNS] ? COLUMNS : ROWS, side = along(r, of_tile);
    return (overhang){b.axes[side], r->behind[side],
                      r->size[side] - r->behind[side] - size[of_tile]};
}

void cover_confine(const tiling *t, const cover_job *job, int side, term **low, term **end)
{
    if (!t->rows)
        return;
    overhang o = cover_overhang(t->box, t->size, &job->region, t->rows->axis);
    if (o.axis != t->box.axes[side])
        return;
    facts *known = t->kernel->head.known;
    *low = pe_simplify(known, FORM(W_MAX, *low, plus(t->rows->first, -o.behind)));
    *end = pe_simplify(known, FORM(W_MIN, *end, plus(t->rows->end, o.ahead)));
}

/* Elements in shared memory */

static term *place_in_tile(const relocation *r, const resident *stage, const term *indices)
{
    const tiling *t = r->tiling;
    term *place = term_integer(0);
    for (int side = first_side(t); side < SIDES; side++)
        place =
            FORM(W_ADD, times(stage->region.size[side] + stage->region.is_crossed, place),
                 FORM(W_SUB, indices->items[t->box.axes[side]], start_of(t, &stage->region, side)));
    for (int axis = t->box.axes[COLUMNS] + 1; axis < indices->count; axis++)
        place = FORM(W_ADD, FORM(W_MUL, stage->over->items[axis + 1]->items[BINDER_END], place),
                     indices->items[axis]);
    return waist_substitute(place, r->variables, r->meanings);
}

term *cover_reading_tiles(void *context, term *t)
{
    relocation *r = context;
    term *result = t->count && t->head != W_ARRAY ? table_get(&r->done, t) : t;
    if (result)
        return result;
    result = term_map(t, cover_reading_tiles, r);
    const resident *stage = t->head == W_GET ? table_get(&r->tiling->residents, t->items[1]) : NULL;
    if (stage)
        result = FORM(W_GET, stage->tile, place_in_tile(r, stage, term_rest(result, 2)));
    return table_put(&r->done, t, term_inherit(result, t));
}

term *cover_finish(relocation *r, facts *inside, const cover_job *job, term *places, term *value)
{
    value = cover_reading_tiles(r, value);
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

term *cover_places(const tiling *t, const cover_job *job)
{
    term *places = waist_binders(job->over, BINDER_INDEX);
    for (int axis = 0; axis < t->box.planes; axis++)
        places = term_with(places, axis, t->planes->items[axis]);
    return places;
}

/* A whole region */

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

static bool leaves_border(const tiling *t, const cover_job *job, const centre *c)
{
    bool leaves = false;
    for (int side = first_side(t); side < SIDES; side++)
        leaves |= c->steps[side] > 1 || !term_is_integer(c->low[side], 0) ||
                  c->end[side] != binder_on(t, job->over, side)[BINDER_END];
    return leaves;
}

static term *part_call(facts *known, const cover_job *job, const char *part, const char *comment,
                       term *body)
{
    return routine_call(known, text_format("%s %s", job->name, part),
                        text_format("%s: %s", job->name, comment), term_word(W_DEVICE), body);
}

static term *pair(const int64_t sides[SIDES])
{
    return LIST(term_integer(sides[ROWS]), term_integer(sides[COLUMNS]));
}

term *cover_region(const tiling *t, facts *known, const cover_job *job)
{
    centre c = cover_find_centre(t, known, job);
    if (job->target)
        REMARK(known->engine, COVERED, job->target, c.over, c.value, pair(t->size), pair(c.steps),
               pair(job->region.behind), pair(job->region.size));
    bundler bundles = bundles_start();
    term *test = pe_simplify(known, is_in_centre(t, job, &c));
    bool has_border = leaves_border(t, job, &c) && !term_is_integer(test, 1);
    term *is_inside = has_border && test->count ? kernel_small("is_inside", 0, 1) : NULL;
    term *inner = cover_centre(t, known, job, &c, is_inside, &bundles);
    if (!has_border && !bundles.arrays.count)
        return inner;
    const char *comment = text_format("what needs no border tests, %d by %d elements at a time.",
                                      (int)c.steps[ROWS], (int)c.steps[COLUMNS]);
    if (inner->count > 1)
        inner = bundles_dispatch(&bundles, known->engine,
                                 part_call(known, job, "centre", comment, inner));
    if (!has_border)
        return inner;
    term *outer = part_call(known, job, "border", "the rest of the tile, with every border test.",
                            cover_border(t, known, job, &c));
    if (!is_inside)
        return FORM(W_DO, inner, outer);
    return FORM(W_DO, FORM(W_DEFINE, is_inside, test), inner,
                FORM(W_WHEN, FORM(W_NOT, is_inside), outer));
}
