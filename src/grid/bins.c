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
    int leading;    /* axes of the target, before that of the bins */
    term *elements; /* a %collect of (%tuple BIN VALUE) */
    term *row;      /* the leading indices */
    term *copy;     /* the block's own bins, or NULL */
} scatter;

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

static term *count_element(const cover_job *job, facts *inside, term *pair)
{
    const scatter *s = job->context;
    term *bin = pe_simplify(inside, regrouping_field(pair, 0));
    term *value = pe_simplify(inside, regrouping_field(pair, 1));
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

/* Narrow counts, if one block's elements cannot overflow them. */
static word type_of_copy(const scatter *s, facts *known, int64_t elements)
{
    word type = type_element(s->target->type)->word;
    if (type != W_I64 || waist_combiner(s->function) != W_ADD)
        return type;
    facts *inside = facts_enter(known, s->elements->items[LOOP_OVER]);
    term *value = s->elements->items[COLLECT_VALUE]->items[2];
    return range_fits(range_of(inside, FORM(W_MUL, term_integer(elements), value)), W_I32) ? W_I32
                                                                                           : type;
}

/* `room` is the length of a private copy, or 0 for none. */
static term *launch_with(scatter s, facts *known, int64_t room)
{
    engine *e = known->engine;
    term *over = s.elements->items[LOOP_OVER];
    box b = box_of(e, over, s.leading);
    int64_t size[SIDES] = {b.axes[ROWS] < 0 ? 1 : backchain_number(e, "rows-of-scatter")};
    size[COLUMNS] = backchain_number(e, "elements-of-scatter") / size[ROWS];
    kernel k = kernel_start(known);
    tiling t = cover_start(&k, b, over, size);
    s.row = term_list(t.planes->items, s.leading);
    if (room) {
        word type =
            type_of_copy(&s, known, size[ROWS] * size[COLUMNS] * box_channel_count(b, over));
        s.copy = kernel_share(&k, kernel_tile("bins", type, room, NULL));
    }
    cover_job job = {.name = s.target->text,
                     .over = over,
                     .value = s.elements->items[COLLECT_VALUE],
                     .region = {.size = {size[ROWS], size[COLUMNS]}},
                     .run = cover_run(e, s.elements, s.target, term_list(NULL, 0)),
                     .finish = count_element,
                     .context = &s};
    while (size[COLUMNS] % job.run)
        job.run--;
    term *body = cover_region(&t, k.head.known, &job);
    if (!room)
        return kernel_launch(&k, s.target, "atomics", "each element is added straight to its bin.",
                             body);

    known = k.head.known;
    term *bin = kernel_small("bin", 0, room - 1);
    term *own = FORM(W_GET, s.copy, bin);
    term *clear = layout_stores(known, s.copy, LIST(bin), s.identity);
    term *merge = FORM(W_WHEN, layout_loads(known, FORM(W_NE, own, s.identity)),
                       atomic(&s, known, s.target, in_row(&s, bin), own));
    return kernel_launch(&k, s.target, "bins",
                         "each block counts a tile in bins of its own, and then adds those.",
                         FORM(W_DO, kernel_by_turns(&k, bin, s.bins, clear), kernel_barrier(&k),
                              body, kernel_barrier(&k), kernel_by_turns(&k, bin, s.bins, merge)));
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

/* The loop's pairs as a %collect, with each binder of one trip settled; or NULL. */
static term *as_box(facts *known, const term *loop)
{
    term *pair = FORM(W_TUPLE, bin_of(loop), loop->items[SCATTER_VALUE]);
    term_vector settled = {0}, zeros = {0}, binders = {0};
    FOR_OPERANDS (binder, loop->items[LOOP_OVER]) {
        term *bounds =
            pe_simplify(known, waist_substitute(term_rest(binder, BINDER_FIRST),
                                                terms_list(&settled), terms_list(&zeros)));
        if (!term_is_integer(bounds->items[0], 0) || !kernel_is_known_on_host(bounds))
            return NULL;
        terms_add(&binders, term_cons(binder->items[BINDER_INDEX], bounds));
        if (term_is_integer(bounds->items[1], 1)) {
            terms_add(&settled, binder->items[BINDER_INDEX]);
            terms_add(&zeros, term_integer(0));
        }
    }
    return FORM(W_COLLECT, terms_form(W_OVER, &binders), pair);
}

term *bins_launch(facts *known, term *target, term *loop)
{
    engine *e = known->engine;
    term *function = loop->items[SCATTER_COMBINE];
    scatter s = {target,
                 function,
                 regrouping_of(e, function).identity,
                 layout_dense_stride(known, target, waist_scatter_axis(loop) - 1),
                 waist_scatter_axis(loop),
                 .elements = as_box(known, loop)};
    if (!s.identity || !s.elements || s.leading + 1 >= loop->items[LOOP_OVER]->count ||
        !match_is_true(CALL(e, "has-atomic?", function, type_element(target->type))))
        return NULL;
    term *guard =
        pe_simplify(known, FORM(W_AND, partition_has_trips(known, s.elements->items[LOOP_OVER]),
                                FORM(W_LT, term_integer(0), s.bins)));
    if (term_is_integer(guard, 0))
        return LIST(term_word(W_DO));
    known = facts_assume(known, guard);
    int64_t room = backchain_number(e, "most-private-bins");
    term *fits = pe_simplify(known, FORM(W_LE, s.bins, term_integer(room)));
    room = range_of(known, s.bins).high < room ? range_of(known, s.bins).high : room;
    if (fits->kind == TERM_INTEGER)
        return routine_when(guard, launch_with(s, known, fits->integer ? room : 0));
    return routine_when(guard, FORM(W_WHEN, fits, launch_with(s, facts_assume(known, fits), room),
                                    launch_with(s, known, 0)));
}
