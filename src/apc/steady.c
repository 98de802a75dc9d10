#include "apc/steady.h"

#include "apc/fuse.h"
#include "apc/in_place.h"
#include "apc/remarks.h"
#include "infer/alike.h"
#include "infer/types.h"
#include "infer/waist.h"

typedef struct {
    facts *known;
    term_vector *before; /* the statements ahead of the loop */
    const term *steps;
    term_vector changing;
    term_table stored, keys; /* the new arrays, by their loops; and for alike_key */

    /* Of the stage in hand */
    const term *target, *over;
    term_table done;
    int count;
} steadier;

static void find_changing(const term *block, term_vector *changing)
{
    FOR_OPERANDS (statement, block) {
        if (statement->head == W_DEFINE)
            terms_add_all(changing, waist_fields(statement->items[DEFINE_TARGET]), 0);
        else if (statement->head == W_REPEAT)
            find_changing(statement->items[2], changing);
        else if (statement->head == W_ADVANCE)
            terms_add_all(changing, waist_free_variables(statement), 0);
    }
}

/* An array that is filled only when it is needed may hold nothing ahead of the loop. */
static bool is_steady(const steadier *s, term *t)
{
    FOR_ITEMS (variable, waist_free_variables(t))
        if (terms_have(&s->changing, variable) || variable->notes->needed_if ||
            in_place_is_written(s->steps, variable))
            return false;
    return true;
}

static bool has_gather(term *t, const term *index, term_table *seen)
{
    if (!t->count || !waist_mentions(t, index) || !table_visit(seen, t))
        return false;
    if (t->head == W_GET && waist_reads_array(t->items[2]) && waist_mentions(t->items[2], index))
        return true;
    FOR_ITEMS (item, t)
        if (has_gather(item, index, seen))
            return true;
    return false;
}

/* The read that stands for `t`, from an array with the stage's axes up to the last that it uses. */
static term *stored(steadier *s, term *t)
{
    int axes = s->over->count - 1;
    while (!waist_mentions(t, s->over->items[axes]->items[BINDER_INDEX]))
        axes--;
    const term *used = term_list(s->over->items, axes + 1);
    term *indices = waist_binders(used, BINDER_INDEX);
    term *over = waist_over(waist_binders(used, BINDER_END));
    term *loop =
        FORM(W_COLLECT, over, waist_substitute(t, indices, waist_binders(over, BINDER_INDEX)));
    term *array = table_get(&s->stored, alike_key(&s->keys, loop));
    if (!array) {
        const char *name = text_format("%s-%s-%d", s->target->text,
                                       type_number(t) == W_I64 ? "places" : "weights", ++s->count);
        array = term_variable(name, VARIABLE_VALUE, type_of(loop));
        fuse_choose_storage(s->known, array, loop);
        terms_add(s->before, FORM(W_DEFINE, array, loop));
        REMARK(s->known->engine, READ_IN_EACH_STEP, array);
        table_put(&s->stored, alike_key(&s->keys, loop), array);
    }
    return term_inherit(waist_get(array, indices), t);
}

/* What an inner loop holds may be safe only on that loop's trips, so it stays there. */
static term *with_gathers_stored(void *context, term *t)
{
    steadier *s = context;
    term *result = t->count ? table_get(&s->done, t) : t;
    if (result)
        return result;
    bool is_number = (waist_is_primitive(t) || t->head == W_GET || t->head == W_REDUCE) &&
                     !type_rank(t) && type_number(t) != W_NONE;
    if (is_number && is_steady(s, t) &&
        has_gather(t, s->over->items[1]->items[BINDER_INDEX], &(term_table){0}))
        result = stored(s, t);
    else
        result = alike_bound_variables(t)->count ? t : term_map(t, with_gathers_stored, s);
    return table_put(&s->done, t, result);
}

static term *steadied(void *context, term *statement)
{
    steadier *s = context;
    term *loop = statement->head == W_DEFINE ? statement->items[DEFINE_VALUE] : statement;
    if (loop->head != W_COLLECT || loop->items[LOOP_OVER]->count < 2)
        return statement;
    s->target = waist_fields(statement->items[DEFINE_TARGET])->items[0];
    s->over = loop->items[LOOP_OVER];
    s->done = (term_table){0};
    s->count = 0;
    if (s->target->notes->needed_if || !is_steady(s, loop->items[LOOP_OVER]))
        return statement;
    term *value = with_gathers_stored(s, loop->items[COLLECT_VALUE]);
    return term_with(statement, DEFINE_VALUE, term_with(loop, COLLECT_VALUE, value));
}

term *steady_store_gathers(facts *known, term *block)
{
    term_vector statements = {0};
    FOR_OPERANDS (statement, block) {
        if (statement->head == W_REPEAT) {
            term *steps = steady_store_gathers(known, statement->items[2]);
            steadier s = {.known = known, .before = &statements, .steps = steps};
            find_changing(steps, &s.changing);
            statement = term_with(statement, 2, term_map(steps, steadied, &s));
        }
        terms_add(&statements, statement);
    }
    return terms_form(W_DO, &statements);
}
