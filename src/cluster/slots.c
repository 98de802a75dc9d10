#include "cluster/slots.h"

#include "apc/fuse.h"
#include "apc/remarks.h"
#include "cluster/blocks.h"
#include "cluster/numberings.h"
#include "infer/alike.h"
#include "infer/types.h"
#include "infer/waist.h"
#include "pe/partial.h"

static term *first_binder(const term *loop)
{
    return loop->items[LOOP_OVER]->count > 1 ? loop->items[LOOP_OVER]->items[1] : NULL;
}

static term *row_bounds(term *offsets, term *row)
{
    return LIST(FORM(W_GET, offsets, row), FORM(W_GET, offsets, FORM(W_ADD, row, term_integer(1))));
}

/* The rows of the numbering in whose array `which` this is the loop over one `row`; or NULL. */
static const term *rows_of(const term *t, const term *numbering, int which, term *row)
{
    const term *binder = t->head == W_REDUCE ? first_binder(t) : NULL;
    FOR_ITEMS_FROM (rows, numbering, NUMBERING_ROWS)
        if (binder && term_rest(binder, BINDER_FIRST) == row_bounds(rows->items[which], row))
            return rows;
    return NULL;
}

/* Going through slots */

typedef struct {
    const term *numbering;
    term *index, *slot;
    term_table done;
} permuter;

static term *permuted(void *context, term *t)
{
    permuter *p = context;
    if (t == p->index)
        return FORM(W_GET, p->numbering->items[NUMBERING_ORDER], p->slot);
    if (!waist_mentions(t, p->index))
        return t;
    term *result = table_get(&p->done, t);
    if (result)
        return result;
    const term *rows = rows_of(t, p->numbering, ROWS_OFFSETS, p->index);
    result = term_map(t, permuted, p);
    if (rows) {
        term *entry = first_binder(t)->items[BINDER_INDEX];
        term *own = term_variable(entry->text, VARIABLE_INDEX, entry->type);
        term *binder = term_cons(own, row_bounds(rows->items[ROWS_STARTS], p->slot));
        result = term_with(result, LOOP_OVER, term_with(result->items[LOOP_OVER], 1, binder));
        result =
            waist_replace(result, LIST(entry), LIST(FORM(W_GET, rows->items[ROWS_ENTRIES], own)));
    }
    return table_put(&p->done, t, result);
}

term *slots_permuted(term *loop, const term *numbering)
{
    term *binder = first_binder(loop);
    term *slot = waist_over(LIST(binder->items[BINDER_END]))->items[1];
    permuter p = {numbering, binder->items[BINDER_INDEX], slot->items[BINDER_INDEX], {0}};
    loop = term_with(loop, LOOP_OVER, term_with(loop->items[LOOP_OVER], 1, slot));
    return term_with(loop, COLLECT_VALUE, permuted(&p, loop->items[COLLECT_VALUE]));
}

term *slots_put_back(const slotted_loop *l, term_vector *statements, term *array)
{
    const term *numbering = table_get(&l->moved, array);
    term *copy =
        blocks_twin(array, text_format("%s-in-order", *array->text ? array->text : "terms"));
    term *over = waist_over(type_shape(array));
    term *indices = waist_binders(over, BINDER_INDEX);
    term *slot = FORM(W_GET, numbering->items[NUMBERING_SLOTS], indices->items[0]);
    term *loop = FORM(W_COLLECT, over, waist_get(array, term_with(indices, 0, slot)));
    terms_add(statements, FORM(W_DEFINE, copy, term_derive(loop, array)));
    REMARK(l->known->engine, PUT_BACK, copy, array);
    return copy;
}

/* Reading */

typedef struct {
    slotted_loop *loop;
    slotted_block *block;
    const term *numbering;

    /* The binders of what may be stored from here: one through all the slots or all the entries of
       `order`, and then the short ones inside it. NULL within any other loop but a guard, since
       what that holds may be safe only on its trips. */
    term *binders;
    term *order;
    term *guard; /* the %over of a loop round it, of one trip unless an array is empty; or NULL */
    term_table done;
} reader;

static term *guarded(const reader *r, term *t)
{
    if (!r->guard)
        return t;
    term *type = type_of(t);
    term *earlier = term_variable("earlier", VARIABLE_PARAMETER, type);
    term *element = term_variable("element", VARIABLE_PARAMETER, type);
    term *zero = type->word == W_I64 ? term_integer(0) : term_float(0, type->word);
    return FORM(W_REDUCE, r->guard, term_integer(1),
                FORM(W_FN, FORM(W_BIND, earlier, element), element), zero, t);
}

static bool is_steady(const reader *r, term *t)
{
    FOR_ITEMS (variable, waist_free_variables(t))
        if (terms_have(&r->loop->changing, variable) || variable->notes->needed_if)
            return false;
    return true;
}

static term *lead_index(const reader *r)
{
    return r->binders->items[0]->items[BINDER_INDEX];
}

/* The binders that `t` uses, if it is a number that can be worked out ahead of the loop; or NULL.
 */
static term *steady_binders(const reader *r, term *t)
{
    if (!r->binders || !(waist_is_primitive(t) || t->head == W_GET || t->head == W_REDUCE) ||
        !waist_mentions(t, lead_index(r)) || type_rank(t) || type_number(t) == W_NONE ||
        !is_steady(r, t))
        return NULL;
    term_vector used = {0};
    FOR_ITEMS (binder, r->binders)
        if (waist_mentions(t, binder->items[BINDER_INDEX]))
            terms_add(&used, binder);
    term *over = terms_form(W_OVER, &used);
    return waist_is_closed(LIST(over, t)) && used.count <= HIGHEST_RANK ? over : NULL;
}

static term *stored(const reader *r, term *t, const term *used, const char *name)
{
    slotted_loop *l = r->loop;
    term *indices = waist_binders(used, BINDER_INDEX);
    term *over = waist_over(waist_binders(used, BINDER_END));
    term *loop = FORM(W_COLLECT, over,
                      waist_substitute(guarded(r, t), indices, waist_binders(over, BINDER_INDEX)));
    term *array = table_get(&l->stored, alike_key(&l->keys, loop));
    if (!array) {
        array = term_variable(name, VARIABLE_VALUE, type_of(loop));
        array->origin = t->origin;
        fuse_choose_storage(l->known, array, loop);
        array->notes->pinned = true;
        terms_add(l->before, FORM(W_DEFINE, array, term_derive(loop, t)));
        REMARK(l->known->engine, IN_SLOTS, array);
        table_put(&l->stored, alike_key(&l->keys, loop), array);
    }
    return term_inherit(waist_get(array, indices), t);
}

/* Whether `t` reads at a place that it takes from an array other than the order. */
static bool has_gather(const reader *r, term *t, term_table *seen)
{
    if (!t->count || !table_visit(seen, t))
        return false;
    if (t->head == W_GET && t->count > 2 && waist_reads_array(t->items[2]) &&
        t->items[2] != FORM(W_GET, r->order, lead_index(r)))
        return true;
    FOR_ITEMS (item, t)
        if (has_gather(r, item, seen))
            return true;
    return false;
}

/* The value of a %collect ahead of the loop that may yet be inlined; or NULL. */
static term *value_of_stage(const reader *r, const term *array)
{
    FOR_ITEMS (statement, terms_list(r->loop->before))
        if (statement->head == W_DEFINE && statement->items[DEFINE_TARGET] == array &&
            statement->items[DEFINE_VALUE]->head == W_COLLECT && !array->notes->pinned)
            return statement->items[DEFINE_VALUE]->items[COLLECT_VALUE];
    return NULL;
}

/* Whether it will be one number once stages are inlined, as the zeros of an `update` will. */
static bool is_constant(const reader *r, term *t, term_table *seen)
{
    if (t->kind == TERM_VARIABLE)
        return false;
    if (!t->count || !table_visit(seen, t))
        return true;
    if (t->head == W_GET)
        return value_of_stage(r, t->items[1]) &&
               is_constant(r, value_of_stage(r, t->items[1]), seen);
    FOR_OPERANDS (operand, t)
        if (!is_constant(r, operand, seen))
            return false;
    return true;
}

/* Arithmetic on what is read in step stays in the loop, where several uses share the reads. */
static bool is_worth_storing(const reader *r, term *t, const term *used)
{
    if (!waist_mentions(t, r->order) || is_constant(r, t, &(term_table){0}))
        return false;
    if (t->head == W_GET)
        return t->items[1] != r->order;
    bool is_test = t->head == W_EQ || t->head == W_NE || t->head == W_LT || t->head == W_LE;
    return used->count == 2 && (is_test || has_gather(r, t, &(term_table){0}));
}

static term *copy_of(const reader *r, term *array)
{
    term *copy = table_get(&r->block->copies, array);
    return copy ? copy
                : table_put(&r->block->copies, array,
                            slots_put_back(r->loop, &r->block->statements, array));
}

static term *reading(void *context, term *t);

static term *read_moved(reader *r, term *get, const term *numbering)
{
    term *array = get->items[1], *element = get->items[2];
    term *slot = FORM(W_GET, numbering->items[NUMBERING_SLOTS], element);
    const term *used = steady_binders(r, slot);
    if (element->head == W_GET && element->items[1] == numbering->items[NUMBERING_ORDER]) {
        slot = reading(r, element->items[2]);
    } else if (used) {
        slot = stored(r, slot, used, text_format("%s-slots", *array->text ? array->text : "read"));
    } else if (r->block && !waist_reads_array(element) && !waist_is_closed(element)) {
        array = copy_of(r, array);
        slot = element;
    } else {
        slot = term_with(slot, 2, reading(r, element));
    }
    term *others = term_map(term_rest(get, 3), reading, r);
    return term_inherit(waist_get(array, term_cons(slot, others)), get);
}

static bool is_short(const term *binder)
{
    return term_is_integer(binder->items[BINDER_FIRST], 0) &&
           binder->items[BINDER_END]->kind == TERM_INTEGER &&
           binder->items[BINDER_END]->integer > 0 && binder->items[BINDER_END]->integer <= 64;
}

/* `binders` and then those of `over` from `first` on, if they are short. */
static term *with_binders(const term *binders, const term *over, int first)
{
    if (!binders)
        return NULL;
    term_vector all = {0};
    terms_add_all(&all, binders, 0);
    FOR_ITEMS_FROM (binder, over, first) {
        if (!is_short(binder))
            return NULL;
        terms_add(&all, binder);
    }
    return terms_list(&all);
}

static bool is_guard(const reader *r, term *over)
{
    term *const *binder = over->count == 2 ? over->items[1]->items : NULL;
    return binder && term_is_integer(binder[BINDER_FIRST], 0) &&
           binder[BINDER_END]->head == W_MIN &&
           term_find(binder[BINDER_END], term_integer(1)) > 0 &&
           waist_is_closed(binder[BINDER_END]) && is_steady(r, binder[BINDER_END]);
}

/* A loop's bounds and its zero are worked out even if it has no trips. */
static term *read_reduction(reader *r, term *loop)
{
    reader inner = {r->loop, r->block, r->numbering, .order = r->order, .guard = r->guard};
    term *over = loop->items[LOOP_OVER];
    const term *rows = r->binders ? rows_of(loop, r->numbering, ROWS_STARTS, lead_index(r)) : NULL;
    if (rows) {
        inner.order = rows->items[ROWS_ENTRIES];
        term *all = LIST(over->items[1]->items[BINDER_INDEX], term_integer(0),
                         type_shape(inner.order)->items[0]);
        inner.binders = with_binders(term_with(r->binders, 0, all), over, 2);
    } else if (!r->guard && is_guard(r, over)) {
        inner.binders = r->binders;
        inner.guard = over;
    } else {
        inner.binders = with_binders(r->binders, over, 1);
    }
    for (int at = LOOP_OVER; at < loop->count; at++) {
        bool is_outside = at == REDUCE_ZERO || (at == LOOP_OVER && over->count == 2);
        loop = term_with(loop, at, reading(is_outside ? r : &inner, loop->items[at]));
    }
    return loop;
}

static term *reading(void *context, term *t)
{
    reader *r = context;
    if (!t->count)
        return t->kind == TERM_VARIABLE && table_get(&r->loop->moved, t) ? copy_of(r, t) : t;
    term *result = table_get(&r->done, t);
    if (result)
        return result;
    const term *numbering = t->head == W_GET ? table_get(&r->loop->moved, t->items[1]) : NULL;
    const term *used = steady_binders(r, t);
    if (numbering) {
        result = read_moved(r, t, numbering);
    } else if (used && is_worth_storing(r, t, used)) {
        const term *array = t->head == W_GET ? t->items[1] : NULL;
        bool has_name = array && array->kind == TERM_VARIABLE && *array->text;
        result = stored(r, t, used, has_name ? text_format("%s-by-slot", array->text) : "");
    } else {
        result = t->head == W_REDUCE ? read_reduction(r, t) : term_map(t, reading, r);
    }
    return table_put(&r->done, t, result);
}

term *slots_read(slotted_loop *l, slotted_block *block, term *t, const term *numbering)
{
    reader r = {.loop = l, .block = block, .numbering = numbering};
    if (!numbering)
        return reading(&r, t);
    r.order = numbering->items[NUMBERING_ORDER];
    r.binders = with_binders(LIST(first_binder(t)), t->items[LOOP_OVER], 2);
    return term_with(t, COLLECT_VALUE, reading(&r, t->items[COLLECT_VALUE]));
}
