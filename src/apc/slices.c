#include "apc/slices.h"

#include "apc/clone.h"
#include "apc/partition.h"
#include "infer/waist.h"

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
