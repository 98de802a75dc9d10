#include "frameworks/scratch.h"

#include "apc/layout.h"
#include "apc/remarks.h"
#include "apc/scalars.h"
#include "apc/specialise.h"
#include "cluster/blocks.h"
#include "frameworks/handle.h"
#include "frameworks/skeleton.h"
#include "infer/backchain.h"
#include "infer/types.h"
#include "infer/waist.h"
#include "spec/capacities.h"

typedef struct {
    facts *known;
    term *body;
    term *threads; /* the most that may run, each with its own rings */
    bool has_copies, block_has_copies;
    term_vector allocated;
    term_vector sizes, carvings; /* of the arrays in the shared block */
} allocator;

static term *element_size(term *array)
{
    return term_integer(element_bits(type_element(array->type)->word) / 8);
}

bool scratch_is_known_on_entry(term *array)
{
    term *held = array->notes->held, *shape = type_shape(array);
    FOR_ITEMS (variable, waist_free_variables(held ? LIST(shape, held) : shape))
        if ((!variable->notes->is_input && variable->notes->role != VARIABLE_SIZE) ||
            capacity_is_variable(variable))
            return false;
    return true;
}

bool scratch_needs_stride(engine *e, term *body, const term *stride)
{
    return waist_mentions(body, stride) || backchain_holds(e, LIST(term_symbol("has-cluster")));
}

/* What is allocated for each row of a ring. */
static term *row_length(const allocator *a, term *array)
{
    return CALL(a->known->engine, "ring-row-length", layout_dense_stride(a->known, array, 0),
                element_size(array));
}

static bool has_padded_rows(term *array)
{
    return array->notes->ring && layout_strides(array)->count == 1;
}

term *scratch_held_shape(engine *e, term *array, term *held)
{
    term *shape = type_shape(array);
    if (!held)
        return shape;
    int axis = (int)held->items[HELD_AXIS]->integer;
    return term_with(shape, axis, CALL(e, "held-rows", shape->items[axis], held));
}

static term *stride_of(const allocator *a, term *array, int axis)
{
    if (has_padded_rows(array))
        return row_length(a, array);
    if (!array->notes->held || axis >= blocks_held_axis(array))
        return layout_dense_stride(a->known, array, axis);
    const term *shape = scratch_held_shape(a->known->engine, array, array->notes->held);
    term *stride = shape->items[axis + 1];
    FOR_ITEMS_FROM (extent, shape, axis + 2)
        stride = FORM(W_MUL, stride, extent);
    return stride;
}

/* The statements that follow an array's allocation: they define its strides, and move its pointer
   back by the rows that a rank does not hold. */
static term *lay_out(const allocator *a, term *array)
{
    term_vector statements = {0};
    const term *strides = layout_strides(array);
    for (int axis = 0; axis < strides->count; axis++)
        if (scratch_needs_stride(a->known->engine, a->body, strides->items[axis]))
            terms_add(&statements, FORM(W_DEFINE, strides->items[axis], stride_of(a, array, axis)));
    if (array->notes->held) {
        int axis = blocks_held_axis(array);
        term *stride = axis < strides->count ? strides->items[axis] : stride_of(a, array, axis);
        terms_add(&statements, CALL(a->known->engine, "to-global-origin", array,
                                    blocks_extent(array), array->notes->held, stride));
    }
    return terms_form(W_DO, &statements);
}

static bool has_copies(const term *array)
{
    return array->notes->ring && array->notes->ring->items[1]->kind == TERM_VARIABLE;
}

static term *bytes_of(const allocator *a, term *array)
{
    term *shape = scratch_held_shape(a->known->engine, array, array->notes->held);
    const term *ring = array->notes->ring;
    if (ring)
        shape = has_padded_rows(array) ? LIST(ring->items[0], row_length(a, array))
                                       : term_with(shape, 0, ring->items[0]);
    if (has_copies(array))
        shape = term_cons(a->threads, shape);
    return CALL(a->known->engine, "array-bytes", element_size(array), shape);
}

bool scratch_is_used(term *statement, const term *array)
{
    if (statement->head == W_DESIGN)
        return waist_mentions(term_rest(statement, DESIGN_WORK), array);
    if (statement->head != W_DO && statement->head != W_REPEAT)
        return waist_mentions(statement, array);
    FOR_OPERANDS (part, statement)
        if (scratch_is_used(part, array))
            return true;
    return false;
}

const term *scratch_advance_of(const term *loop)
{
    FOR_OPERANDS (statement, loop->items[2])
        if (statement->head == W_ADVANCE)
            return statement;
    diag_bug("a loop has no %%advance");
}

/* The arrays that must have memory from this statement on. A loop's next states change places with
   the states, so they outlive the trip that fills them. */
static term *arrays_from(const term *statement)
{
    if (statement->head == W_DESIGN)
        return waist_fields(statement->items[DESIGN_TARGET]);
    term_vector nexts = {0};
    if (statement->head == W_REPEAT)
        FOR_OPERANDS (pair, scratch_advance_of(statement))
            if (type_is_array(pair->items[1]->type) && !scratch_is_known_on_entry(pair->items[1]))
                terms_add(&nexts, pair->items[1]);
    return terms_list(&nexts);
}

/* Carves the statement's new arrays from the shared block, up to the first that cannot be. */
static term *next_heap_array(allocator *a, const term *statement)
{
    FOR_ITEMS (array, arrays_from(statement)) {
        a->has_copies |= has_copies(array);
        if (handle_has_array(array) && terms_add_new(&a->allocated, array))
            return array;
        if (array->notes->is_output || !terms_add_new(&a->allocated, array) ||
            !scratch_is_used(a->body, array))
            continue;
        REMARK(a->known->engine, ALLOTTED, array, bytes_of(a, array),
               scratch_is_known_on_entry(array) ? array : match_truth(false));
        if (!scratch_is_known_on_entry(array))
            return array;
        term *room = term_integer(a->sizes.count);
        a->block_has_copies |= has_copies(array);
        terms_add(&a->sizes, bytes_of(a, array));
        terms_add(&a->carvings,
                  FORM(W_DO, SKELETON("scratch-array", HOLE("array", array), HOLE("room", room)),
                       lay_out(a, array)));
    }
    return NULL;
}

/* An array on the heap lives to the end of its block. */
static term *allocate_from(allocator *a, const term *block, int first)
{
    term_vector statements = {0};
    for (int at = first; at < block->count; at++) {
        term *statement = block->items[at];
        term *array = next_heap_array(a, statement);
        if (array && handle_has_array(array)) {
            terms_add(&statements, handle_allocation(a->known, array, allocate_from(a, block, at)));
            break;
        }
        if (array) {
            term *rest = FORM(W_DO, lay_out(a, array), allocate_from(a, block, at));
            term *block_of_array = term_variable(text_format("%s-block", array->text),
                                                 VARIABLE_VALUE, term_word(W_I64));
            terms_add(&statements, CALL(a->known->engine, "heap-array", array, block_of_array,
                                        bytes_of(a, array), rest));
            break;
        }
        if (statement->head == W_REPEAT)
            statement = term_with(statement, 2, allocate_from(a, statement->items[2], 1));
        terms_add(&statements, statement);
    }
    return terms_form(W_DO, &statements);
}

term *scratch_ended(const term *body, const term *ending)
{
    term_vector statements = {0};
    terms_add_all(&statements, body, 0);
    terms_add_all(&statements, ending, 0);
    return terms_list(&statements);
}

scratch_plan scratch_allocate(facts *known, term *body, const term *ending)
{
    allocator a = {.known = known, .body = body, .threads = term_symbol("most_threads")};
    int first = 1;
    while (first < body->count && scalars_is_definition(body->items[first]))
        first++;
    term *scalars = term_list(body->items, first);
    body = allocate_from(&a, scratch_ended(body, ending), first);
    term *count_threads =
        a.has_copies ? CALL(known->engine, "count-threads", a.threads) : LIST(term_word(W_DO));
    if (!a.sizes.count)
        return (scratch_plan){LIST(term_word(W_DO)), FORM(W_DO, scalars, count_threads, body),
                              term_integer(0)};
    engine *e = known->engine;
    term *sizes = terms_list(&a.sizes);
    REMARK(e, SCRATCH, a.body, CALL(e, "scratch-bytes", CALL(e, "block-bytes", sizes)));
    const term *rooms = CALL(e, "scratch-for-rooms", sizes);
    term *list = rooms->items[0], *bytes = rooms->items[1];
    terms_add(&a.carvings, body);
    body = CALL(e, "scratch-block", bytes, terms_form(W_DO, &a.carvings));
    return (scratch_plan){
        FORM(W_DO, a.block_has_copies ? FORM(W_DO, scalars, count_threads) : scalars, list),
        FORM(W_DO, scalars, count_threads, list, body), CALL(e, "scratch-bytes", bytes)};
}
