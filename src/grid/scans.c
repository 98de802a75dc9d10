#include "grid/scans.h"

#include "apc/layout.h"
#include "apc/routine.h"
#include "grid/box.h"
#include "grid/kernel.h"
#include "grid/regrouping.h"
#include "infer/backchain.h"
#include "infer/waist.h"
#include "pe/partial.h"

typedef struct {
    kernel kernel;
    term *target, *loop, *function, *identity;
    partial_type held;
    term *tile; /* two halves, which the levels of the tree fill by turns */
    term *carry;
    int64_t run;
} scanner;

static term *prepared(facts *known, term *value)
{
    return layout_loads(known, kernel_clone(known, value));
}

static term *named(const scanner *s, facts *known, term_vector *statements, const char *name,
                   term *value)
{
    term *variable = term_variable(name, VARIABLE_PARAMETER, term_word(s->held.type));
    variable->notes->bounds = s->held.bounds;
    terms_add(statements, FORM(W_DEFINE, variable, prepared(known, value)));
    return variable;
}

/* What lies `apart` threads before, in one half of the tile. */
static term *earlier(const scanner *s, term *half, term *apart)
{
    term *thread = s->kernel.thread;
    term *place = FORM(W_MAX, FORM(W_SUB, thread, apart), term_integer(0));
    return FORM(W_IF, FORM(W_LT, thread, apart), s->identity,
                FORM(W_GET, s->tile, FORM(W_ADD, half, place)));
}

/* Turns each thread's total, in the first half, into that of all the threads up to it. Returns
   where those are. */
static term *add_tree(const scanner *s, facts *known, term_vector *statements)
{
    const kernel *k = &s->kernel;
    int64_t levels = kernel_levels(k);
    term *level = kernel_small("level", 0, levels - 1), *threads = term_integer(k->threads);
    preface p = {.known = known};
    term *from = preface_define(&p, kernel_small("half", 0, k->threads),
                                FORM(W_MUL, threads, FORM(W_MOD, level, term_integer(2))));
    term *apart = preface_define(&p, kernel_small("apart", 1, k->threads / 2),
                                 FORM(W_SHL, term_integer(1), level));
    term *total = waist_apply(s->function, earlier(s, from, apart),
                              FORM(W_GET, s->tile, FORM(W_ADD, from, k->thread)));
    term *store = layout_stores(known, s->tile,
                                LIST(FORM(W_ADD, FORM(W_SUB, threads, from), k->thread)), total);
    terms_add(statements,
              routine_loops(FORM(W_OVER, LIST(level, term_integer(0), term_integer(levels))),
                            FORM(W_DO, preface_before(&p, store), kernel_barrier(k))));
    return term_integer(levels % 2 * k->threads);
}

/* One stretch, of which this thread's part starts at `first`. */
static term *stretch_from(const scanner *s, facts *known, term *first)
{
    const kernel *k = &s->kernel;
    int axis = (int)s->loop->items[SCAN_AXIS]->integer;
    const term *over = s->loop->items[LOOP_OVER];
    term *indices = waist_binders(over, BINDER_INDEX);
    term *length = over->items[axis + 1]->items[BINDER_END];
    term_vector statements = {0}, places = {0}, totals = {0};
    for (int64_t offset = 0; offset < s->run; offset++) {
        term *place = pe_simplify(known, FORM(W_ADD, first, term_integer(offset)));
        term *safe = FORM(W_MIN, place, FORM(W_SUB, length, term_integer(1)));
        term *value = FORM(
            W_IF, FORM(W_LT, place, length),
            waist_substitute(s->loop->items[SCAN_VALUE], LIST(indices->items[axis]), LIST(safe)),
            s->identity);
        if (offset)
            value = waist_apply(s->function, totals.items[offset - 1], value);
        terms_add(&totals, named(s, known, &statements, "own", value));
        terms_add(&places, place);
    }
    terms_add(&statements,
              layout_stores(known, s->tile, LIST(k->thread), term_last(terms_list(&totals))));
    terms_add(&statements, kernel_barrier(k));
    term *half = add_tree(s, known, &statements);
    term *before = named(s, known, &statements, "before",
                         waist_apply(s->function, s->carry, earlier(s, half, term_integer(1))));
    for (int at = 0; at < places.count; at++)
        terms_add(
            &statements,
            routine_when(pe_simplify(known, FORM(W_LT, places.items[at], length)),
                         layout_stores(known, s->target, term_with(indices, axis, places.items[at]),
                                       waist_apply(s->function, before, totals.items[at]))));
    term *all = FORM(W_GET, s->tile, FORM(W_ADD, half, term_integer(k->threads - 1)));
    terms_add(&statements,
              FORM(W_SET, s->carry, prepared(known, waist_apply(s->function, s->carry, all))));
    terms_add(&statements, kernel_barrier(k));
    return terms_form(W_DO, &statements);
}

term *scans_launch(facts *known, term *target, term *loop)
{
    engine *e = known->engine;
    const term *over = loop->items[LOOP_OVER];
    int axis = (int)loop->items[SCAN_AXIS]->integer;
    term *length = over->items[axis + 1]->items[BINDER_END];
    regrouping r = regrouping_of(e, loop->items[SCAN_COMBINE]);
    int64_t longest = range_of(known, length).high;
    if (!r.identity || r.identity->head == W_TUPLE || axis != box_last_long_axis(e, over) ||
        longest < backchain_number(e, "least-tree"))
        return NULL;
    scanner s = {kernel_start(known),
                 target,
                 loop,
                 loop->items[SCAN_COMBINE],
                 r.identity,
                 regrouping_type(known, loop, r, 0),
                 .run = 1};
    kernel *k = &s.kernel;
    if (longest > k->threads)
        s.run = backchain_number(e, "scan-run");
    s.tile = kernel_share(k, kernel_tile("totals", s.held.type, 2 * k->threads, s.held.bounds));
    s.carry = kernel_register("carry", s.held.type, s.held.bounds);
    term_vector others = {0};
    FOR_OPERANDS (binder, over)
        if (binder != over->items[axis + 1])
            terms_add(&others, binder);
    kernel_spread_all(k, terms_list(&others));

    term *stretch = kernel_index("stretch");
    term *stretches =
        FORM(W_OVER, LIST(stretch, term_integer(0),
                          pe_simplify(known, kernel_parts(length, s.run * k->threads))));
    preface p = {.known = facts_enter(k->head.known, stretches)};
    term *first = preface_define(
        &p, kernel_index("first"),
        FORM(W_MUL, term_integer(s.run),
             FORM(W_ADD, FORM(W_MUL, term_integer(k->threads), stretch), k->thread)));
    term *body =
        FORM(W_DO, FORM(W_DEFINE, s.carry, r.identity),
             routine_loops(stretches, preface_before(&p, stretch_from(&s, p.known, first))));
    return kernel_launch(k, target, "scan",
                         "a block for each row, whose threads scan it as a tree.", body);
}
