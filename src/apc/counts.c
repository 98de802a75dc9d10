#include "apc/counts.h"

#include "apc/layout.h"
#include "apc/partition.h"
#include "apc/remarks.h"
#include "apc/routine.h"
#include "apc/scatters.h"
#include "apc/slices.h"
#include "infer/backchain.h"
#include "infer/types.h"
#include "infer/waist.h"
#include "pe/partial.h"

/* The elements that one trip of the innermost loop counts. */
enum { STEP = 8 };

typedef struct {
    facts *known;
    term *target, *loop;
    term *over;     /* of one thread's share */
    int axis;       /* the position there of the last long binder */
    term *table;    /* a pointer to this thread's */
    int64_t values; /* only indices from 0 up to this count */
    bool are_all_inside;
} counter;

static term *new_index(const char *name, int64_t end)
{
    term *index = term_variable(name, VARIABLE_INDEX, term_word(W_I64));
    index->notes->bounds = LIST(term_integer(0), term_integer(end));
    return index;
}

static term *up_to(term *index, term *end)
{
    return FORM(W_OVER, LIST(index, term_integer(0), end));
}

static term *sum_over(term *over, term *value)
{
    term *x = term_variable("x", VARIABLE_PARAMETER, term_word(W_I64));
    term *y = term_variable("y", VARIABLE_PARAMETER, term_word(W_I64));
    return FORM(W_REDUCE, over, term_integer(1), FORM(W_FN, FORM(W_BIND, x, y), FORM(W_ADD, x, y)),
                term_integer(0), value);
}

static term *trips_of(const counter *c, const term *binder)
{
    term *length = FORM(W_SUB, binder->items[BINDER_END], binder->items[BINDER_FIRST]);
    return pe_simplify(c->known, FORM(W_MAX, length, term_integer(0)));
}

/* How many elements the thread has. Only the binders that later bounds need become loops. */
static term *elements_of(const counter *c)
{
    term *count = term_integer(1);
    for (int axis = c->over->count - 1; axis > 0; axis--) {
        term *binder = c->over->items[axis];
        count = waist_mentions(count, binder->items[BINDER_INDEX])
                    ? sum_over(FORM(W_OVER, binder), count)
                    : FORM(W_MUL, trips_of(c, binder), count);
    }
    return layout_loads(c->known, count);
}

/* Counting */

static term *index_ahead(const counter *c, int distance)
{
    term *index = c->over->items[c->axis]->items[BINDER_INDEX];
    term *value = layout_loads(facts_enter(c->known, c->over), c->loop->items[SCATTER_INDEX]);
    term *ahead =
        waist_substitute(value, LIST(index), LIST(FORM(W_ADD, index, term_integer(distance))));
    if (value->head != W_LOAD || value->items[1]->head == W_ARRAY ||
        value->items[1] != ahead->items[1])
        return ahead;
    /* At constant offsets from one pointer, compilers load two neighbours as one number. */
    term *gap =
        pe_simplify(facts_enter(c->known, c->over), FORM(W_SUB, ahead->items[2], value->items[2]));
    term *here = FORM(W_ROW, value->items[1], value->items[2], term_integer(1));
    here->label = "here";
    return gap->kind == TERM_INTEGER ? FORM(W_LOAD, here, gap) : ahead;
}

static term *increment(const counter *c, term *place, const char *name)
{
    place = pe_simplify(facts_enter(c->known, c->over), place);
    if (place->count && place->head != W_LOAD && !place->label)
        place->label = name;
    return FORM(W_STORE, c->table, place,
                FORM(W_ADD, FORM(W_LOAD, c->table, place), term_integer(1)));
}

static term *by_pairs(const counter *c)
{
    term_vector steps = {0};
    for (int k = 0; k < STEP; k += 2) {
        term *first = index_ahead(c, k), *second = index_ahead(c, k + 1);
        term *pair = c->values == 256
                         ? FORM(W_BIT_OR, first, FORM(W_SHL, second, term_integer(8)))
                         : FORM(W_ADD, first, FORM(W_MUL, term_integer(c->values), second));
        terms_add(&steps, increment(c, pair, "pair"));
    }
    return terms_form(W_DO, &steps);
}

static term *by_turns(const counter *c, int64_t copies)
{
    term_vector steps = {0};
    for (int k = 0; k < STEP; k++) {
        term *index = index_ahead(c, k);
        term *place = FORM(W_ADD, term_integer(k % copies * c->values), index);
        term *is_inside = FORM(W_AND, FORM(W_LE, term_integer(0), index),
                               FORM(W_LT, index, term_integer(c->values)));
        terms_add(&steps, routine_when(pe_simplify(facts_enter(c->known, c->over), is_inside),
                                       increment(c, place, "place")));
    }
    return terms_form(W_DO, &steps);
}

/* The elements after the last whole step go straight to the target. */
static term *counting_loops(const counter *c, term *step)
{
    term *binder = c->over->items[c->axis];
    term *channels = term_cons(term_word(W_OVER), term_rest(c->over, c->axis + 1));
    term *rest = FORM(W_MOD, trips_of(c, binder), term_integer(STEP));
    term *split = layout_loads(c->known, FORM(W_SUB, binder->items[BINDER_END], rest));
    binder = layout_loads(c->known, binder);
    term *one =
        scatters_loops(facts_enter(c->known, c->over), c->target, c->loop, LIST(term_word(W_OVER)));
    term *row = FORM(W_DO,
                     FORM(W_FOR, FORM(W_OVER, term_with(binder, BINDER_END, split)),
                          term_integer(STEP), routine_loops(channels, step)),
                     routine_loops(FORM(W_OVER, term_with(binder, BINDER_FIRST, split)),
                                   routine_loops(channels, one)));
    return routine_loops(layout_loads(c->known, term_list(c->over->items, c->axis)), row);
}

/* Adding the table to the target */

static term *add_to_bin(const counter *c, facts *known, term *bin, term *count)
{
    term *place = LIST(c->over->items[1]->items[BINDER_FIRST], bin);
    return layout_stores(known, c->target, place, FORM(W_ADD, waist_get(c->target, place), count));
}

/* Each of the table's rows adds to all the bins. With pairs, its sum adds to its own bin too. */
static term *adding_loops(const counter *c, int64_t rows, bool has_pairs)
{
    term *row = new_index(has_pairs ? "second" : "copy", rows);
    term *bin = new_index("bin", c->values);
    term *first = new_index("first", c->values);
    term *values = term_integer(c->values);
    term *bins = layout_loads(c->known, FORM(W_MIN, term_last(type_shape(c->target)), values));
    facts *known = facts_enter(c->known, up_to(row, term_integer(rows)));
    term *counts = FORM(W_ROW, c->table, row, values);
    counts->label = "row";
    term *each = routine_loops(up_to(bin, bins), add_to_bin(c, facts_enter(known, up_to(bin, bins)),
                                                            bin, FORM(W_LOAD, counts, bin)));
    if (has_pairs) {
        term *is_bin = pe_simplify(known, FORM(W_LT, row, bins));
        term *sum = sum_over(up_to(first, values), FORM(W_LOAD, counts, first));
        each = FORM(W_DO, each, routine_when(is_bin, add_to_bin(c, known, row, sum)));
    }
    return routine_loops(up_to(row, term_integer(rows)), each);
}

/* `plan` is (ROWS LEAST): the table's rows, and the fewest elements that repay it. */
static term *with_table(const counter *c, const term *plan, bool has_pairs, term *elements,
                        term *otherwise)
{
    int64_t rows = plan->items[0]->integer;
    term *k = new_index("k", rows * c->values);
    term *clearing = routine_loops(up_to(k, term_integer(rows * c->values)),
                                   FORM(W_STORE, c->table, k, term_integer(0)));
    term *body =
        FORM(W_DO, clearing, counting_loops(c, has_pairs ? by_pairs(c) : by_turns(c, rows)),
             adding_loops(c, rows, has_pairs));
    const char *name = c->target->text;
    term *call = routine_call(
        c->known, text_format("%s %s", name, has_pairs ? "by pairs" : "by turns"),
        text_format(has_pairs ? "%s: counts each pair of neighbours in a table, and then adds its "
                                "rows and its columns."
                              : "%s: counts neighbours in separate copies, so that none waits for "
                                "another, and then adds those.",
                    name),
        NULL, body);
    term *is_worthwhile = FORM(W_AND, FORM(W_LE, plan->items[1], elements),
                               FORM(W_LE, elements, term_integer(UINT32_MAX)));
    return FORM(W_WHEN, is_worthwhile, call, otherwise);
}

/* The design */

static const term *plan_for(const counter *c, const char *way)
{
    const term *plan = backchain_which(
        c->known->engine, QUESTION(way, term_integer(c->values),
                                   term_integer(waist_size(c->loop->items[SCATTER_INDEX]))));
    return plan && plan->count == 2 && plan->items[0]->kind == TERM_INTEGER ? plan : NULL;
}

bool counts_are_pooled(const term *loop)
{
    const term *index = loop->items[SCATTER_INDEX];
    return index->head == W_TAGGED && term_is_symbol(index->items[1], "pooled") &&
           type_rank(loop->items[SCATTER_START]) == 2 &&
           waist_combiner(loop->items[SCATTER_COMBINE]) == W_ADD &&
           term_is_integer(loop->items[SCATTER_VALUE], 1);
}

static counter counter_for(facts *known, term *target, term *loop)
{
    counter c = {.known = known,
                 .target = target,
                 .loop = term_with(loop, SCATTER_INDEX, term_last(loop->items[SCATTER_INDEX])),
                 .over = loop->items[LOOP_OVER],
                 .axis = loop->items[LOOP_OVER]->count - 1};
    while (c.axis > 1 && partition_is_short(known->engine, c.over->items[c.axis]))
        c.axis--;
    range index = range_of(facts_enter(known, c.over), c.loop->items[SCATTER_INDEX]);
    int64_t bins = range_of(known, term_last(type_shape(target))).high;
    c.are_all_inside = index.low >= 0 && index.high < bins;
    c.values = index.high < bins ? index.high + 1 : bins;
    return c;
}

static term *new_table(const counter *c, int64_t length, term *thread)
{
    term *table =
        term_variable(text_format("%s-tables", c->target->text), VARIABLE_VALUE,
                      type_array(term_word(W_U32), LIST(term_integer(1), term_integer(length))));
    table->notes->ring = LIST(term_integer(1), thread);
    return table;
}

term *counts_design(facts *known, term *target, term *loop)
{
    enum { RUN_COST = 100000 }; /* a pack gives a scatter rows only if they have many elements */
    if (!counts_are_pooled(loop))
        return NULL;
    counter c = counter_for(known, target, loop);
    const term *pairs = c.are_all_inside ? plan_for(&c, "counted-by-pairs") : NULL;
    const term *turns = plan_for(&c, "counted-by-turns");
    if (c.axis < 2 || c.values < 1 || !turns)
        return NULL;

    term *thread = term_integer(0);
    slicing s = {0};
    if (!partition_is_thin(known, c.over->items[1]) &&
        backchain_holds(known->engine, QUESTION("sliced", term_symbol("whole")))) {
        thread = new_index("thread", INT32_MAX);
        s = slices_of_binder(known, c.over->items[1]);
        c.known = s.known;
        c.over = term_with(c.over, 1, LIST(c.over->items[1]->items[BINDER_INDEX], s.first, s.end));
        c.loop = term_with(c.loop, LOOP_OVER, c.over);
    }
    int64_t rows =
        pairs && c.values > turns->items[0]->integer ? c.values : turns->items[0]->integer;
    term *table = new_table(&c, rows * c.values, thread);
    c.table = term_variable("tally", VARIABLE_PARAMETER, FORM(W_POINTER_TO, term_word(W_U32)));

    term *elements = term_variable("elements", VARIABLE_PARAMETER, term_word(W_I64));
    term *call = with_table(&c, turns, false, elements, scatters_call(c.known, target, c.loop));
    call = pairs ? with_table(&c, pairs, true, elements, call) : call;
    call = routine_call(c.known, text_format("%s count", target->text),
                        text_format("%s: in the way that suits so many elements.", target->text),
                        NULL, FORM(W_DO, FORM(W_DEFINE, elements, elements_of(&c)), call));
    call = waist_substitute(call, LIST(c.table),
                            LIST(FORM(W_ROW, table, thread, term_integer(rows * c.values))));
    REMARK(known->engine, BY_COUNTS, loop);
    REMARK_AS(known->engine, s.known ? REMARK_SLICED_PARTS : REMARK_ONE_TARGET, loop);
    term *kind = term_symbol("rings");
    term *work = s.known ? FORM(W_WORK, kind, call,
                                FORM(W_SLICES, s.first, s.end, s.start, s.stop,
                                     term_float(RUN_COST, W_F64), thread))
                         : FORM(W_WORK, kind, call);
    return FORM(W_DESIGN, FORM(W_TUPLE, target, table), term_integer(1), work);
}
