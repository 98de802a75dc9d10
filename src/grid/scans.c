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
    term *tile; /* along rows it has two halves, which the levels of the tree fill by turns */
    term *carry;
    int64_t run;
    int axis;
    term *length, *others; /* of that axis; the binders of the rest */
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

/* Along rows */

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
    term *indices = waist_binders(s->loop->items[LOOP_OVER], BINDER_INDEX), *length = s->length;
    term_vector statements = {0}, places = {0}, totals = {0};
    for (int64_t offset = 0; offset < s->run; offset++) {
        term *place = pe_simplify(known, FORM(W_ADD, first, term_integer(offset)));
        term *safe = FORM(W_MIN, place, FORM(W_SUB, length, term_integer(1)));
        term *value = FORM(
            W_IF, FORM(W_LT, place, length),
            waist_substitute(s->loop->items[SCAN_VALUE], LIST(indices->items[s->axis]), LIST(safe)),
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
        terms_add(&statements,
                  routine_when(pe_simplify(known, FORM(W_LT, places.items[at], length)),
                               layout_stores(known, s->target,
                                             term_with(indices, s->axis, places.items[at]),
                                             waist_apply(s->function, before, totals.items[at]))));
    term *all = FORM(W_GET, s->tile, FORM(W_ADD, half, term_integer(k->threads - 1)));
    terms_add(&statements,
              FORM(W_SET, s->carry, prepared(known, waist_apply(s->function, s->carry, all))));
    terms_add(&statements, kernel_barrier(k));
    return terms_form(W_DO, &statements);
}

static term *along_rows(scanner *s)
{
    kernel *k = &s->kernel;
    facts *known = k->head.known;
    s->run = range_of(known, s->length).high > k->threads
                 ? backchain_number(known->engine, "scan-run")
                 : 1;
    s->tile = kernel_share(k, kernel_tile("totals", s->held.type, 2 * k->threads, s->held.bounds));
    kernel_spread_all(k, s->others);
    term *stretch = kernel_index("stretch");
    term *count = pe_simplify(known, kernel_parts(s->length, s->run * k->threads));
    term *stretches = FORM(W_OVER, LIST(stretch, term_integer(0), count));
    preface p = {.known = facts_enter(k->head.known, stretches)};
    term *part = FORM(W_ADD, FORM(W_MUL, term_integer(k->threads), stretch), k->thread);
    term *first =
        preface_define(&p, kernel_index("first"), FORM(W_MUL, term_integer(s->run), part));
    term *body =
        FORM(W_DO, FORM(W_DEFINE, s->carry, s->identity),
             routine_loops(stretches, preface_before(&p, stretch_from(s, p.known, first))));
    return kernel_launch(k, s->target, "scan",
                         "a block for each row, whose threads scan it as a tree.", body);
}

/* Down columns */

static term *total_over(const scanner *s, term *binder, term *value)
{
    return FORM(W_REDUCE, FORM(W_OVER, binder), term_integer(1), s->function, s->identity, value);
}

/* A thread past the last column repeats that one, so that it can come to the barrier. */
static term *down_columns(scanner *s)
{
    kernel *k = &s->kernel;
    preface *head = &k->head;
    int64_t columns = backchain_number(head->known->engine, "scan-columns");
    int64_t segments = k->threads / columns;
    term *width = term_integer(columns), *count = pe_simplify(head->known, kernel_trips(s->others));
    s->tile = kernel_share(k, kernel_tile("totals", s->held.type, k->threads, s->held.bounds));
    term *block = kernel_block(k, GRID_X, kernel_parts(count, columns));
    term *lane =
        preface_define(head, kernel_small("lane", 0, columns - 1), FORM(W_MOD, k->thread, width));
    term *segment = preface_define(head, kernel_small("segment", 0, segments - 1),
                                   FORM(W_DIV, k->thread, width));
    term *line =
        preface_define(head, kernel_index("line"), FORM(W_ADD, FORM(W_MUL, width, block), lane));
    term *last = FORM(W_SUB, count, term_integer(1));
    preface_unflatten(head, preface_define(head, kernel_index("column"), FORM(W_MIN, line, last)),
                      s->others);
    term *size = kernel_parts(s->length, segments);
    term *first = preface_define(head, kernel_index("first"), FORM(W_MUL, segment, size));
    term *indices = waist_binders(s->loop->items[LOOP_OVER], BINDER_INDEX);
    term *end = pe_simplify(head->known, FORM(W_MIN, FORM(W_ADD, first, size), s->length));
    term *rows = LIST(indices->items[s->axis], first, end), *value = s->loop->items[SCAN_VALUE];

    facts *known = head->known, *inside = facts_enter(known, FORM(W_OVER, rows));
    term *other = kernel_small("other", 0, segments - 1);
    term *above = total_over(s, LIST(other, term_integer(0), segment),
                             FORM(W_GET, s->tile, FORM(W_ADD, FORM(W_MUL, width, other), lane)));
    term *step = FORM(
        W_DO, FORM(W_SET, s->carry, prepared(inside, waist_apply(s->function, s->carry, value))),
        layout_stores(inside, s->target, indices, s->carry));
    term *body =
        FORM(W_DO,
             layout_stores(known, s->tile, LIST(k->thread),
                           kernel_clone(known, total_over(s, rows, value))),
             kernel_barrier(k), FORM(W_DEFINE, s->carry, prepared(known, above)),
             FORM(W_WHEN, FORM(W_LT, line, count), routine_loops(FORM(W_OVER, rows), step)));
    return kernel_launch(
        k, s->target, "scan",
        text_format("a block for each %d columns, and a thread for each segment of one.",
                    (int)columns),
        body);
}

term *scans_are_worth(facts *known, const term *loop)
{
    const term *binder = loop->items[LOOP_OVER]->items[loop->items[SCAN_AXIS]->integer + 1];
    const term *identity = regrouping_of_loop(known, loop).identity;
    if (!identity || identity->head == W_TUPLE)
        return term_integer(0);
    term *least = term_integer(backchain_number(known->engine, "least-tree"));
    bool is_alone = loop->items[LOOP_OVER]->count == 2;
    term *test = pe_simplify(known, FORM(W_LE, least, binder->items[BINDER_END]));
    return is_alone && test->count ? term_integer(1) : test;
}

term *scans_launch(facts *known, term *target, term *loop, const span *rows)
{
    const term *over = kernel_within(loop->items[LOOP_OVER], rows);
    regrouping r = regrouping_of_loop(known, loop);
    scanner s = {kernel_start(known),
                 target,
                 loop,
                 loop->items[SCAN_COMBINE],
                 r.identity,
                 regrouping_type(known, loop, r, 0),
                 .axis = (int)loop->items[SCAN_AXIS]->integer};
    s.carry = kernel_register("carry", s.held.type, s.held.bounds);
    s.length = over->items[s.axis + 1]->items[BINDER_END];
    term_vector others = {0};
    FOR_OPERANDS (binder, over)
        if (binder != over->items[s.axis + 1])
            terms_add(&others, binder);
    s.others = terms_list(&others);
    return s.axis == box_last_long_axis(known->engine, over) ? along_rows(&s) : down_columns(&s);
}
