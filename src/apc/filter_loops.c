#include "apc/filter_loops.h"

#include "apc/cost.h"
#include "apc/filters.h"
#include "apc/layout.h"
#include "apc/partition.h"
#include "apc/remarks.h"
#include "apc/routine.h"
#include "apc/slices.h"
#include "apc/strips.h"
#include "infer/backchain.h"
#include "infer/range.h"
#include "infer/types.h"
#include "infer/waist.h"
#include "pe/partial.h"

typedef struct {
    const term *set; /* the instruction set for the tests; or NULL */
    int width;       /* of a strip of them, once there is one */
} tester;

typedef struct {
    term *target, *test, *value;
    term *row;   /* of the target, which is filled next */
    term *limit; /* the first row that is not to be filled */
    tester *tester;
} writer;

static term *new_variable(const char *name, variable_role role, int64_t most)
{
    term *variable = term_variable(name, role, term_word(W_I64));
    variable->notes->bounds = LIST(term_integer(0), term_integer(most));
    return variable;
}

static term *new_counter(const char *name, int64_t most)
{
    term *counter = new_variable(name, VARIABLE_SIZE, most);
    counter->notes->pinned = true;
    return counter;
}

static term *up_to(term *index, term *end)
{
    return FORM(W_OVER, LIST(index, term_integer(0), end));
}

static term *advance(facts *known, term *counter, term *step)
{
    return FORM(W_SET, counter, FORM(W_ADD, counter, layout_loads(known, step)));
}

/* Stores */

static void add_stores(facts *known, term *array, term *place, term *value, term_vector *stores)
{
    if (value->head == W_COLLECT) {
        term *over = value->items[LOOP_OVER];
        term_vector longer = {0};
        terms_add_all(&longer, place, 0);
        terms_add_all(&longer, waist_binders(over, BINDER_INDEX), 0);
        terms_add(stores,
                  routine_loops(layout_loads(known, over),
                                layout_stores(facts_enter(known, over), array, terms_list(&longer),
                                              value->items[COLLECT_VALUE])));
        return;
    }
    if (value->head != W_ARRAY) {
        terms_add(stores, layout_stores(known, array, place, value));
        return;
    }
    for (int k = 1; k < value->count; k++) {
        term_vector longer = {0};
        terms_add_all(&longer, place, 0);
        terms_add(&longer, term_integer(k - 1));
        add_stores(known, array, terms_list(&longer), value->items[k], stores);
    }
}

static term *stores_of(facts *known, term *target, term *row, term *value)
{
    if (target->head == W_TUPLE && value->head != W_TUPLE)
        return layout_stores(known, target, LIST(row), value);
    term_vector stores = {0};
    for (int k = 0; k < waist_fields(target)->count; k++)
        add_stores(known, waist_fields(target)->items[k], LIST(row), waist_fields(value)->items[k],
                   &stores);
    return terms_form(W_DO, &stores);
}

/* Stores `length` rows, or as many as there is room for. `index` is `place` in that numbered `k`.
 */
static term *store_run(facts *known, const writer *w, term *length, term *index, term *k,
                       term *place)
{
    term *taken = new_variable("taken", VARIABLE_SIZE, LARGEST_EXTENT);
    term *room = FORM(W_SUB, w->limit, w->row);
    term *stores = stores_of(facts_enter(known, up_to(k, taken)), w->target, FORM(W_ADD, w->row, k),
                             waist_substitute(w->value, LIST(index), LIST(place)));
    return FORM(W_DO, FORM(W_DEFINE, taken, layout_loads(known, FORM(W_MIN, length, room))),
                routine_loops(up_to(k, taken), stores), advance(known, w->row, taken));
}

/* The three ways along the last binder */

static term *one_by_one(facts *known, const writer *w, term *binder)
{
    term *over = FORM(W_OVER, binder);
    facts *inside = facts_enter(known, over);
    term *test = FORM(W_AND, w->test, FORM(W_LT, w->row, w->limit));
    term *keep = FORM(W_DO, stores_of(inside, w->target, w->row, w->value),
                      advance(inside, w->row, term_integer(1)));
    return routine_loops(layout_loads(known, over), routine_when(layout_loads(inside, test), keep));
}

static term *all_or_none(facts *known, const writer *w, term *binder)
{
    term *k = new_variable("k", VARIABLE_INDEX, LARGEST_EXTENT);
    return routine_when(layout_loads(known, w->test),
                        store_run(known, w, CALL(known->engine, "capped-length", binder),
                                  binder->items[BINDER_INDEX], k,
                                  FORM(W_ADD, binder->items[BINDER_FIRST], k)));
}

/* C's && and || would branch. */
static term *without_branches(void *context, term *test)
{
    if (test->head != W_AND && test->head != W_OR)
        return test;
    return term_with(term_map(test, without_branches, context), 0,
                     term_word(test->head == W_AND ? W_BIT_AND : W_BIT_OR));
}

/* Vectors leave a byte for each offset that says whether it passes, and the pack lists the places
   from those. NULL if the test has no vector form. */
static term *noted_in_strips(facts *known, tester *t, term *over, term *test, term *places,
                             term *found, int64_t size)
{
    term *binder = over->items[1], *length = binder->items[BINDER_END];
    term *bytes = term_variable("bytes", VARIABLE_PARAMETER, FORM(W_POINTER_TO, term_word(W_U8)));
    term *passes = term_variable("passes", VARIABLE_PARAMETER, bytes->type);
    term *store = FORM(W_DO, FORM(W_STORE, bytes, binder->items[BINDER_INDEX], test));
    int width = 0;
    term *strip = t->set ? strips_one(known, t->set, over, store, &width) : NULL;
    if (!strip)
        return NULL;
    t->width = width;
    term *split = FORM(W_MUL, FORM(W_DIV, length, term_integer(width)), term_integer(width));
    term *tests = FORM(
        W_DO,
        FORM(W_FOR, FORM(W_OVER, term_with(binder, BINDER_END, split)), term_integer(width), strip),
        routine_loops(FORM(W_OVER, term_with(binder, BINDER_FIRST, split)), store));
    return FORM(
        W_DO,
        FORM(W_DEFINE, passes,
             FORM(W_SPILL, term_word(W_U8), FORM(W_BIND, bytes), term_integer(size), tests)),
        FORM(W_SET, found, CALL(known->engine, "places-listed", places, passes, length)));
}

/* `length` places from `start` on. Each is written down, and only those that pass are kept. */
static term *one_chunk(facts *known, const writer *w, term *index, term *start, term *length,
                       int64_t size)
{
    term *offset = new_variable("offset", VARIABLE_INDEX, size - 1);
    term *found = new_counter("found", size);
    term *places =
        term_variable("places", VARIABLE_PARAMETER, FORM(W_POINTER_TO, term_word(W_U16)));
    term *hits = term_variable("hits", VARIABLE_PARAMETER, places->type);
    hits->notes->bounds = offset->notes->bounds;
    facts *inside = facts_enter(known, up_to(offset, length));
    term *test = waist_substitute(w->test, LIST(index), LIST(FORM(W_ADD, start, offset)));
    test = layout_loads(inside, test);
    term *over = up_to(offset, length);
    term *noting = noted_in_strips(known, w->tester, over, test, places, found, size);
    if (!noting)
        noting = routine_loops(
            over, FORM(W_DO, FORM(W_STORE, places, found, offset),
                       FORM(W_SET, found, FORM(W_ADD, found, without_branches(NULL, test)))));
    term *k = new_variable("k", VARIABLE_INDEX, size - 1);
    term *place = FORM(W_ADD, start, FORM(W_LOAD, hits, k));
    place->label = index->text;
    return FORM(
        W_DO, FORM(W_DEFINE, found, term_integer(0)),
        FORM(W_DEFINE, hits,
             FORM(W_SPILL, term_word(W_U16), FORM(W_BIND, places), term_integer(size), noting)),
        store_run(known, w, found, index, k, place));
}

static term *by_chunks(facts *known, const writer *w, term *binder, int64_t size)
{
    term *start = term_variable("start", VARIABLE_INDEX, term_word(W_I64));
    term *over = layout_loads(known, FORM(W_OVER, term_with(binder, BINDER_INDEX, start)));
    facts *inside = facts_enter(known, over);
    term *length = new_variable("length", VARIABLE_SIZE, size);
    term *rest = FORM(W_SUB, binder->items[BINDER_END], start);
    return FORM(
        W_FOR, over, term_integer(size),
        FORM(W_DO,
             FORM(W_DEFINE, length, layout_loads(inside, FORM(W_MIN, rest, term_integer(size)))),
             one_chunk(inside, w, binder->items[BINDER_INDEX], start, length, size)));
}

/* The places in a chunk; 0 if the binder is too short for any, or its steps might wrap. */
static int64_t chunk_size(facts *known, const term *binder)
{
    term *first = binder->items[BINDER_FIRST], *end = binder->items[BINDER_END];
    const term *size = backchain_which(
        known->engine, QUESTION("filter-chunk", term_integer(range_most_trips(known, first, end))));
    bool is_bounded =
        range_of(known, first).low > INT64_MIN / 4 && range_of(known, end).high < INT64_MAX / 4;
    return size && is_bounded && size->kind == TERM_INTEGER && size->integer <= UINT16_MAX
               ? size->integer
               : 0;
}

/* The loops for the binders from position `at` of `over` on. */
static term *loops_from(facts *known, const writer *w, const term *over, int at)
{
    term *binder = over->items[at];
    term *index = binder->items[BINDER_INDEX];
    term *one = FORM(W_OVER, binder);
    term *next = FORM(W_ADD, binder->items[BINDER_FIRST], term_integer(1));
    if (at + 1 < over->count)
        return routine_loops(layout_loads(known, one),
                             loops_from(facts_enter(known, one), w, over, at + 1));
    if (pe_simplify(known, next) == binder->items[BINDER_END])
        return one_by_one(known, w, binder);
    if (!waist_mentions(w->test, index))
        return all_or_none(known, w, binder);
    int64_t size = chunk_size(known, binder);
    return size > 0 ? by_chunks(known, w, binder, size) : one_by_one(known, w, binder);
}

static term *statement_of(facts *known, tester *t, term *target, const term *loop)
{
    bool has_blocks = filters_has_blocks(loop);
    term *count = loop->items[FILTER_COUNT];
    writer w = {target,
                loop->items[FILTER_TEST],
                loop->items[FILTER_VALUE],
                new_counter("row", LARGEST_EXTENT),
                new_variable("end_row", VARIABLE_SIZE, LARGEST_EXTENT),
                t};
    term *first = has_blocks ? FORM(W_MIN, loop->items[FILTER_START], count) : term_integer(0);
    term *limit = has_blocks ? FORM(W_MIN, loop->items[FILTER_END], count) : count;
    return FORM(W_DO, FORM(W_DEFINE, w.row, layout_loads(known, first)),
                FORM(W_DEFINE, w.limit, layout_loads(known, limit)),
                FORM(W_WHEN, FORM(W_LT, w.row, w.limit),
                     loops_from(known, &w, loop->items[LOOP_OVER], 1 + has_blocks)));
}

term *filter_statement(facts *known, term *target, const term *loop)
{
    return statement_of(known, &(tester){0}, target, loop);
}

/* The design */

/* Roughly the operations in a block, as a float. */
static term *cost_of_block(facts *known, const term *loop)
{
    enum { NOTING = 3, GUESSED_TRIPS = 8 };
    const term *over = loop->items[LOOP_OVER];
    term *cost =
        term_float(NOTING + (double)cost_of_value(known->engine, LIST(loop->items[FILTER_TEST],
                                                                      loop->items[FILTER_VALUE])),
                   W_F64);
    for (int at = over->count - 1; at > 0; at--) {
        term *const *binder = over->items[at]->items;
        term *trips = FORM(W_SUB, binder[BINDER_END], binder[BINDER_FIRST]);
        bool is_data = waist_reads_array(trips);
        trips = is_data ? term_integer(GUESSED_TRIPS) : FORM(W_MAX, trips, term_integer(1));
        term *middle =
            FORM(W_SHR, FORM(W_ADD, binder[BINDER_FIRST], binder[BINDER_END]), term_integer(1));
        cost = waist_substitute(cost, LIST(binder[BINDER_INDEX]),
                                LIST(is_data ? term_integer(GUESSED_TRIPS) : middle));
        cost = at > 1 ? FORM(W_MUL, cost, FORM(W_CONVERT, term_word(W_F64), trips)) : cost;
    }
    return pe_simplify(known, cost);
}

/* `blocks` has the binder of those to do, if the filter has any. */
static term *call_of(facts *known, term *target, const term *loop, term *blocks, const char *how)
{
    text_buffer names = {0};
    FOR_ITEMS (array, waist_fields(target))
        text_add_format(&names, "%s%s", names.length ? ", " : "", array->text);
    const char *name = text_format("%s filter", waist_fields(target)->items[0]->text);
    const char *comment = text_format("%s: the rows that pass, %s.", text_of(&names), how);
    facts *inside = facts_enter(known, blocks);
    term *call = routine_call(known, name, comment, NULL,
                              routine_loops(blocks, filter_statement(inside, target, loop)));
    if (!backchain_holds(known->engine, LIST(term_symbol("repays-code"))))
        return call;
    const term *sets = instructions_in_order(known->engine);
    for (int at = sets->count - 1; at >= 0; at--) {
        term *set = sets->items[at];
        tester t = {.set = set};
        term *loops = routine_loops(blocks, statement_of(inside, &t, target, loop));
        if (t.width)
            call = FORM(W_WHEN, instructions_available(known->engine, set),
                        routine_call(known, text_format("%s %s", name, set->text),
                                     text_format("%s\nThis tests %d at a time.", comment, t.width),
                                     set, loops),
                        call);
    }
    return call;
}

static term *work_of(facts *known, term *target, term *loop)
{
    term *kind = term_symbol("ordered");
    if (!filters_has_blocks(loop)) {
        REMARK(known->engine, KEEPS_ORDER, loop);
        return FORM(W_WORK, kind,
                    call_of(known, target, loop, LIST(term_word(W_OVER)), "in order"));
    }
    term *blocks = loop->items[LOOP_OVER]->items[1];
    bool is_sliced = backchain_holds(known->engine, QUESTION("sliced", term_symbol("whole")));
    slicing s = is_sliced ? slices_of_binder(known, blocks)
                          : (slicing){known, blocks->items[BINDER_FIRST], blocks->items[BINDER_END],
                                      NULL, NULL};
    term *run = FORM(W_OVER, LIST(blocks->items[BINDER_INDEX], s.first, s.end));
    term *call =
        call_of(s.known, target, loop, run, "each block's after those of the blocks before");
    if (!is_sliced)
        return FORM(W_WORK, kind, call);
    REMARK(known->engine, SLICED_FILTER, loop);
    return FORM(W_WORK, kind, call, slices_constraint(&s, cost_of_block(known, loop)));
}

term *filter_design(facts *known, term *target, term *loop)
{
    term *guard = layout_loads(known, FORM(W_LT, term_integer(0), loop->items[FILTER_COUNT]));
    return FORM(W_DESIGN, target, guard, work_of(known, target, loop));
}
