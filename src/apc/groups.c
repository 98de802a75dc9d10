#include "apc/groups.h"

#include "apc/clone.h"
#include "apc/cost.h"
#include "apc/panels.h"
#include "apc/partition.h"
#include "apc/prefetch.h"
#include "apc/rings.h"
#include "apc/routine.h"
#include "apc/slices.h"
#include "infer/waist.h"
#include "pe/partial.h"

typedef struct {
    facts *known, *inside;
    slicing slice;
    term *step;
    int64_t rows; /* in each step */
    term *cost;
    term *columns; /* of the member in hand, or NULL for all */
} pass_down;

/* The statement that does those rows of a nest that are due, and lie from `from` up to `to`. */
static term *rows_between(const pass_down *p, cloner *c, term *due, term *from, term *to)
{
    c->most_rows = p->rows;
    term *first = FORM(W_MAX, due, from);
    term *end = FORM(W_MIN, FORM(W_ADD, due, term_integer(p->rows)), to);
    term *test = p->rows > 1 ? FORM(W_LT, first, end)
                             : FORM(W_AND, FORM(W_LE, from, due), FORM(W_LT, due, to));
    term *call =
        p->rows > 1 ? clone_rows(c, first, end, p->columns) : clone_rows(c, due, NULL, p->columns);
    return routine_simplified(p->inside, FORM(W_WHEN, FORM(W_AND, test, c->guard), call));
}

/* The first row of a slice is totalled afresh, and each later one from the row above it. That
   row is whole by then, since the partitions are in the order of their rows. */
static term *sliding_rows(const pass_down *p, term *nest, term *due, term *earliest, term *latest)
{
    const term *slide = nest->items[NEST_VALUE];
    term *indices = waist_binders(nest->items[NEST_OVER], BINDER_INDEX);
    term *above = FORM(W_SUB, indices->items[0], term_integer(1));
    above = waist_get(nest->items[NEST_TARGET], term_with(indices, 0, above));
    cloner afresh = clone_start(p->known, nest);
    afresh.name = text_format("%s at first", afresh.name);
    cloner later =
        clone_start(p->known, term_with(nest, NEST_VALUE, FORM(W_ADD, above, slide->items[2])));
    term *second = FORM(W_ADD, earliest, term_integer(1));
    return FORM(W_DO, rows_between(p, &afresh, due, earliest, FORM(W_MIN, latest, second)),
                rows_between(p, &later, due, second, latest));
}

static term *member_step(pass_down *p, const term *member)
{
    term *nest = member->items[MEMBER_STATEMENT];
    cloner c = clone_start(p->known, nest);
    p->cost = p->cost ? FORM(W_ADD, p->cost, cost_of_step(c.known, c.nest, 0))
                      : cost_of_step(c.known, c.nest, 0);
    if (term_is_integer(c.guard, 0))
        return LIST(term_word(W_DO));
    term *due = FORM(W_ADD, p->step, member->items[MEMBER_AHEAD]);
    term *earliest =
        FORM(W_MAX, FORM(W_SUB, p->slice.first, member->items[MEMBER_BEHIND]), term_integer(0));
    term *latest = FORM(W_MIN, FORM(W_ADD, p->slice.end, member->items[MEMBER_AHEAD]),
                        nest->items[NEST_OVER]->items[1]->items[BINDER_END]);

    if (nest->items[NEST_VALUE]->head == W_SLIDE)
        return sliding_rows(p, nest, due, earliest, latest);
    return rows_between(p, &c, due, earliest, latest);
}

/* Marks the rings, and gives them with the stage that is stored whole. */
static term *make_rings(const term *group, term *copy)
{
    term_vector targets = {0};
    terms_add_all(&targets,
                  waist_fields(term_last(group)->items[MEMBER_STATEMENT]->items[NEST_TARGET]), 0);
    for (int at = GROUP_MEMBERS; at < group->count - 1; at++) {
        term *const *member = group->items[at]->items;
        FOR_ITEMS (ring, waist_fields(member[MEMBER_STATEMENT]->items[NEST_TARGET])) {
            ring->notes->ring = LIST(member[MEMBER_ROWS], copy);
            terms_add(&targets, ring);
        }
    }
    return terms_form(W_TUPLE, &targets);
}

/* How many rows before a slice its pass must start. */
static int64_t lead_of(const term *group)
{
    int64_t lead = 0;
    FOR_ITEMS_FROM (member, group, GROUP_MEMBERS) {
        int64_t halo = member->items[MEMBER_BEHIND]->integer + member->items[MEMBER_AHEAD]->integer;
        lead = halo > lead ? halo : lead;
    }
    return lead;
}

term *groups_design(facts *known, const term *group, const span *part)
{
    const term *last = term_last(group)->items[MEMBER_STATEMENT];
    cloner c = clone_start_within(known, last, part);
    term *rows = slices_within(c.known, last->items[NEST_OVER], part)->items[1];
    pass_down p = {
        .known = c.known,
        .slice = {c.known, rows->items[BINDER_FIRST], rows->items[BINDER_END], NULL, NULL},
        .step = term_variable("step", VARIABLE_INDEX, term_word(W_I64)),
        .rows = group->items[GROUP_STEP]->integer};
    term *copy = term_integer(0);
    if (slices_are_wanted(last)) {
        p.slice = slices_of_axis(c.known, last->items[NEST_OVER], 0, part);
        copy = term_variable("thread", VARIABLE_INDEX, term_word(W_I64));
        copy->notes->bounds = LIST(term_integer(0), term_integer(INT32_MAX));
    }
    const slicing *s = &p.slice;
    bool has_rings = group->count > GROUP_MEMBERS + 1;
    term *targets = make_rings(group, copy);
    REMARK(known->engine, IN_STEPS, last->items[NEST_TARGET], group->items[GROUP_STEP]);
    if (s->start)
        clone_remark_slices(&c, has_rings ? REMARK_SLICED_WITH_RINGS : REMARK_SLICED, 0);
    int64_t lead = lead_of(group);
    p.step->notes->bounds = LIST(term_integer(-lead), term_integer(LARGEST_EXTENT));
    term *start = pe_simplify(s->known, FORM(W_SUB, s->first, term_integer(lead)));
    term *over = FORM(W_OVER, LIST(p.step, start, s->end));
    p.inside = facts_enter(s->known, over);
    panels tiles = panels_of(c.known, group);
    if (tiles.left)
        REMARK(known->engine, IN_PANELS, last->items[NEST_TARGET], term_integer(tiles.widest));
    term_vector steps = {0};
    for (int at = GROUP_MEMBERS; at < group->count; at++) {
        p.columns = tiles.left ? tiles.columns[at] : NULL;
        terms_add_all(&steps, prefetch_before(p.inside, group, at, p.step, p.columns), 1);
        terms_add(&steps, member_step(&p, group->items[at]));
    }
    term *call = routine_call(
        s->known, text_format("%s rows", c.name),
        text_format(has_rings
                        ? "%s, in one pass with the stages that it reads. Each of those runs a "
                          "little ahead, and keeps only a ring of its latest rows."
                        : "%s, row by row.",
                    c.name),
        NULL,
        panels_loop(c.known, &tiles, last->items[NEST_OVER]->items[2]->items[BINDER_END],
                    FORM(W_FOR, over, group->items[GROUP_STEP], terms_form(W_DO, &steps))));
    term *kind = term_symbol(has_rings ? "rings" : "rows");
    if (!s->start)
        return FORM(W_DESIGN, targets, c.guard, FORM(W_WORK, kind, call));
    term *cost = pe_simplify(c.known, p.cost);
    term *slices = has_rings ? FORM(W_SLICES, s->first, s->end, s->start, s->stop, cost, copy)
                             : slices_constraint(s, cost);
    return FORM(W_DESIGN, targets, c.guard, FORM(W_WORK, kind, call, slices));
}
