#include "apc/footprint.h"

#include "infer/prove.h"
#include "infer/types.h"
#include "infer/waist.h"

static const reach in_place = {.is_known = true};

static reach hull(reach a, reach b)
{
    return (reach){a.is_known && b.is_known, a.low < b.low ? a.low : b.low,
                   a.high > b.high ? a.high : b.high};
}

static reach reach_of_sum(facts *known, term *place, term *index)
{
    enum { FARTHEST = 1 << 20 };
    linear ahead = linear_gap(known, index, place, 0);
    linear behind = linear_gap(known, place, index, 0);
    int64_t low = exact_saturate(linear_least(known, &ahead));
    int64_t high = exact_saturate(exact_negate(linear_least(known, &behind)));
    return low > -FARTHEST && high < FARTHEST ? (reach){true, low, high} : (reach){0};
}

/* How far the binder's index can pass `limit`, upwards for a minimum or downwards for a maximum. */
static reach reach_of_limit(facts *known, word operation, term *limit, const term *binder)
{
    term *last = FORM(W_SUB, binder->items[BINDER_END], term_integer(1));
    term *index = binder->items[BINDER_INDEX];
    if (prove(known, operation == W_MIN ? FORM(W_LE, index, limit) : FORM(W_LE, limit, index)))
        return in_place;
    return hull(in_place, reach_of_sum(known, limit,
                                       operation == W_MIN ? last : binder->items[BINDER_FIRST]));
}

reach footprint_reach(facts *known, term *place, const term *binder, term *extent)
{
    reach r = reach_of_sum(known, place, binder->items[BINDER_INDEX]);
    if (r.is_known && r.low == r.high)
        return r;
    /* A limit on the far side of the index only brings the place nearer to it. */
    for (int limit = 1; limit <= 2 && (place->head == W_MIN || place->head == W_MAX); limit++) {
        reach other = reach_of_limit(known, place->head, place->items[limit], binder);
        if (other.is_known)
            other = hull(other, footprint_reach(known, place->items[3 - limit], binder, extent));
        if (other.is_known && (!r.is_known || other.high - other.low < r.high - r.low))
            r = other;
    }
    if (place->head != W_IF)
        return r;
    /* So does a border that folds the place back, though perhaps from the other side. */
    r = footprint_reach(known, place->items[2], binder, extent);
    const term *otherwise = place->items[3];
    if (otherwise->head != W_TAGGED || !term_is_symbol(otherwise->items[1], "folded"))
        return hull(r, footprint_reach(known, place->items[3], binder, extent));
    /* That holds for an index inside the array. One past its end is further away by that much. */
    reach beyond = reach_of_limit(known, W_MIN, FORM(W_SUB, extent, term_integer(1)), binder);
    r = hull(r, (reach){beyond.is_known, -r.high, -r.low});
    return (reach){r.is_known, r.low + 2 * beyond.low, r.high - beyond.low};
}

typedef struct {
    const term *over, *arrays;
    term_table seen;
    footprint reads;
    term_vector gets; /* one for each of those */
} search;

static void find_reads(search *s, facts *known, term *t)
{
    if (!t->count || !waist_mentions_any(t, s->arrays) || !table_visit(&s->seen, t))
        return;
    if (t->head == W_GET && term_find(s->arrays, t->items[1]) >= 0) {
        reach *axes = NEW_ARRAY(reach, s->over->count - 1);
        for (int axis = 0; axis < s->over->count - 1 && axis + 2 < t->count; axis++)
            axes[axis] = footprint_reach(known, t->items[axis + 2], s->over->items[axis + 1],
                                         type_shape(t->items[1])->items[axis]);
        PUSH(s->reads, axes);
        terms_add(&s->gets, t);
    }
    for (int at = 0; at < t->count; at++) {
        bool is_inside = t->head == W_REDUCE && at != LOOP_OVER && at != REDUCE_ZERO;
        find_reads(s, is_inside ? facts_enter(known, t->items[LOOP_OVER]) : known, t->items[at]);
    }
}

footprint footprint_of(facts *known, const term *over, term *body, const term *arrays)
{
    search s = {.over = over, .arrays = arrays};
    find_reads(&s, facts_enter(known, over), body);
    return s.reads;
}

term *footprint_stray(facts *known, const term *over, term *body, const term *arrays, int axis)
{
    search s = {.over = over, .arrays = arrays};
    find_reads(&s, facts_enter(known, over), body);
    for (int i = 0; i < s.reads.count; i++)
        if (!s.reads.items[i][axis].is_known && axis + 2 < s.gets.items[i]->count)
            return s.gets.items[i]->items[axis + 2];
    return NULL;
}

reach footprint_along(const footprint *reads, int axis)
{
    reach all = in_place;
    for (int i = 0; i < reads->count; i++)
        all = hull(all, reads->items[i][axis]);
    return all;
}
