#include "apc/siblings.h"

#include "apc/fuse.h"
#include "apc/remarks.h"
#include "infer/types.h"
#include "infer/waist.h"

static bool is_collection(const term *statement)
{
    return statement->head == W_DEFINE && statement->items[DEFINE_VALUE]->head == W_COLLECT;
}

static const variable_notes *notes_of(const term *statement)
{
    return waist_fields(statement->items[DEFINE_TARGET])->items[0]->notes;
}

/* Adds the loops that `t` reads, however indirectly, short of what is stored in any case. */
static void add_producers(const term_table *loops, term *t, term_vector *producers)
{
    FOR_ITEMS (variable, waist_free_variables(t)) {
        term *loop = table_get(loops, variable);
        if (loop && terms_add_new(producers, variable))
            add_producers(loops, loop, producers);
    }
}

static bool share_work(const term_table *loops, term *a, term *b)
{
    term_vector of_a = {0};
    term_vector of_b = {0};
    add_producers(loops, a, &of_a);
    add_producers(loops, b, &of_b);
    return waist_mentions_any(terms_list(&of_a), terms_list(&of_b));
}

static term *joined(term *a, term *b)
{
    term_vector fields = {0};
    terms_add_all(&fields, waist_fields(a), 0);
    terms_add_all(&fields, waist_fields(b), 0);
    return terms_form(W_TUPLE, &fields);
}

/* The later loop's indices replace the earlier one's. */
static term *merged(const term *earlier, const term *later)
{
    term *a = earlier->items[DEFINE_VALUE];
    term *b = later->items[DEFINE_VALUE];
    term *value =
        waist_substitute(a->items[COLLECT_VALUE], waist_binders(a->items[LOOP_OVER], BINDER_INDEX),
                         waist_binders(b->items[LOOP_OVER], BINDER_INDEX));
    return FORM(W_DEFINE, joined(earlier->items[DEFINE_TARGET], later->items[DEFINE_TARGET]),
                term_with(b, COLLECT_VALUE, joined(value, b->items[COLLECT_VALUE])));
}

/* Which statements are to be one loop. */
typedef struct {
    engine *engine;
    const void *context;
    bool (*are_siblings)(term *a, term *b);

    /* REMARK_NONE, or why they would stay apart even with one shape. */
    remark_kind (*difference)(const void *context, term *a, term *b);
} kinship;

/* The first sibling from `later` on is out of reach, behind a statement that needs `moving`. */
static void remark_blocked(const kinship *k, term *moving, const term_vector *statements, int later)
{
    const term *reader = statements->items[later];
    for (; k->engine->keeps_history && reader->head == W_DEFINE && later < statements->count;
         later++) {
        term *other = statements->items[later];
        if (!is_collection(other) || !k->are_siblings(moving, other))
            continue;
        REMARK_AS(k->engine, other == reader ? REMARK_READ_BY_SIBLING : REMARK_READ_BETWEEN,
                  moving->items[DEFINE_TARGET], other->items[DEFINE_TARGET],
                  reader->items[DEFINE_TARGET]);
        return;
    }
}

/* Whether they are to be one. Another shape is worth a remark only if nothing else divides them. */
static bool are_alike(const kinship *k, term *a, term *b)
{
    if (!is_collection(b) || !k->are_siblings(a, b))
        return false;
    term *target = a->items[DEFINE_TARGET];
    if (type_shape(a->items[DEFINE_VALUE]) != type_shape(b->items[DEFINE_VALUE])) {
        if (k->engine->keeps_history && notes_of(a)->is_output && !k->difference(k->context, a, b))
            REMARK(k->engine, OTHER_SHAPE, target, b->items[DEFINE_TARGET]);
        return false;
    }
    remark_kind why = k->difference(k->context, a, b);
    if (why)
        REMARK_AS(k->engine, why, target, b->items[DEFINE_TARGET]);
    return !why;
}

/* A loop may move down as far as the first statement that reads or redefines its results. */
static void merge_downwards(const kinship *k, term_vector *statements, int at)
{
    term *moving = statements->items[at];
    term *targets = waist_fields(moving->items[DEFINE_TARGET]);
    for (int later = at + 1; later < statements->count; later++) {
        term *other = statements->items[later];
        if (other->head != W_DEFINE || waist_mentions_any(other, targets)) {
            if (notes_of(moving)->is_output)
                remark_blocked(k, moving, statements, later);
            return;
        }
        if (are_alike(k, moving, other)) {
            statements->items[later] = merged(moving, other);
            statements->items[at] = NULL;
            return;
        }
    }
}

static term *merge_all(const kinship *k, const term *block)
{
    term_vector statements = {0};
    terms_add_all(&statements, block, 1);
    term_vector kept = {0};
    for (int at = 0; at < statements.count; at++) {
        if (is_collection(statements.items[at]))
            merge_downwards(k, &statements, at);
        if (statements.items[at])
            terms_add(&kept, statements.items[at]);
    }
    return terms_form(W_DO, &kept);
}

/* Outputs */

static bool are_outputs(term *a, term *b)
{
    return notes_of(a)->pinned && notes_of(b)->pinned;
}

static remark_kind outputs_differ(const void *loops, term *a, term *b)
{
    return share_work(loops, a->items[DEFINE_VALUE], b->items[DEFINE_VALUE])
               ? REMARK_NONE
               : REMARK_NOTHING_SHARED;
}

term *siblings_merge(facts *known, term *block)
{
    term_table loops = {0};
    FOR_OPERANDS (statement, block)
        if (is_collection(statement) && !notes_of(statement)->pinned)
            table_put(&loops, statement->items[DEFINE_TARGET], statement->items[DEFINE_VALUE]);
    return merge_all(&(kinship){known->engine, &loops, are_outputs, outputs_differ}, block);
}

/* Stored stages */

static bool read_one_array(term *a, term *b)
{
    FOR_ITEMS (variable, waist_free_variables(a))
        if (type_is_array(variable->type) && waist_mentions(b, variable))
            return true;
    return false;
}

static bool is_plain_stage(term *statement)
{
    const term *value = statement->items[DEFINE_VALUE]->items[COLLECT_VALUE];
    bool has_fields = statement->items[DEFINE_TARGET]->head == W_TUPLE;
    return !notes_of(statement)->pinned && value->head != W_SLIDE &&
           has_fields == (value->head == W_TUPLE);
}

static bool are_kindred_stages(term *a, term *b)
{
    return is_plain_stage(a) && is_plain_stage(b) &&
           notes_of(a)->needed_if == notes_of(b)->needed_if &&
           read_one_array(a->items[DEFINE_VALUE], b->items[DEFINE_VALUE]);
}

/* With the same readers, neither can keep the other from being a ring. */
static remark_kind stages_differ(const void *block, term *a, term *b)
{
    FOR_OPERANDS (statement, block) {
        term *reader = statement->head == W_DEFINE ? statement->items[DEFINE_VALUE] : statement;
        if (waist_mentions_any(reader, waist_fields(a->items[DEFINE_TARGET])) !=
            waist_mentions_any(reader, waist_fields(b->items[DEFINE_TARGET])))
            return REMARK_OTHER_READERS;
    }
    return REMARK_NONE;
}

static term *merge_stored_in(void *e, term *t)
{
    if (t->head == W_REPEAT)
        return term_with(t, 2, merge_stored_in(e, t->items[2]));
    const kinship stored = {e, t, are_kindred_stages, stages_differ};
    return t->head == W_DO ? merge_all(&stored, term_map(t, merge_stored_in, e)) : t;
}

term *siblings_merge_stored(facts *known, term *block)
{
    term *fewer = merge_stored_in(known->engine, block);
    return fewer == block ? block : fuse_producers(known, fewer);
}
