#include "apc/panels.h"

#include "apc/clone.h"
#include "apc/footprint.h"
#include "apc/partition.h"
#include "apc/rings.h"
#include "apc/routine.h"
#include "apc/rows.h"
#include "infer/backchain.h"
#include "infer/types.h"
#include "infer/waist.h"
#include "pe/partial.h"

static const term *nest_at(const term *group, int at)
{
    return group->items[at]->items[MEMBER_STATEMENT];
}

static int64_t bytes_per_column(const term *group)
{
    int64_t bytes = 0;
    for (int at = GROUP_MEMBERS; at < group->count - 1; at++) {
        FOR_ITEMS (ring, waist_fields(nest_at(group, at)->items[NEST_TARGET])) {
            int64_t pixel = element_bits(type_element(ring->type)->word) / 8;
            FOR_ITEMS_FROM (extent, type_shape(ring), 2)
                pixel *= extent->integer;
            bytes += pixel * group->items[at]->items[MEMBER_ROWS]->integer;
        }
    }
    return bytes;
}

/* How far each member is needed beyond the last one's columns; NULL if that is not known. */
static reach *halos_of(facts *known, const term *group)
{
    reach *halos = NEW_ARRAY(reach, group->count);
    for (int at = group->count - 2; at >= GROUP_MEMBERS; at--) {
        term *rings = waist_fields(nest_at(group, at)->items[NEST_TARGET]);
        for (int later = at + 1; later < group->count; later++) {
            term *const *reader = nest_at(group, later)->items;
            if (!waist_mentions_any(reader[NEST_VALUE], rings))
                continue;
            footprint reads = footprint_of(known, reader[NEST_OVER], reader[NEST_VALUE], rings);
            reach r = footprint_along(&reads, 1);
            if (!r.is_known)
                return NULL;
            if (halos[later].low + r.low < halos[at].low)
                halos[at].low = halos[later].low + r.low;
            if (halos[later].high + r.high > halos[at].high)
                halos[at].high = halos[later].high + r.high;
        }
    }
    return halos;
}

panels panels_of(facts *known, const term *group)
{
    for (int at = GROUP_MEMBERS; at < group->count; at++)
        if (rows_axis(known->engine, nest_at(group, at)->items[NEST_OVER]) != 0 ||
            partition_has_triangles(nest_at(group, at)))
            return (panels){0};
    const term *widest = backchain_which(
        known->engine, QUESTION("widest-panel", term_integer(bytes_per_column(group))));
    const reach *halos = widest && widest->kind == TERM_INTEGER ? halos_of(known, group) : NULL;
    if (!halos)
        return (panels){0};
    const term *column = nest_at(group, group->count - 1)->items[NEST_OVER]->items[2];
    panels p = {clone_bound("left", column->items[BINDER_INDEX]),
                clone_bound("right", column->items[BINDER_INDEX]), widest->integer,
                NEW_ARRAY(term *, group->count)};
    for (int at = GROUP_MEMBERS; at < group->count; at++) {
        term *first =
            FORM(W_MAX, FORM(W_ADD, p.left, term_integer(halos[at].low)), term_integer(0));
        p.columns[at] =
            pe_simplify(known, LIST(first, FORM(W_ADD, p.right, term_integer(halos[at].high))));
    }
    return p;
}

/* The last panel takes in what would be too narrow a one after it. */
term *panels_loop(facts *known, const panels *p, term *width, term *pass)
{
    if (!p->left)
        return pass;
    term *widest = term_integer(p->widest);
    term *latest = pe_simplify(
        known, FORM(W_MAX, FORM(W_SUB, width, term_integer(p->widest / 4)), term_integer(1)));
    term *next = FORM(W_ADD, p->left, widest);
    term *right = FORM(W_IF, FORM(W_LT, next, latest), next, width);
    return FORM(W_FOR, FORM(W_OVER, LIST(p->left, term_integer(0), latest)), widest,
                FORM(W_DO, FORM(W_DEFINE, p->right, right), pass));
}
