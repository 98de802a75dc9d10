#include "cluster/gathered_terms.h"

#include "apc/fuse.h"
#include "apc/remarks.h"
#include "cluster/blocks.h"
#include "cluster/inspection.h"
#include "cluster/statements.h"
#include "infer/alike.h"
#include "infer/prove.h"
#include "infer/types.h"
#include "infer/waist.h"
#include "pe/partial.h"

typedef struct {
    facts *known;
    const term *changing; /* in the iteration that the block is a step of; NULL if it is none */
    term_vector statements;
    term_table stored, keys; /* the new arrays, by their loops; and for alike_key */
    term_table gathering;    /* the answers of has_gather */

    /* Of the statement in hand */
    const term *targets;
    term *row; /* if it is a loop over rows; or NULL */
    term_table binders;
    int count;
} storer;

/* Whether `t` reads a field that will be split, at a place that deserves ghosts. */
static bool is_gather(const storer *s, term *t)
{
    if (t->head != W_GET || t->count < 3 || t->items[1]->kind != TERM_VARIABLE)
        return false;
    term *field = t->items[1], *index = t->items[2];
    if (field->notes->is_hidden || blocks_axis(field) != 0 || !waist_reads_array(index))
        return false;
    return s->changing
               ? term_find(s->changing, field) >= 0 && !waist_mentions_any(index, s->changing)
               : inspection_reads_prepared(index);
}

/* The read that says which row a gather belongs to: for an entry of a compressed row, that of the
   row's start. */
static term *leading_read(const storer *s, term *index)
{
    term *read = inspection_table_read(index);
    const term *binder = read ? table_get(&s->binders, read->items[2]) : NULL;
    term *start = binder ? inspection_table_read(binder->items[BINDER_FIRST]) : NULL;
    return start ? start : read;
}

static void find_leading_reads(storer *s, term *t, term_table *seen, term_vector *reads)
{
    if (!t->count || !table_visit(seen, t))
        return;
    if (t->head == W_OVER)
        FOR_OPERANDS (binder, t)
            table_put(&s->binders, binder->items[BINDER_INDEX], binder);
    term *read = is_gather(s, t) ? leading_read(s, t->items[2]) : NULL;
    if (read && read->items[2] != s->row)
        terms_add_new(reads, read);
    FOR_ITEMS (item, t)
        find_leading_reads(s, item, seen, reads);
}

static bool has_gather(storer *s, term *t)
{
    const term *known = t->count ? table_get(&s->gathering, t) : term_integer(0);
    if (known)
        return known->integer;
    bool has = is_gather(s, t);
    FOR_ITEMS (item, t)
        has |= has_gather(s, item);
    table_put(&s->gathering, t, term_integer(has));
    return has;
}

static bool is_inside(facts *known, const term *read)
{
    for (int at = 2; at < read->count; at++)
        if (!prove(known, FORM(W_LE, term_integer(0), read->items[at])) ||
            !prove(known, FORM(W_LT, read->items[at], type_shape(read->items[1])->items[at - 2])))
            return false;
    return true;
}

/* The loop may have read only some of the table's rows, and the new stage reads them all. */
static bool stays_inside(facts *known, term *t, term_table *seen)
{
    if (!t->count || !table_visit(seen, t))
        return true;
    if (t->head == W_REDUCE)
        return stays_inside(known, LIST(t->items[LOOP_OVER], t->items[REDUCE_ZERO]), seen) &&
               stays_inside(
                   facts_enter(known, t->items[LOOP_OVER]),
                   LIST(t->items[REDUCE_TEST], t->items[REDUCE_COMBINE], t->items[REDUCE_VALUE]),
                   &(term_table){0});
    FOR_ITEMS (item, t)
        if (!stays_inside(known, item, seen))
            return false;
    return t->head != W_GET || is_inside(known, t);
}

/* The loop that gives `t` for each of so many rows, where `position` is its row; or NULL. */
static term *loop_for(const storer *s, term *t, term *position, term *rows)
{
    term *over = waist_over(LIST(rows));
    term *row = over->items[1]->items[BINDER_INDEX];
    term *value = waist_replace(t, LIST(position), LIST(row));
    if (!waist_is_closed(FORM(W_COLLECT, over, value)))
        return NULL;
    value = waist_substitute(value, LIST(row), LIST(row)); /* its loops get indices of their own */
    facts *inside = facts_enter(s->known, over);
    return stays_inside(inside, value, &(term_table){0})
               ? FORM(W_COLLECT, over, pe_simplify(inside, value))
               : NULL;
}

static term *stage_of(storer *s, term *loop)
{
    term *array = table_get(&s->stored, alike_key(&s->keys, loop));
    if (array)
        return array;
    const char *name = text_format("%s-terms", s->targets->items[0]->text);
    array = term_variable(++s->count > 1 ? text_format("%s-%d", name, s->count) : name,
                          VARIABLE_VALUE, type_of(loop));
    fuse_choose_storage(s->known, array, loop);
    terms_add(&s->statements, FORM(W_DEFINE, array, loop));
    REMARK(s->known->engine, STORED_FOR_GHOSTS, array);
    return table_put(&s->stored, alike_key(&s->keys, loop), array);
}

static bool may_move(const storer *s, term *t)
{
    FOR_ITEMS (variable, waist_free_variables(t))
        if (variable->notes->needed_if || term_find(s->targets, variable) >= 0)
            return false;
    return (waist_is_primitive(t) || t->head == W_GET || t->head == W_REDUCE) && !type_rank(t) &&
           type_number(t) != W_NONE;
}

typedef struct {
    storer *storer;
    term *position, *rows;
    term_table done;
} mover;

static term *with_terms_stored(void *context, term *t)
{
    mover *m = context;
    storer *s = m->storer;
    term *result = has_gather(s, t) ? table_get(&m->done, t) : t;
    if (result)
        return result;
    term *loop =
        may_move(s, t) && !waist_is_closed(t) ? loop_for(s, t, m->position, m->rows) : NULL;
    result = loop ? term_inherit(FORM(W_GET, stage_of(s, loop), m->position), t)
                  : term_map(t, with_terms_stored, m);
    return table_put(&m->done, t, result);
}

/* A table of starts has a row more than there are compressed rows. */
static term *rows_of(const storer *s, term *value, term *read)
{
    term *rows = type_shape(read->items[1])->items[0];
    term *next = pe_simplify(s->known, FORM(W_ADD, read->items[2], term_integer(1)));
    term *following = term_with(read, 2, next);
    bool is_of_starts = !term_equal(waist_replace(value, LIST(following), LIST(rows)), value);
    return is_of_starts ? pe_simplify(s->known, FORM(W_SUB, rows, term_integer(1))) : rows;
}

static term *with_stages(storer *s, term *statement)
{
    term *value = statement->items[DEFINE_VALUE];
    s->targets = waist_fields(statement->items[DEFINE_TARGET]);
    if (value->head == W_SKELETAL || value->head == W_RECUR ||
        s->targets->items[0]->notes->needed_if)
        return statement;
    bool has_rows = value->head == W_COLLECT && value->items[LOOP_OVER]->count > 1;
    s->row = has_rows ? value->items[LOOP_OVER]->items[1]->items[BINDER_INDEX] : NULL;
    s->count = 0;
    term_vector reads = {0};
    find_leading_reads(s, value, &(term_table){0}, &reads);
    FOR_ITEMS (read, terms_list(&reads)) {
        mover m = {.storer = s, .position = read->items[2], .rows = rows_of(s, value, read)};
        value = term_map(value, with_terms_stored, &m);
    }
    return term_with(statement, DEFINE_VALUE, value);
}

static term *store_in(facts *known, term *block, const term *changing)
{
    storer s = {.known = known, .changing = changing};
    FOR_OPERANDS (statement, block) {
        if (statement->head == W_REPEAT)
            statement = term_with(
                statement, 2, store_in(known, statement->items[2], statements_changed(statement)));
        else if (statement->head == W_DEFINE)
            statement = with_stages(&s, statement);
        terms_add(&s.statements, statement);
    }
    return terms_form(W_DO, &s.statements);
}

term *gathered_terms_store(facts *known, term *block)
{
    return known->is_preparing ? block : store_in(known, block, NULL);
}
