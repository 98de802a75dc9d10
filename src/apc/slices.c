#include "apc/slices.h"

#include "apc/clone.h"
#include "apc/partition.h"
#include "infer/waist.h"
#include "pe/partial.h"

term *slices_within(facts *known, term *over, const span *part)
{
    if (!part)
        return over;
    term *const *binder = over->items[part->axis + 1]->items;
    term *ends = pe_simplify(known, LIST(FORM(W_MAX, part->first, binder[BINDER_FIRST]),
                                         FORM(W_MIN, part->end, binder[BINDER_END])));
    return term_with(over, part->axis + 1, term_cons(binder[BINDER_INDEX], ends));
}

slicing slices_of_binder(facts *known, const term *binder)
{
    slicing s = {.first = clone_bound("first", binder->items[BINDER_INDEX]),
                 .end = clone_bound("end", binder->items[BINDER_INDEX]),
                 .start = binder->items[BINDER_FIRST],
                 .stop = binder->items[BINDER_END]};
    s.known =
        facts_assume(known, waist_all(LIST(FORM(W_LE, s.start, s.first), FORM(W_LT, s.first, s.end),
                                           FORM(W_LE, s.end, s.stop))));
    return s;
}

slicing slices_of_axis(facts *known, term *over, int axis, const span *part)
{
    slicing s = slices_of_binder(known, over->items[axis + 1]);
    const term *binder = slices_within(known, over, part)->items[axis + 1];
    s.start = binder->items[BINDER_FIRST];
    s.stop = binder->items[BINDER_END];
    return s;
}

term *slices_constraint(const slicing *s, term *cost)
{
    return FORM(W_SLICES, s->first, s->end, s->start, s->stop, cost);
}

bool slices_are_wanted(const term *nest)
{
    FOR_ITEMS_FROM (partition, nest, NEST_PARTITIONS)
        if (clone_constraint(partition, W_SLICES))
            return true;
    return false;
}
