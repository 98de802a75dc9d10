#include "grid/bins.h"

#include "apc/layout.h"
#include "apc/partition.h"
#include "apc/routine.h"
#include "grid/cover.h"
#include "grid/regrouping.h"
#include "infer/backchain.h"
#include "infer/types.h"
#include "infer/waist.h"
#include "pe/partial.h"

/* Where the target has a row for each index, each element of a row counts as a bin. */
typedef struct {
    term *target, *function, *identity, *bins;
    int leading; /* axes of the target, before that of the bins */
    term *row;   /* the leading indices */
    term *copy;  /* the block's own bins, or NULL */
} scatter;

/* The scatters of one loop. */
typedef struct {
    term *targets;
    term *elements; /* a %collect of a %tuple, with a bin and a value for each */
    term *firsts;   /* where the loop's binders start; those of `elements` count from there */
    VECTOR(scatter) each;
} scatters;

static term *atomic(const scatter *s, facts *known, term *array, const term *indices, term *value)
{
    term *place = layout_address(known, array, indices);
    return CALL(known->engine, "atomic", s->function,
                term_symbol(array->notes->is_shared ? "shared" : "global"),
                type_element(array->type), place, layout_loads(known, value));
}

static term *in_row(const scatter *s, term *bin)
{
    term *shape = type_shape(s->target), *within = term_list(NULL, 0);
    for (int axis = shape->count - 1; axis > s->leading; axis--) {
        within = term_cons(FORM(W_MOD, bin, shape->items[axis]), within);
        bin = FORM(W_DIV, bin, shape->items[axis]);
    }
    term_vector indices = {0};
    terms_add_all(&indices, s->row, 0);
    terms_add_all(&indices, term_cons(bin, within), 0);
    return terms_list(&indices);
}

static term *add_element(const scatter *s, facts *inside, term *bin, term *value)
{
    term_vector statements = {0};
    term *test = FORM(W_AND, FORM(W_LE, term_integer(0), bin), FORM(W_LT, bin, s->bins));
    if (!term_is_integer(pe_simplify(inside, test), 1)) {
        term *name = kernel_held(inside, &statements, "bin", bin);
        test = waist_replace(test, LIST(bin), LIST(name));
        bin = name;
        value = kernel_held(inside, &statements, "weight", value);
    }
    term *step = s->copy ? atomic(s, inside, s->copy, LIST(bin), value)
                         : atomic(s, inside, s->target, in_row(s, bin), value);
    terms_add(&statements, routine_when(pe_simplify(inside, test), step));
    return terms_form(W_DO, &statements);
}

static term *add_elements(const cover_job *job, facts *inside, term *pairs)
{
    const scatters *all = job->context;
    term_vector statements = {0};
    for (int k = 0; k < all->each.count; k++)
        terms_add(&statements,
                  add_element(&all->each.items[k], inside,
                              pe_simplify(inside, regrouping_field(pairs, 2 * k)),
                              pe_simplify(inside, regrouping_field(pairs, 2 * k + 1))));
    return terms_form(W_DO, &statements);
}

/* Narrow counts, if one block's elements cannot overflow them. */
static word type_of_copy(const scatters *all, int which, facts *known, int64_t elements)
{
    const scatter *s = &all->each.items[which];
    word type = type_element(s->target->type)->word;
    if (type != W_I64 || waist_combiner(s->function) != W_ADD)
        return type;
    facts *inside = facts_enter(known, all->elements->items[LOOP_OVER]);
    term *value = waist_fields(all->elements->items[COLLECT_VALUE])->items[2 * which + 1];
    return range_fits(range_of(inside, FORM(W_MUL, term_integer(elements), value)), W_I32) ? W_I32
                                                                                           : type;
}

/* `body`, with the block's own bins cleared before it and added to the targets after it. */
static term *with_copies(const scatters *all, kernel *k, int64_t room, term *body)
{
    facts *known = k->head.known;
    term_vector before = {0}, after = {0};
    for (int at = 0; at < all->each.count; at++) {
        const scatter *s = &all->each.items[at];
        term *bin = kernel_small("bin", 0, room - 1);
        term *own = FORM(W_GET, s->copy, bin);
        term *clear = layout_stores(known, s->copy, LIST(bin), s->identity);
        term *merge = FORM(W_WHEN, layout_loads(known, FORM(W_NE, own, s->identity)),
                           atomic(s, known, s->target, in_row(s, bin), own));
        terms_add(&before, kernel_by_turns(k, bin, s->bins, clear));
        terms_add(&after, kernel_by_turns(k, bin, s->bins, merge));
    }
    return FORM(W_DO, terms_form(W_DO, &before), kernel_barrier(k), body, kernel_barrier(k),
                terms_form(W_DO, &after));
}

static term *leading_indices(const scatters *all, const term *planes, int count)
{
    term_vector indices = {0};
    for (int axis = 0; axis < count; axis++)
        terms_add(&indices, kernel_from(all->firsts->items[axis], planes->items[axis]));
    return terms_list(&indices);
}

/* `room` is the length of a private copy, or 0 for none. */
static term *launch_with(scatters *all, facts *known, int64_t room)
{
    engine *e = known->engine;
    term *over = all->elements->items[LOOP_OVER];
    const scatter *first = &all->each.items[0];
    box b = box_of(e, over, first->leading);
    int64_t size[SIDES] = {b.axes[ROWS] < 0 ? 1 : backchain_number(e, "rows-of-scatter")};
    size[COLUMNS] = backchain_number(e, "elements-of-scatter") / size[ROWS];
    kernel k = kernel_start(known);
    tiling t = cover_start(&k, b, over, size, NULL);
    int64_t elements = size[ROWS] * size[COLUMNS] * box_channel_count(b, over);
    for (int at = 0; at < all->each.count; at++) {
        scatter *s = &all->each.items[at];
        s->row = leading_indices(all, t.planes, s->leading);
        s->copy = room
                      ? kernel_share(&k, kernel_tile("bins", type_of_copy(all, at, known, elements),
                                                     room, NULL))
                      : NULL;
    }
    cover_job job = {.name = first->target->text,
                     .over = over,
                     .value = all->elements->items[COLLECT_VALUE],
                     .region = {.size = {size[ROWS], size[COLUMNS]}},
                     .run = cover_run(e, all->elements, all->targets, term_list(NULL, 0)),
                     .finish = add_elements,
                     .context = all};
    while (size[COLUMNS] % job.run)
        job.run--;
    term *body = cover_region(&t, k.head.known, &job);
    if (!room)
        return kernel_launch(&k, all->targets, "atomics",
                             "each element is added straight to its bin.", body);
    return kernel_launch(&k, all->targets, "bins",
                         "each block counts a tile in bins of its own, and then adds those.",
                         with_copies(all, &k, room, body));
}

/* An index outside the target gives a bin outside it too. */
static term *bin_of(const term *loop)
{
    term *place = waist_scatter_place(loop), *shape = type_shape(loop->items[SCATTER_START]);
    int first = waist_scatter_axis(loop);
    term *bin = place->items[first];
    if (first + 1 < place->count)
        bin = FORM(W_MIN, FORM(W_MAX, bin, term_integer(-1)), shape->items[first]);
    for (int axis = first + 1; axis < place->count; axis++)
        bin = FORM(W_ADD, FORM(W_MUL, bin, shape->items[axis]), place->items[axis]);
    return bin;
}

/* Sets the elements to the loop's pairs, with each binder of one trip settled. False if the binders
   make no box. */
static bool find_box(facts *known, scatters *all, term *loop)
{
    term_vector pairs = {0};
    FOR_ITEMS (part, waist_scatters(loop))
        terms_add_all(&pairs, LIST(bin_of(part), part->items[SCATTER_VALUE]), 0);
    term_vector settled = {0}, values = {0}, binders = {0}, firsts = {0}, places = {0};
    FOR_OPERANDS (binder, loop->items[LOOP_OVER]) {
        term *bounds =
            pe_simplify(known, waist_substitute(term_rest(binder, BINDER_FIRST),
                                                terms_list(&settled), terms_list(&values)));
        if (!kernel_is_known_on_host(bounds))
            return false;
        term *index = binder->items[BINDER_INDEX], *first = bounds->items[0];
        term *trips = kernel_trips_of(term_cons(index, bounds));
        terms_add(&binders, LIST(index, term_integer(0), trips));
        terms_add(&firsts, first);
        terms_add(&places, kernel_from(first, index));
        if (term_is_integer(trips, 1)) {
            terms_add(&settled, index);
            terms_add(&values, first);
        }
    }
    term *over = terms_form(W_OVER, &binders);
    all->firsts = terms_list(&firsts);
    all->elements = FORM(W_COLLECT, over,
                         waist_replace(terms_form(W_TUPLE, &pairs),
                                       waist_binders(over, BINDER_INDEX), terms_list(&places)));
    return true;
}

/* False unless every scatter of the loop has an atomic form, and the same leading axes. */
static bool find_scatters(facts *known, scatters *all, term *loop)
{
    engine *e = known->engine;
    FOR_ITEMS (part, waist_scatters(loop)) {
        term *target = waist_fields(all->targets)->items[all->each.count];
        term *function = part->items[SCATTER_COMBINE];
        int leading = waist_scatter_axis(part);
        scatter s = {target, function, regrouping_of(e, function).identity,
                     layout_dense_stride(known, target, leading - 1), .leading = leading};
        PUSH(all->each, s);
        if (!s.identity || leading != all->each.items[0].leading ||
            leading + 1 >= loop->items[LOOP_OVER]->count ||
            !match_is_true(CALL(e, "has-atomic?", function, type_element(target->type))))
            return false;
    }
    return all->each.count > 0;
}

term *bins_launch(facts *known, term *target, term *loop)
{
    scatters all = {.targets = target};
    if (!find_box(known, &all, loop) || !find_scatters(known, &all, loop))
        return NULL;
    term *bins = all.each.items[0].bins;
    for (int at = 1; at < all.each.count; at++)
        bins = pe_simplify(known, FORM(W_MAX, bins, all.each.items[at].bins));
    term *guard =
        pe_simplify(known, FORM(W_AND, partition_has_trips(known, all.elements->items[LOOP_OVER]),
                                FORM(W_LT, term_integer(0), bins)));
    if (term_is_integer(guard, 0))
        return LIST(term_word(W_DO));
    known = facts_assume(known, guard);
    int64_t room = backchain_number(known->engine, "most-private-bins") / all.each.count;
    term *fits = pe_simplify(known, FORM(W_LE, bins, term_integer(room)));
    room = range_of(known, bins).high < room ? range_of(known, bins).high : room;
    if (fits->kind == TERM_INTEGER)
        return routine_when(guard, launch_with(&all, known, fits->integer ? room : 0));
    term *with_room = launch_with(&all, facts_assume(known, fits), room);
    return routine_when(guard, FORM(W_WHEN, fits, with_room, launch_with(&all, known, 0)));
}
