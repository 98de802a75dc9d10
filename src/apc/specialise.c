#include "apc/specialise.h"

#include "apc/describe.h"
#include "apc/fuse.h"
#include "apc/instructions.h"
#include "apc/layout.h"
#include "apc/partition.h"
#include "apc/routine.h"
#include "apc/sequential.h"
#include "apc/siblings.h"
#include "apc/stages.h"
#include "apc/strips.h"
#include "infer/waist.h"
#include "pe/partial.h"
#include "pe/sums.h"
#include "transform/phase.h"
#include "transform/rewrite.h"

typedef struct {
    facts *known; /* the loop has a trip */
    const term *nest;
    const char *name;
    term *general_call; /* made when first needed; its last arguments are its bounds */
    term *general_bounds;
} cloner;

static const term *constraint_of(const term *partition, word kind)
{
    FOR_ITEMS_FROM (constraint, partition, PARTITION_CONSTRAINTS)
        if (constraint->head == kind)
            return constraint;
    return NULL;
}

static term *new_bound(const char *prefix, const term *index)
{
    term *bound =
        term_variable(text_format("%s_%s", prefix, index->text), VARIABLE_INDEX, term_word(W_I64));
    bound->notes->bounds = index->notes->bounds;
    return bound;
}

/* The stores of the body, simplified for `over`. The index of a one-trip loop becomes its value,
   and `loops` gets the binders that remain. */
static term *clone_stores(const cloner *c, facts *known, const term *over, term_vector *loops)
{
    term *indices = waist_binders(over, BINDER_INDEX);
    term *places = indices;
    for (int axis = 0; axis < indices->count; axis++) {
        term *binder = over->items[axis + 1];
        term *first = binder->items[BINDER_FIRST];
        term *last = FORM(W_SUB, binder->items[BINDER_END], term_integer(1));
        if (partition_is_thin(known, binder))
            places = term_with(places, axis, first->count ? pe_simplify(known, last) : first);
        else
            terms_add(loops, binder);
    }
    facts *inside = facts_enter(known, terms_form(W_OVER, loops));
    term *value =
        pe_simplify(inside, waist_substitute(c->nest->items[NEST_VALUE], indices, places));
    engine *e = known->engine;
    e->facts = inside;
    value = rewrite_bottom_up(e, phase_rules(e, term_symbol("clone")), sums_regroup(value));
    return layout_stores(inside, c->nest->items[NEST_TARGET], places, value);
}

/* One unspecialised routine serves every partition that is not worth a clone. */
static term *general_call(cloner *c, const term *over)
{
    const term *whole = c->nest->items[NEST_OVER];
    engine *e = c->known->engine;
    term_vector bounds = {0};
    term_vector values = {0};
    term_vector binders = {0};
    facts *known = c->known;
    for (int axis = 1; axis < whole->count; axis++) {
        term *binder = whole->items[axis];
        if (!partition_is_short(e, binder)) {
            term *first = new_bound("first", binder->items[BINDER_INDEX]);
            term *end = new_bound("end", binder->items[BINDER_INDEX]);
            known = facts_assume(known, FORM(W_AND, FORM(W_LT, first, end),
                                             FORM(W_LE, end, binder->items[BINDER_END])));
            binder = LIST(binder->items[BINDER_INDEX], first, end);
            terms_add_all(&bounds, binder, BINDER_FIRST);
            terms_add_all(&values, over->items[axis], BINDER_FIRST);
        }
        terms_add(&binders, binder);
    }
    if (!c->general_call) {
        term_vector loops = {0};
        term *stores = clone_stores(c, known, terms_form(W_OVER, &binders), &loops);
        c->general_bounds = terms_list(&bounds);
        c->general_call =
            routine_call(known, text_format("%s border", c->name),
                         text_format("%s: any box of it, with every border test.", c->name), NULL,
                         routine_loops(terms_form(W_OVER, &loops), stores));
    }
    return waist_substitute(c->general_call, c->general_bounds, terms_list(&values));
}

/* The scalar routine, and where the partition has strips a vector one that is preferred. */
static term *clone_call(const cloner *c, facts *known, const term *partition, const term *over)
{
    const char *part = partition->items[PARTITION_NAME]->text;
    const char *name = text_format("%s %s", c->name, part);
    const char *comment = describe_partition(c->known, c->name, part, c->nest->items[NEST_OVER],
                                             partition->items[PARTITION_OVER]);
    term_vector binders = {0};
    term *stores = clone_stores(c, known, over, &binders);
    term *loops = terms_form(W_OVER, &binders);
    term *scalar = routine_call(known, name, comment, NULL, routine_loops(loops, stores));
    const term *constraint = constraint_of(partition, W_STRIPS);
    strips s;
    if (!constraint || !strips_design(known, constraint->items[1], loops, stores, &s))
        return scalar;
    term *set = constraint->items[1];
    term *vector =
        routine_call(facts_assume(known, s.is_wide_enough), text_format("%s %s", name, set->text),
                     text_format("%s\nThis does %d elements at a time, so a row needs that many.",
                                 comment, s.width),
                     set, s.loops);
    term *test = instructions_available(known->engine, set);
    return FORM(W_WHEN,
                term_is_integer(s.is_wide_enough, 1) ? test : FORM(W_AND, s.is_wide_enough, test),
                vector, scalar);
}

static int sliced_axis(facts *known, const term *over)
{
    for (int axis = 1; axis < over->count; axis++)
        if (!partition_is_short(known->engine, over->items[axis]) &&
            !partition_is_thin(known, over->items[axis]))
            return axis;
    return 0;
}

/* The work in one row of the sliced axis, as a float so that it cannot overflow. */
static term *row_cost(const cloner *c, const term *over, int sliced)
{
    term *value = pe_simplify(facts_enter(c->known, over), c->nest->items[NEST_VALUE]);
    term *cost = term_float((double)fuse_cost(c->known->engine, value) + 1, W_F64);
    for (int axis = 1; axis < over->count; axis++)
        if (axis != sliced)
            cost = FORM(W_MUL, cost,
                        FORM(W_CONVERT, term_word(W_F64),
                             c->nest->items[NEST_OVER]->items[axis]->items[BINDER_END]));
    return pe_simplify(c->known, cost);
}

static term *work_of(cloner *c, const term *partition)
{
    term *over = partition->items[PARTITION_OVER];
    term *kind = partition->items[PARTITION_KIND];
    facts *known = c->known;
    term *slices = NULL;
    int axis = constraint_of(partition, W_SLICES) ? sliced_axis(known, over) : 0;
    if (axis) {
        term *const *binder = over->items[axis]->items;
        term *first = new_bound("first", binder[BINDER_INDEX]);
        term *end = new_bound("end", binder[BINDER_INDEX]);
        slices = FORM(W_SLICES, first, end, binder[BINDER_FIRST], binder[BINDER_END],
                      row_cost(c, over, axis));
        known = facts_assume(
            known, waist_all(LIST(FORM(W_LE, binder[BINDER_FIRST], first), FORM(W_LT, first, end),
                                  FORM(W_LE, end, binder[BINDER_END]))));
        over = term_with(over, axis, LIST(binder[BINDER_INDEX], first, end));
    }
    term *has_trips = partition_has_trips(known, over);
    term *call = constraint_of(partition, W_GENERAL)
                     ? general_call(c, over)
                     : clone_call(c, facts_assume(known, has_trips), partition, over);
    call = routine_when(has_trips, call);
    return slices ? FORM(W_WORK, kind, call, slices) : FORM(W_WORK, kind, call);
}

static term *specialise_nest(facts *known, const term *nest)
{
    term *target = nest->items[NEST_TARGET];
    term *guard = partition_has_trips(known, nest->items[NEST_OVER]);
    cloner c = {.known = facts_assume(known, guard),
                .nest = nest,
                .name = waist_fields(target)->items[0]->text};
    term_vector items = {0};
    terms_add_all(&items, LIST(target, guard), 0);
    for (int at = NEST_PARTITIONS; at < nest->count && !term_is_integer(guard, 0); at++)
        terms_add(&items, work_of(&c, nest->items[at]));
    return terms_form(W_DESIGN, &items);
}

static term *specialise_statement(void *context, term *statement)
{
    facts *known = context;
    if (statement->head == W_NEST)
        return specialise_nest(known, statement);
    if (statement->head == W_REPEAT)
        return FORM(W_REPEAT, layout_loads(known, statement->items[1]),
                    term_map(statement->items[2], specialise_statement, known));
    if (statement->head != W_DEFINE)
        return statement;
    term *target = statement->items[DEFINE_TARGET];
    term *value = statement->items[DEFINE_VALUE];
    if (!waist_is_loop(value) || value->head == W_REDUCE)
        return FORM(W_DEFINE, target, layout_loads(known, value));
    return FORM(W_DESIGN, target, term_integer(1),
                FORM(W_WORK, term_symbol("ordered"), sequential_design(known, target, value)));
}

static term *specialise_block(facts *known, term *block)
{
    return term_map(block, specialise_statement, known);
}

/* The tables of this room */

#define KERNEL_PASS(name, change)                                                                  \
    static term *name(engine *e, term *program)                                                    \
    {                                                                                              \
        return pe_each_kernel(e, program, change);                                                 \
    }

KERNEL_PASS(arrange_stages, stages_arrange)
KERNEL_PASS(merge_siblings, siblings_merge)
KERNEL_PASS(fuse, fuse_producers)
KERNEL_PASS(partition, partition_loops)
KERNEL_PASS(specialise, specialise_block)

const pass apc_passes[] = {
    {"arrange-stages", arrange_stages}, {"merge-siblings", merge_siblings},
    {"fuse-producers", fuse},           {"partition", partition},
    {"specialise", specialise},         {0},
};

/* {captured TERM EXCEPTION...} */
static term *captured(engine *e, term *arguments)
{
    (void)e;
    term *exceptions = term_cons(term_word(W_BIND), term_rest(arguments, 1));
    return routine_captured(LIST(exceptions, arguments->items[0]));
}

const helper apc_helpers[] = {{"captured", 1, ANY_NUMBER, captured}, {0}};
