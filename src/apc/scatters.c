#include "apc/scatters.h"

#include "apc/counts.h"
#include "apc/layout.h"
#include "apc/marks.h"
#include "apc/partition.h"
#include "apc/remarks.h"
#include "apc/routine.h"
#include "apc/strips.h"
#include "infer/backchain.h"
#include "infer/types.h"
#include "infer/waist.h"
#include "pe/partial.h"

typedef struct {
    const term *targets, *parts; /* a %scatter for each target */
    term *row;                   /* the last binders, on which no bin depends */
    const term *set;             /* the instruction set for a row; or NULL */
    int width;                   /* of a strip, once there is one */
} scatterer;

/* One index */

static term *bin_of(const term *part)
{
    return waist_scatter_place(part)->items[waist_scatter_axis(part)];
}

static term *bins_of(const scatterer *s, int k)
{
    return type_shape(s->targets->items[k])->items[waist_scatter_axis(s->parts->items[k])];
}

static bool share_bins(const scatterer *s, int a, int b)
{
    return bin_of(s->parts->items[a]) == bin_of(s->parts->items[b]) &&
           bins_of(s, a) == bins_of(s, b);
}

/* Whole strips and then single elements, since no element may be combined twice. */
static term *along_row(scatterer *s, facts *known, term *stores)
{
    int width = 0;
    term *strip = s->set ? strips_one(known, s->set, s->row, stores, &width) : NULL;
    if (!strip)
        return routine_loops(s->row, stores);
    term *binder = term_last(s->row);
    term *end = binder->items[BINDER_END];
    term *split = pe_simplify(known, FORM(W_SUB, end, FORM(W_MOD, end, term_integer(width))));
    if (term_is_integer(split, 0))
        return routine_loops(s->row, stores);
    s->width = width;
    term *strips =
        FORM(W_FOR, FORM(W_OVER, term_with(binder, BINDER_END, split)), term_integer(width), strip);
    term *rest = routine_loops(FORM(W_OVER, term_with(binder, BINDER_FIRST, split)), stores);
    return routine_loops(term_list(s->row->items, s->row->count - 1),
                         split == end ? strips : FORM(W_DO, strips, rest));
}

/* The elements that `t` reads whatever happens. */
static void add_sure_reads(term *t, term_vector *reads, term_table *seen)
{
    if (t->head == W_IF || t->head == W_AND || t->head == W_OR || !table_visit(seen, t))
        return;
    if (t->head == W_GET && t->items[1]->kind == TERM_VARIABLE && !type_of(t)->count)
        terms_add(reads, t);
    else if (waist_is_primitive(t))
        FOR_OPERANDS (operand, t)
            add_sure_reads(operand, reads, seen);
}

/* For all that C knows, a store may change any array. So an element that several of the parts need
   is read once, by a statement added to `statements`. */
static term *with_reads_shared(facts *known, term *parts, term_vector *statements)
{
    term_vector once = {0}, shared = {0}, names = {0};
    FOR_ITEMS (part, parts) {
        term_vector reads = {0};
        add_sure_reads(part->items[SCATTER_VALUE], &reads, &(term_table){0});
        FOR_ITEMS (read, terms_list(&reads))
            if (!terms_add_new(&once, read))
                terms_add_new(&shared, read);
    }
    FOR_ITEMS (read, terms_list(&shared)) {
        term *name = term_variable(text_format("%s-here", read->items[1]->text), VARIABLE_PARAMETER,
                                   term_word(type_number(read)));
        name->notes->bounds = range_as_bounds(range_of(known, read), type_number(read));
        terms_add(&names, name);
        terms_add(statements, FORM(W_DEFINE, name, layout_loads(known, read)));
    }
    term_vector changed = {0};
    FOR_ITEMS (part, parts)
        terms_add(&changed, term_with(part, SCATTER_VALUE,
                                      waist_replace(part->items[SCATTER_VALUE], terms_list(&shared),
                                                    terms_list(&names))));
    return terms_list(&changed);
}

/* What the scatters that have the bins of number `first` do, given the variable that holds one. */
static term *combine_at(scatterer *s, facts *known, int first, term *bin)
{
    term_vector own = {0}, statements = {0}, stores = {0};
    for (int k = first; k < s->parts->count; k++)
        if (share_bins(s, first, k))
            terms_add(&own, term_with(s->parts->items[k], SCATTER_START, s->targets->items[k]));
    term *parts = terms_list(&own);
    const term *marks = marks_add_visit(known, parts, bin, &statements);
    if (s->row->count == 1)
        parts = with_reads_shared(known, parts, &statements);
    facts *inside = facts_enter(known, s->row);
    FOR_ITEMS (part, parts) {
        term *target = part->items[SCATTER_START];
        if (target == marks)
            continue;
        term *place = term_with(waist_scatter_place(part), waist_scatter_axis(part), bin);
        term *combined = waist_apply(part->items[SCATTER_COMBINE], waist_get(target, place),
                                     part->items[SCATTER_VALUE]);
        terms_add_all(&stores, layout_stores(inside, target, place, combined), 1);
    }
    term *combine = along_row(s, known, terms_form(W_DO, &stores));
    if (statements.count == 0)
        return combine;
    terms_add(&statements, combine);
    return terms_form(W_DO, &statements);
}

static term *is_below(term *index, term *end)
{
    return FORM(W_AND, FORM(W_LE, term_integer(0), index), FORM(W_LT, index, end));
}

/* A choice of a negative index is a test that leaves the element out. */
static term *step_for(scatterer *s, facts *known, int first, term *index)
{
    if (index->head == W_IF && range_of(known, index->items[3]).high < 0)
        return routine_when(layout_loads(known, index->items[1]),
                            step_for(s, known, first, index->items[2]));
    term *bin = term_variable("bin", VARIABLE_PARAMETER, term_word(W_I64));
    bin->notes->bounds = range_as_bounds(range_of(known, index), W_I64);
    term *is_inside = pe_simplify(known, is_below(index, bins_of(s, first)));
    term *test = is_below(bin, bins_of(s, first));
    if (term_is_integer(is_inside, 0))
        return LIST(term_word(W_DO));
    term *combine = combine_at(s, facts_assume(known, test), first, bin);
    return FORM(W_DO, FORM(W_DEFINE, bin, layout_loads(known, index)),
                is_inside->kind == TERM_INTEGER ? combine
                                                : routine_when(layout_loads(known, test), combine));
}

static term *step(scatterer *s, facts *known)
{
    term_vector steps = {0};
    for (int k = 0; k < s->parts->count; k++) {
        int leader = 0;
        while (!share_bins(s, leader, k))
            leader++;
        if (leader == k)
            terms_add(&steps, step_for(s, known, k, bin_of(s->parts->items[k])));
    }
    return terms_form(W_DO, &steps);
}

/* The loops */

/* Whether an index goes along an axis after the bins, and nothing else moves with it. */
static bool is_along_rows(const scatterer *s, term *index)
{
    FOR_ITEMS (part, s->parts)
        if (term_find(waist_scatter_place(part), index) <= waist_scatter_axis(part) ||
            waist_mentions(bin_of(part), index))
            return false;
    return true;
}

static term *loops_of(scatterer *s, facts *known, term *over)
{
    int outer = over->count;
    while (outer > 1 && is_along_rows(s, over->items[outer - 1]->items[BINDER_INDEX]))
        outer--;
    s->row = term_cons(term_word(W_OVER), term_rest(over, outer));
    s->set = outer < over->count ? s->set : NULL;
    over = term_list(over->items, outer);
    return routine_loops(layout_loads(known, over), step(s, facts_enter(known, over)));
}

term *scatters_loops(facts *known, term *target, term *loop, term *over)
{
    return loops_of(&(scatterer){.targets = waist_fields(target), .parts = waist_scatters(loop)},
                    known, over);
}

/* `*width` gets that of the best instruction set's strips, if it has any. */
static term *call_of(facts *known, term *target, term *loop, int *width)
{
    engine *e = known->engine;
    term *over = loop->items[LOOP_OVER];
    const term *targets = waist_fields(target);
    const char *name = text_format("%s scatter", targets->items[0]->text);
    const char *comment =
        targets->count == 1
            ? text_format("%s: the scatter, in order.", targets->items[0]->text)
            : text_format("%s: with the other scatters over the same rows, %d in all, in order.",
                          targets->items[0]->text, targets->count);
    term *call =
        routine_call(known, name, comment, NULL, scatters_loops(known, target, loop, over));
    const term *sets = instructions_in_order(e);
    for (int at = sets->count - 1; at >= 0; at--) {
        term *set = sets->items[at];
        scatterer s = {.targets = targets, .parts = waist_scatters(loop), .set = set};
        term *loops = loops_of(&s, known, over);
        *width = s.width ? s.width : *width;
        if (s.width)
            call = FORM(W_WHEN, instructions_available(e, set),
                        routine_call(known, text_format("%s %s", name, set->text),
                                     text_format("%s\nEach row goes %d elements at a time.",
                                                 comment, s.width),
                                     set, loops),
                        call);
    }
    return call;
}

term *scatters_call(facts *known, term *target, term *loop)
{
    return call_of(known, target, loop, &(int){0});
}

static bool may_be_sliced(facts *known, term *loop)
{
    FOR_ITEMS (part, waist_scatters(loop))
        if (waist_scatter_axis(part) == 0)
            return false;
    return !partition_is_thin(known, loop->items[LOOP_OVER]->items[1]) &&
           backchain_holds(known->engine, QUESTION("sliced", term_symbol("whole")));
}

static term *noted_call(facts *known, term *target, term *loop, term *over)
{
    int width = 0;
    term *call = call_of(known, target, term_with(loop, LOOP_OVER, over), &width);
    if (width)
        REMARK(known->engine, BY_ROWS, loop, term_integer(width));
    else
        REMARK(known->engine, WRITES_ANYWHERE, loop);
    return call;
}

term *scatters_slice(const slicing *s, term *target, term *loop)
{
    term *over = loop->items[LOOP_OVER];
    term *runs = LIST(over->items[1]->items[BINDER_INDEX], s->first, s->end);
    return noted_call(s->known, target, loop, term_with(over, 1, runs));
}

static term *work_of(facts *known, term *target, term *loop)
{
    term *kind = term_symbol("ordered");
    if (!may_be_sliced(known, loop)) {
        REMARK(known->engine, ONE_TARGET, loop);
        return FORM(W_WORK, kind, noted_call(known, target, loop, loop->items[LOOP_OVER]));
    }
    REMARK(known->engine, SLICED_PARTS, loop);
    slicing s = slices_of_binder(known, loop->items[LOOP_OVER]->items[1]);
    return FORM(W_WORK, kind, scatters_slice(&s, target, loop),
                slices_constraint(&s, term_float(SCATTERS_RUN_COST, W_F64)));
}

term *scatters_design(facts *known, term *target, term *loop)
{
    term *counts = counts_design(known, target, loop);
    if (!counts)
        return FORM(W_DESIGN, target, term_integer(1), work_of(known, target, loop));
    REMARK(known->engine, WRITES_ANYWHERE, loop);
    return counts;
}
