#include "grid/ordered.h"

#include "apc/filter_loops.h"
#include "apc/filters.h"
#include "apc/footprint.h"
#include "apc/layout.h"
#include "apc/order.h"
#include "apc/partition.h"
#include "apc/remarks.h"
#include "apc/routine.h"
#include "apc/scatters.h"
#include "grid/kernel.h"
#include "grid/regrouping.h"
#include "grid/waves.h"
#include "infer/backchain.h"
#include "infer/prove.h"
#include "infer/types.h"
#include "infer/waist.h"
#include "pe/partial.h"

/* A thread for each index of some binders */

typedef struct {
    kernel kernel;
    preface own;
    term *has_work;
} lines;

static lines lines_start(facts *known, const term *binders)
{
    lines l = {.kernel = kernel_start(known)};
    kernel *k = &l.kernel;
    term *count = pe_simplify(known, kernel_trips(binders));
    term *block = kernel_block(k, GRID_X, kernel_parts(count, k->threads));
    term *line =
        preface_define(&k->head, kernel_index("line"),
                       FORM(W_ADD, FORM(W_MUL, term_integer(k->threads), block), k->thread));
    l.has_work = FORM(W_LT, line, count);
    l.own.known = k->head.known;
    preface_unflatten(&l.own, line, binders);
    return l;
}

static const char along_lines[] = "a thread for each line, which it goes along in order.";

/* `shares` is the comment, if there is more than one thread. */
static term *lines_launch(const lines *l, term *target, const char *shares, term *body)
{
    const char *comment =
        l->own.definitions.count ? shares : "one thread goes through it in order.";
    return kernel_launch(&l->kernel, target, "lines", comment,
                         FORM(W_WHEN, l->has_work, preface_before(&l->own, body)));
}

/* Whether a binder goes along an axis of a %scatter's target, so that its trips never meet. */
static bool has_own_places(term *loop, const term *binder)
{
    FOR_ITEMS (part, waist_scatters(loop)) {
        term *place =
            term_with(waist_scatter_place(part), waist_scatter_axis(part), term_integer(0));
        if (term_find(place, binder->items[BINDER_INDEX]) < 0)
            return false;
    }
    return kernel_is_known_on_host(term_rest(binder, BINDER_FIRST));
}

static bool is_independent(term *loop, term *binder)
{
    return loop->head == W_SCATTER
               ? has_own_places(loop, binder)
               : filters_has_blocks(loop) && binder == loop->items[LOOP_OVER]->items[1];
}

term *ordered_writes(facts *known, term *target, term *loop)
{
    term_vector shared = {0}, others = {0};
    FOR_OPERANDS (binder, loop->items[LOOP_OVER])
        terms_add(is_independent(loop, binder) ? &shared : &others, binder);
    term *guard = partition_has_trips(known, terms_form(W_OVER, &shared));
    lines l = lines_start(facts_assume(known, guard), terms_list(&shared));
    term *body = loop->head == W_SCATTER
                     ? scatters_loops(l.own.known, target, loop, terms_form(W_OVER, &others))
                     : filter_statement(l.own.known, target, loop);
    const char *shares = loop->head == W_SCATTER
                             ? along_lines
                             : "a thread for each place, which stores what passes there.";
    return routine_when(guard, lines_launch(&l, target, shares, body));
}

/* Recent elements, kept in registers */

typedef struct {
    facts *inside;
    term *arrays, *indices;
    int axis;
    int64_t deepest;
    term_vector *recent; /* for each array, the variables that hold its latest elements */
    term_table done;
} recaller;

/* How many steps back along the axis a read lies, held at the first element; 0 for any other. */
static int64_t steps_back(const recaller *r, const term *get)
{
    term *place = get->items[r->axis + 2], *index = r->indices->items[r->axis];
    if (term_with(term_rest(get, 2), r->axis, index) != r->indices)
        return 0;
    for (int64_t back = 1; back <= r->deepest; back++) {
        term *wanted = FORM(W_MAX, FORM(W_SUB, index, term_integer(back)), term_integer(0));
        if (place == pe_simplify(r->inside, wanted) || prove(r->inside, FORM(W_EQ, place, wanted)))
            return back;
    }
    return 0;
}

static term *recalled(void *context, term *t)
{
    recaller *r = context;
    if (!waist_mentions_any(t, r->arrays))
        return t;
    term *result = table_get(&r->done, t);
    if (result)
        return result;
    int field = t->head == W_GET ? term_find(r->arrays, t->items[1]) : -1;
    int64_t back = field < 0 ? 0 : steps_back(r, t);
    if (!back)
        return table_put(&r->done, t, term_map(t, recalled, r));
    term_vector *recent = &r->recent[field];
    while (recent->count < back)
        terms_add(recent, kernel_register(text_format("back%d", recent->count + 1),
                                          type_element(t->items[1]->type)->word, NULL));
    return table_put(&r->done, t, recent->items[back - 1]);
}

/* The loop along the only axis that carries anything. */
static term *along_one_axis(facts *known, term *target, const term *over, term *value, int axis)
{
    term *line = FORM(W_OVER, over->items[axis + 1]);
    term *arrays = waist_fields(target), *zero = term_integer(0);
    recaller r = {facts_enter(known, line),
                  arrays,
                  waist_binders(over, BINDER_INDEX),
                  axis,
                  backchain_number(known->engine, "deepest-recall"),
                  NEW_ARRAY(term_vector, arrays->count),
                  {0}};
    value = kernel_clone(r.inside, recalled(&r, value));
    term *is_first = FORM(W_EQ, r.indices->items[axis], zero);
    term_vector before = {0}, step = {0}, elements = {0}, shifts = {0};
    FOR_ITEMS (array, arrays) {
        const term_vector *recent = &r.recent[elements.count];
        term *element = term_variable("element", VARIABLE_PARAMETER, type_element(array->type));
        terms_add(&step, FORM(W_DEFINE, element,
                              layout_loads(r.inside, regrouping_field(value, elements.count))));
        terms_add(&elements, element);
        for (int k = recent->count - 1; k >= 0; k--) {
            terms_add(&before, FORM(W_DEFINE, recent->items[k], zero));
            terms_add(&shifts,
                      FORM(W_SET, recent->items[k],
                           k ? FORM(W_IF, is_first, element, recent->items[k - 1]) : element));
        }
    }
    terms_add(&step,
              layout_stores(r.inside, target, r.indices, regrouping_joined(target, &elements)));
    terms_add_all(&step, terms_list(&shifts), 0);
    terms_add(&before, routine_loops(line, terms_form(W_DO, &step)));
    return terms_form(W_DO, &before);
}

term *ordered_recurrence(facts *known, term *target, const term *loop, const span *rows)
{
    term *whole = pe_simplify(known, order_as_collect(target, loop));
    const term *over = kernel_within(whole->items[LOOP_OVER], rows);
    term *value = whole->items[COLLECT_VALUE];
    footprint reads = footprint_of(known, whole->items[LOOP_OVER], value, waist_fields(target));
    term_vector free = {0}, carried = {0};
    for (int axis = 0; axis + 1 < over->count; axis++) {
        reach r = footprint_along(&reads, axis);
        terms_add(r.is_known && r.low == r.high ? &free : &carried, over->items[axis + 1]);
    }
    term *waves =
        carried.count > 1 ? waves_launch(known, target, whole, &reads, terms_list(&free)) : NULL;
    if (waves)
        return waves;
    if (!free.count)
        REMARK(known->engine, CARRIES_EVERYWHERE, target);
    lines l = lines_start(known, terms_list(&free));
    if (carried.count == 1)
        return lines_launch(&l, target, along_lines,
                            along_one_axis(l.own.known, target, over, value,
                                           term_find(over, carried.items[0]) - 1));
    term *loops = terms_form(W_OVER, &carried);
    facts *inside = facts_enter(l.own.known, loops);
    term *stores = layout_stores(inside, target, waist_binders(over, BINDER_INDEX),
                                 kernel_clone(inside, value));
    return lines_launch(&l, target, along_lines, routine_loops(loops, stores));
}
