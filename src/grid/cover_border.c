/* The border is a frame: what the region has of the loop, less a hole where its central patches
   are. The threads take its elements by turns, first those of the rows that the hole misses, and
   then those to either side of it. So a thin frame takes one turn, however it lies. */
#include "apc/routine.h"
#include "grid/coverer.h"
#include "pe/partial.h"
#include "pe/sums.h"

/* One side of the frame. */
typedef struct {
    term *first, *length;
    term *before, *hole; /* the elements before the hole, and those in it */
} flank;

static term *clamped(term *t, term *low, term *high)
{
    return FORM(W_MAX, FORM(W_MIN, t, high), low);
}

/* `value`, under a name unless it is plain already. */
static term *named(preface *p, term *variable, term *value)
{
    value = pe_simplify(p->known, value);
    return value->count ? preface_define(p, variable, value) : value;
}

static flank flank_of(preface *p, const tiling *t, const cover_job *job, const centre *c, int side)
{
    static const char *const names[SIDES][5] = {
        {"top", "height", "first_band", "hole_y", "hole_height"},
        {"left", "width", "first_run", "hole_x", "hole_width"}};
    const char *const *name = names[side];
    int64_t size = job->region.size[side], step = c->steps[side];
    term *zero = term_integer(0), *start = start_of(t, &job->region, side);
    term *least = zero, *extent = binder_on(t, job->over, side)[BINDER_END];
    cover_confine(t, job, side, &least, &extent);
    term *end = FORM(W_MIN, plus(start, size), extent);
    flank s = {.first = named(p, kernel_index(name[0]), FORM(W_MAX, start, least))};
    s.length =
        named(p, kernel_small(name[1], 0, size), FORM(W_MAX, FORM(W_SUB, end, s.first), zero));

    term *low = clamped(FORM(W_SUB, c->low[side], start), zero, term_integer(size));
    term *high = clamped(FORM(W_SUB, c->end[side], start), zero, term_integer(size));
    term *first_patch = named(p, kernel_small(name[2], 0, size / step), kernel_parts(low, step));
    term *patches = FORM(W_SUB, FORM(W_DIV, high, term_integer(step)), first_patch);
    term *offset = FORM(W_SUB, FORM(W_ADD, start, times(step, first_patch)), s.first);
    s.before = named(p, kernel_small(name[3], 0, size), FORM(W_MAX, offset, zero));
    s.hole = named(p, kernel_small(name[4], 0, size), times(step, FORM(W_MAX, patches, zero)));
    return s;
}

/* The place of the element that has `offset` others of the frame before it, across the hole. */
static term *skipping(const flank *s, term *offset)
{
    return FORM(W_IF, FORM(W_LT, offset, s->before), offset, FORM(W_ADD, offset, s->hole));
}

term *cover_border(const tiling *t, facts *known, const cover_job *job, const centre *c)
{
    const int64_t *size = job->region.size;
    term *zero = term_integer(0), *one = term_integer(1);
    preface outer = {.known = known};
    flank rows =
        first_side(t) == ROWS ? flank_of(&outer, t, job, c, ROWS) : (flank){zero, one, zero, one};
    flank columns = flank_of(&outer, t, job, c, COLUMNS);
    int64_t area = size[ROWS] * size[COLUMNS];
    term *sides = FORM(W_SUB, columns.length, columns.hole);
    term *whole_rows = named(&outer, kernel_small("in_whole_rows", 0, area),
                             FORM(W_MUL, FORM(W_SUB, rows.length, rows.hole), columns.length));
    term *count = pe_simplify(known, FORM(W_ADD, whole_rows, FORM(W_MUL, rows.hole, sides)));

    term *turn = kernel_small("turn", 0, area), *places = cover_places(t, job);
    preface inner = {.known = known};
    term *offsets[SIDES] = {NULL, skipping(&columns, turn)};
    if (first_side(t) == ROWS) {
        term *is_beside =
            named(&inner, kernel_small("is_beside", 0, 1), FORM(W_LE, whole_rows, turn));
        term *nth = named(&inner, kernel_small("nth", 0, area),
                          FORM(W_IF, is_beside, FORM(W_SUB, turn, whole_rows), turn));
        term *row = named(&inner, kernel_small("in_row", 1, size[COLUMNS]),
                          FORM(W_IF, is_beside, sides, columns.length));
        term *y = named(&inner, kernel_small("y", 0, size[ROWS]), FORM(W_DIV, nth, row));
        term *x = named(&inner, kernel_small("x", 0, size[COLUMNS]), FORM(W_MOD, nth, row));
        offsets[ROWS] = FORM(W_IF, is_beside, FORM(W_ADD, rows.before, y), skipping(&rows, y));
        offsets[COLUMNS] = FORM(W_IF, is_beside, skipping(&columns, x), x);
    }
    for (int side = first_side(t); side < SIDES; side++) {
        term *const *binder = binder_on(t, job->over, side);
        term *index =
            preface_define(&inner, kernel_index(binder[BINDER_INDEX]->text),
                           FORM(W_ADD, side == ROWS ? rows.first : columns.first, offsets[side]));
        preface_assume(&inner, FORM(W_LT, index, binder[BINDER_END]));
        places = term_with(places, t->box.axes[side], index);
    }
    term *none = term_list(NULL, 0);
    facts *inside = facts_enter(inner.known, channels_of(t, job));
    term *value = sums_regroup(kernel_clone(inside, value_at(job, job->value, places)));
    term *step = cover_finish(&(relocation){t, none, none, {0}}, inside, job, places, value);
    term *body = preface_before(&inner, routine_loops(channels_of(t, job), step));
    return preface_before(&outer, kernel_by_turns(t->kernel, turn, count, body));
}
