#include "frameworks/rooms.h"

#include "apc/layout.h"
#include "apc/remarks.h"
#include "apc/scalars.h"
#include "apc/specialise.h"
#include "frameworks/handle.h"
#include "infer/types.h"
#include "infer/waist.h"

/* Times count the statements, through loops too. */
typedef struct {
    term *array;
    int first, last;
    bool is_swapped, is_lodged;
} tenant;

typedef struct {
    term_vector arrays, sizes;
    int last;
} room;

typedef struct {
    facts *known;
    term *body;
    int time;
    VECTOR(tenant *) tenants;
    term_table tenant_of;
    term_vector swaps;
    term_vector kept;     /* the arrays of the handle that have their memory */
    VECTOR(room *) rooms; /* those that are open */
} planner;

static bool needs_memory(const planner *p, term *array)
{
    return !array->notes->is_output && scratch_is_used(p->body, array);
}

/* Lifetimes */

static void survey(planner *p, const term *block);

/* What a loop needs from before it, it needs on every trip. */
static void survey_loop(planner *p, const term *body)
{
    int start = p->time;
    survey(p, body);
    for (int k = 0; k < p->tenants.count; k++)
        if (p->tenants.items[k]->first < start && p->tenants.items[k]->last > start)
            p->tenants.items[k]->last = p->time;
}

static void survey_statement(planner *p, term *statement)
{
    if (statement->head == W_DESIGN)
        FOR_ITEMS (array, waist_fields(statement->items[DESIGN_TARGET])) {
            if (table_get(&p->tenant_of, array) || !needs_memory(p, array))
                continue;
            tenant *t = table_put(&p->tenant_of, array, NEW(tenant));
            *t = (tenant){.array = array, .first = p->time, .last = p->time};
            PUSH(p->tenants, t);
        }
    if (statement->head == W_ADVANCE)
        terms_add_all(&p->swaps, statement, 1);
    FOR_ITEMS (variable, waist_free_variables(statement)) {
        tenant *t = table_get(&p->tenant_of, variable);
        if (t)
            t->last = p->time;
    }
}

static void survey(planner *p, const term *block)
{
    FOR_OPERANDS (statement, block) {
        p->time++;
        if (statement->head == W_REPEAT)
            survey_loop(p, statement->items[2]);
        else
            survey_statement(p, statement);
    }
}

/* A state and its next value change places, so each needs its room for as long as the other. */
static void join_swapped(const planner *p)
{
    FOR_ITEMS (pair, terms_list(&p->swaps)) {
        tenant *state = table_get(&p->tenant_of, pair->items[0]);
        tenant *next = table_get(&p->tenant_of, pair->items[1]);
        if (state && next) {
            next->first = state->first;
            next->last = state->last;
            state->is_swapped = next->is_swapped = true;
        }
    }
}

/* Rooms */

/* The elements from one index of the last axis that has a stride to the next. */
static term *row_length(const planner *p, term *array, const term *shape)
{
    int axis = layout_strides(array)->count;
    if (!layout_has_cut_rows(array))
        return layout_dense_stride(p->known, array, axis - 1);
    term *length = shape->items[axis];
    FOR_ITEMS_FROM (extent, shape, axis + 1)
        length = FORM(W_MUL, length, extent);
    return length;
}

/* The list (BYTES DEFINITIONS): an array's size, and the statements that define its strides and
   move it back by the rows that a rank does not hold. */
static term *layout_of(const planner *p, term *array)
{
    engine *e = p->known->engine;
    const term *strides = layout_strides(array),
               *shape = scratch_held_shape(e, array, array->notes->held);
    term *row = term_rest(shape, strides->count);
    if (strides->count)
        row = LIST(CALL(e, "row-pitch", row_length(p, array, shape)));
    term_vector definitions = {0};
    term *stride = strides->count ? row->items[0] : NULL;
    for (int axis = strides->count - 1; axis >= 0; axis--) {
        if (scratch_needs_stride(e, p->body, strides->items[axis]))
            terms_add(&definitions, FORM(W_DEFINE, strides->items[axis], stride));
        stride = FORM(W_MUL, stride, shape->items[axis]);
        row = term_cons(shape->items[axis], row);
    }
    if (array->notes->held)
        terms_add(&definitions, CALL(e, "buffer-to-global-origin", array, array->notes->held));
    term *size = term_integer(element_bits(type_element(array->type)->word) / 8);
    return LIST(CALL(e, "array-bytes", size, row), terms_form(W_DO, &definitions));
}

/* An open room that is free for the tenant, or NULL. It prefers one that is already of its size,
   and then one for arrays of its rank, which may have to grow. */
static room *vacancy(const planner *p, const tenant *t, bool may_grow)
{
    term *bytes = layout_of(p, t->array)->items[0];
    room *best = NULL;
    for (int k = 0; k < p->rooms.count; k++) {
        room *r = p->rooms.items[k];
        bool is_alike = may_grow && type_rank(r->arrays.items[0]) == type_rank(t->array);
        if (r->last < t->first && (terms_have(&r->sizes, bytes) || (is_alike && !best)))
            best = r;
    }
    return best;
}

/* In `r`, or in a new room if that is NULL. */
static room *lodge(planner *p, tenant *t, room *r)
{
    if (!r) {
        r = NEW(room);
        PUSH(p->rooms, r);
    }
    terms_add(&r->arrays, t->array);
    terms_add_new(&r->sizes, layout_of(p, t->array)->items[0]);
    r->last = t->last;
    t->is_lodged = true;
    REMARK(p->known->engine, ALLOTTED, t->array, layout_of(p, t->array)->items[0],
           scratch_is_known_on_entry(t->array) ? r->arrays.items[0] : match_truth(false));
    return r;
}

static term *size_of_room(const planner *p, const room *r)
{
    return CALL(p->known->engine, "largest-size", terms_list(&r->sizes));
}

static term *with_room(const planner *p, const room *r, term *body)
{
    term_vector statements = {0};
    FOR_ITEMS (array, terms_list(&r->arrays))
        terms_add(&statements, layout_of(p, array)->items[1]);
    terms_add(&statements, body);
    return CALL(p->known->engine, "with-room", size_of_room(p, r), terms_list(&r->arrays),
                terms_form(W_DO, &statements));
}

/* Statements. The host goes on past a step that may fail only if it has not. */

static term *unless_failed(const planner *p, term *statement)
{
    return CALL(p->known->engine, "unless-failed", statement);
}

/* Of the tenants that start with this statement's arrays. A state's next value is among them. */
static tenant *first_without_room(const planner *p, const term *statement)
{
    if (statement->head != W_DESIGN)
        return NULL;
    FOR_ITEMS (array, waist_fields(statement->items[DESIGN_TARGET])) {
        const tenant *defined = table_get(&p->tenant_of, array);
        for (int k = 0; defined && k < p->tenants.count; k++)
            if (p->tenants.items[k]->first == defined->first && !p->tenants.items[k]->is_lodged)
                return p->tenants.items[k];
    }
    return NULL;
}

/* Returns the room that the statement has to open first, if there is one. Two arrays that change
   places must close their rooms together, so they take none that is open. */
static room *lodge_late(planner *p, const term *statement)
{
    for (tenant *t; (t = first_without_room(p, statement));) {
        room *vacant = t->is_swapped ? NULL : vacancy(p, t, false);
        room *taken = lodge(p, t, vacant);
        if (!vacant)
            return taken;
    }
    return NULL;
}

static term *next_for_handle(planner *p, const term *statement)
{
    if (statement->head == W_DESIGN)
        FOR_ITEMS (array, waist_fields(statement->items[DESIGN_TARGET]))
            if (handle_has_array(array) && terms_add_new(&p->kept, array))
                return array;
    return NULL;
}

static term *allocate_from(planner *p, const term *block, int first)
{
    term_vector statements = {0};
    for (int at = first; at < block->count; at++) {
        term *statement = block->items[at];
        term *kept = next_for_handle(p, statement);
        if (kept) {
            terms_add(&statements, handle_allocation(p->known, kept, allocate_from(p, block, at)));
            break;
        }
        const room *opened = lodge_late(p, statement);
        if (opened) {
            term *rest = unless_failed(p, allocate_from(p, block, at));
            terms_add(&statements, with_room(p, opened, rest));
            p->rooms.count--;
            break;
        }
        if (statement->head == W_REPEAT)
            statement = term_with(statement, 2, allocate_from(p, statement->items[2], 1));
        terms_add(&statements, statement);
        if (statement->head == W_FETCH) {
            terms_add(&statements, unless_failed(p, allocate_from(p, block, at + 1)));
            break;
        }
    }
    return terms_form(W_DO, &statements);
}

scratch_plan rooms_allocate(facts *known, term *body, const term *ending)
{
    planner p = {.known = known, .body = body};
    survey(&p, body);
    join_swapped(&p);
    for (int time = 1; time <= p.time; time++)
        for (int k = 0; k < p.tenants.count; k++) {
            tenant *t = p.tenants.items[k];
            if (t->first == time && scratch_is_known_on_entry(t->array))
                lodge(&p, t, vacancy(&p, t, true));
        }

    int first = 1;
    while (first < body->count && scalars_is_definition(body->items[first]))
        first++;
    term *scalars = term_list(body->items, first), *sizes = term_list(NULL, 0);
    body = unless_failed(&p, allocate_from(&p, scratch_ended(body, ending), first));
    for (int k = p.rooms.count - 1; k >= 0; k--) {
        body = with_room(&p, p.rooms.items[k], body);
        sizes = term_cons(size_of_room(&p, p.rooms.items[k]), sizes);
    }
    REMARK(known->engine, SCRATCH, p.body, CALL(known->engine, "block-bytes", sizes));
    const term *scratch = CALL(known->engine, "scratch-for-rooms", sizes);
    return (scratch_plan){FORM(W_DO, scalars, scratch->items[0]), FORM(W_DO, scalars, body),
                          scratch->items[1]};
}
