#include "apc/fuse.h"

#include "apc/contraction.h"
#include "apc/cost.h"
#include "apc/counts.h"
#include "apc/networks.h"
#include "apc/partition.h"
#include "apc/remarks.h"
#include "apc/scalars.h"
#include "apc/tiles.h"
#include "infer/backchain.h"
#include "infer/ceilings.h"
#include "infer/prove.h"
#include "infer/ragged.h"
#include "infer/range.h"
#include "infer/types.h"
#include "infer/waist.h"
#include "pe/partial.h"
#include "spec/shown.h"

/* Stands for any count too large to matter. */
enum { MANY = 1000 };

typedef struct {
    term *loop;
    term *fields;       /* its variable, or a tuple of them */
    int64_t cost;       /* of one element, with the stages that it reads in step */
    term_vector places; /* the distinct places where its elements are wanted */
    bool is_reread;     /* some place wants the same element many times over */
    bool is_displaced;  /* some place wants elements other than its own */
    bool joins_blocks;  /* it reads a scan in blocks, which it can carry only if it goes in order */
    int depth;          /* of the iterations around it */
    int deepest_reader; /* the same, of any stored stage that wants its elements */
    bool feeds_ordered_loop;
    bool is_by_filter;    /* it feeds a filter, or reads in step what one keeps */
    bool is_shifted;      /* it is displaced, and not just by being read at places from an array */
    bool feeds_remainder; /* the few terms that are left when a long total has been cut */
    bool feeds_runs;      /* a long total along its only axis */
    bool is_apart; /* a place has the tag `apart`: it holds partial results, for threads to share */
    bool is_shown; /* to a debugger */
    bool is_inlined;
    const char *reader; /* the name of a stored stage that needs it */
} stage;

typedef struct {
    facts *known;
    term_table stages; /* by variable */
    term_table inlined;
    term_table names; /* those taken, and the stages that have one */
} fuser;

/* Reads */

typedef struct {
    term *get;
    term *indices; /* of the loops around it */
} reading;

typedef VECTOR(reading) read_vector;

/* A loop of one trip or none, which keeps a read out of an empty array. */
static bool is_guard(const term *t)
{
    if (t->head != W_REDUCE || t->items[LOOP_OVER]->count != 2)
        return false;
    term *const *binder = t->items[LOOP_OVER]->items[1]->items;
    return term_is_integer(binder[BINDER_FIRST], 0) && binder[BINDER_END]->head == W_MIN &&
           term_find(binder[BINDER_END], term_integer(1)) > 0;
}

static void find_reads(term *t, term *indices, bool is_in_total, term_table *seen,
                       read_vector *reads)
{
    if (!t->count || !table_visit(seen, t))
        return;
    if (t->head == W_GET)
        PUSH(*reads, ((reading){t, indices}));
    if (waist_is_loop(t) && !(is_in_total && is_guard(t))) {
        term_vector inner = {0};
        terms_add_all(&inner, indices, 0);
        terms_add_all(&inner, waist_binders(t->items[LOOP_OVER], BINDER_INDEX), 0);
        indices = terms_list(&inner);
    }
    FOR_ITEMS (item, t)
        find_reads(item, indices, is_in_total || t->head == W_REDUCE, seen, reads);
}

static read_vector reads_of(term *t)
{
    read_vector reads = {0};
    find_reads(t, term_list(NULL, 0), false, &(term_table){0}, &reads);
    return reads;
}

static bool is_in_step(const reading *r)
{
    return term_rest(r->get, 2) == r->indices;
}

static bool is_in_row(const reading *r)
{
    return r->get->count > 2 && r->indices->count && r->get->items[2] == r->indices->items[0];
}

/* Channels that are each written out share what they have in common, so they repeat nothing. */
static bool has_separate_channels(engine *e, const term *loop)
{
    const term *over = loop->head == W_COLLECT ? loop->items[LOOP_OVER] : loop;
    return over->head == W_OVER && over->count > 2 &&
           backchain_holds(e, QUESTION("separate-channels", term_last(over)->items[BINDER_END],
                                       term_integer(0)));
}

/* Whether the index on this axis of `loop` asks for the same work more than once. */
static bool repeats_work(facts *known, const term *loop, int axis)
{
    const term *over = waist_is_loop(loop) ? loop->items[LOOP_OVER] : term_list(NULL, 0);
    if (axis + 1 >= over->count)
        return true;
    return !partition_is_thin(known, over->items[axis + 1]) &&
           !(axis + 2 == over->count && has_separate_channels(known->engine, loop));
}

/* Whether a binder goes from `index` times some size, for at most that size. The prover cannot
   tell, unless the size is a number. */
static bool is_run_number(term *const *binder, const term *index)
{
    term *first = binder[BINDER_FIRST];
    const term *end = binder[BINDER_END];
    int factor = first->head == W_MUL ? term_find(first, index) : -1;
    int addend = end->head == W_ADD ? term_find(end, first) : -1;
    return factor > 0 && addend > 0 && end->items[3 - addend]->head == W_MIN &&
           term_find(end->items[3 - addend], first->items[3 - factor]) > 0;
}

/* Whether this index picks a block of some inner loop's trips, and the blocks do not overlap. */
static bool picks_blocks(facts *known, term *t, term *index, term *get, term_table *seen)
{
    if (!t->count || !waist_mentions(t, index) || !table_visit(seen, t))
        return false;
    if (ragged_is_loop(t) && waist_reads_array(term_rest(get, 2)))
        return false; /* its entries are distinct, but not the neighbours that they name */
    for (int at = 1; t->head == W_OVER && at < t->count; at++) {
        term *const *binder = t->items[at]->items;
        term *next_first = waist_substitute(binder[BINDER_FIRST], LIST(index),
                                            LIST(FORM(W_ADD, index, term_integer(1))));
        if (waist_mentions(get, binder[BINDER_INDEX]) && next_first != binder[BINDER_FIRST] &&
            (is_run_number(binder, index) ||
             prove(known, FORM(W_LE, binder[BINDER_END], next_first))))
            return true;
    }
    FOR_ITEMS (item, t)
        if (picks_blocks(known, item, index, get, seen))
            return true;
    return false;
}

/* Whether a total reads a vector as if it had rows, with the loop's last index along them. */
static bool reads_as_rows(facts *known, const term *loop, const reading *r)
{
    if (loop->head != W_COLLECT || r->get->count != 3 || loop->items[LOOP_OVER]->count < 2 ||
        r->indices->count < loop->items[LOOP_OVER]->count)
        return false;
    term *const *column = term_last(loop->items[LOOP_OVER])->items;
    term *place = r->get->items[2], *indices = LIST(term_last(r->indices), column[BINDER_INDEX]);
    term *zero = term_integer(0);
    term *next_row = waist_substitute(place, indices, LIST(term_integer(1), zero));
    term *past_row = waist_substitute(place, indices, LIST(zero, column[BINDER_END]));
    return waist_mentions(place, column[BINDER_INDEX]) &&
           pe_simplify(known, next_row) == pe_simplify(known, past_row);
}

static bool is_repeated(facts *known, const term *loop, const reading *r)
{
    /* Counting is quick only on indices that are ready. */
    bool has_runs = loop->head == W_SCATTER && !counts_are_pooled(loop);
    term *nested = has_runs ? loop->items[LOOP_OVER] : term_last(loop);
    int used = 0;
    for (int axis = 0; axis < r->indices->count; axis++) {
        if (waist_mentions(r->get, r->indices->items[axis]))
            used++;
        else if (repeats_work(known, loop, axis) &&
                 !picks_blocks(known, nested, r->indices->items[axis], r->get, &(term_table){0}))
            return true;
    }
    return used > r->get->count - 2 + reads_as_rows(known, loop, r);
}

/* Forwards: the cost of each stage. */
static void survey(fuser *f, const term *block, int depth)
{
    FOR_OPERANDS (statement, block) {
        if (statement->head == W_REPEAT)
            survey(f, statement->items[2], depth + 1);
        if (statement->head != W_DEFINE)
            continue;
        stage *s = NEW(stage);
        s->depth = depth;
        s->fields = statement->items[DEFINE_TARGET];
        s->loop = statement->items[DEFINE_VALUE];
        s->cost = s->loop->head == W_COLLECT
                      ? cost_of_value(f->known->engine, s->loop->items[COLLECT_VALUE])
                      : 0;
        if (tiles_are_wanted(f->known->engine, s->loop))
            s->cost += backchain_number(f->known->engine, "cost-across");
        read_vector reads = reads_of(s->loop);
        for (int i = 0; i < reads.count; i++) {
            const stage *producer = table_get(&f->stages, reads.items[i].get->items[1]);
            if (producer && is_in_step(&reads.items[i]) && s->cost < MANY)
                s->cost += producer->cost;
            s->is_by_filter |= producer && is_in_row(&reads.items[i]) &&
                               (producer->is_by_filter || producer->loop->head == W_FILTER);
            if (producer && is_in_step(&reads.items[i]))
                s->joins_blocks |= producer->joins_blocks && producer->loop->head == W_COLLECT;
            else if (producer && producer->loop->head == W_SCAN)
                s->joins_blocks |= reads.items[i].get->count - 2 > reads.items[i].indices->count;
        }
        FOR_ITEMS (target, waist_fields(s->fields)) {
            table_put(&f->stages, target, s);
            if (target->notes->is_output)
                table_visit(&f->names, term_symbol(target->text));
        }
    }
}

static bool is_remainder(facts *known, const term *loop)
{
    if (loop->head != W_REDUCE || loop->items[LOOP_OVER]->count != 2)
        return false;
    term *const *binder = loop->items[LOOP_OVER]->items[1]->items;
    term *most = term_integer(backchain_number(known->engine, "longest-remainder"));
    return !term_is_integer(binder[BINDER_FIRST], 0) &&
           prove(known, FORM(W_LE, binder[BINDER_END], FORM(W_ADD, binder[BINDER_FIRST], most)));
}

static bool is_along_run(const stage *reader, const reading *r)
{
    return r->indices->count == 2 && term_rest(r->get, 2) == term_rest(r->indices, 1) &&
           reader->loop->head == W_COLLECT && type_rank(reader->loop) == 1;
}

static bool holds_total(term *t, term_table *seen)
{
    FOR_OPERANDS (item, t)
        if (item->count && table_visit(seen, item) && holds_total(item, seen))
            return true;
    return t->head == W_REDUCE && !is_guard(t);
}

/* Whether a loop has totals, or reads at places that it works out from its own indices. Inside a
   run of terms it would lose its own design for those. */
static bool wants_own_design(term *loop)
{
    if (holds_total(loop, &(term_table){0}))
        return true;
    read_vector reads = reads_of(loop);
    for (int i = 0; i < reads.count; i++)
        FOR_ITEMS_FROM (index, reads.items[i].get, 2)
            if (index->count && !waist_reads_array(index) &&
                waist_mentions_any(index, reads.items[i].indices))
                return true;
    return false;
}

/* A place is a stored loop, or a place and the indices read from there. Indices are written as
   positions, so that two readers of the same element name the same place. */
static void want_elements(fuser *f, const stage *reader, const term *places)
{
    read_vector reads = reads_of(reader->loop);
    bool is_minor = is_remainder(f->known, reader->loop);
    for (int i = 0; i < reads.count; i++) {
        const reading *r = &reads.items[i];
        stage *producer = table_get(&f->stages, r->get->items[1]);
        if (!producer)
            continue;
        term_vector positions = {0};
        for (int axis = 0; axis < r->indices->count; axis++)
            terms_add(&positions, LIST(term_integer(axis)));
        term *path = waist_substitute(term_rest(r->get, 2), r->indices, terms_list(&positions));
        producer->feeds_ordered_loop |= reader->is_inlined
                                            ? reader->feeds_ordered_loop
                                            : reader->loop->head != W_COLLECT && !is_minor;
        producer->feeds_remainder |= reader->is_inlined ? reader->feeds_remainder : is_minor;
        producer->feeds_runs |=
            reader->is_inlined ? reader->feeds_runs : is_minor || is_along_run(reader, r);
        int depth = reader->is_inlined ? reader->deepest_reader : reader->depth;
        if (depth > producer->deepest_reader)
            producer->deepest_reader = depth;
        producer->is_apart |= r->get->count > 2 && r->get->items[2]->head == W_TAGGED &&
                              term_is_symbol(r->get->items[2]->items[1], "apart");
        producer->is_by_filter |=
            reader->loop->head == W_FILTER || (reader->is_inlined && reader->is_by_filter);
        producer->is_shifted |=
            (r->get->count > 2 && !is_in_row(r) && r->get->items[2]->head != W_GET) ||
            (reader->is_inlined && reader->is_shifted);
        producer->is_displaced |= !is_in_step(r) || (reader->is_inlined && reader->is_displaced);
        producer->is_reread |=
            is_repeated(f->known, reader->loop, r) || (reader->is_inlined && reader->is_reread);
        FOR_ITEMS (place, places)
            if (producer->places.count < MANY && !is_minor)
                terms_add_new(&producer->places, is_in_step(r) ? place : LIST(place, path));
    }
}

static void want(fuser *f, term *t, const char *reader)
{
    FOR_ITEMS (variable, waist_free_variables(t)) {
        stage *producer = table_get(&f->stages, variable);
        if (producer)
            producer->reader = reader;
    }
}

static bool is_worth_inlining(engine *e, const stage *s, int64_t reads, const char *reader)
{
    return backchain_holds(
        e, QUESTION("inlined", term_integer(s->cost), term_integer(reads), term_symbol(reader)));
}

/* The part of the question that made the packs refuse. */
static remark_kind objection(engine *e, const stage *s, int64_t reads)
{
    if (s->feeds_ordered_loop && is_worth_inlining(e, s, reads, "parallel"))
        return REMARK_READ_IN_ORDER;
    if (reads < MANY)
        return REMARK_READ_IN_PLACES;
    return s->is_reread || s->places.count >= MANY ? REMARK_READ_REPEATEDLY : REMARK_JOINS_BLOCKS;
}

static bool may_inline(facts *known, const stage *s, const term *target)
{
    engine *e = known->engine;
    if (target->notes->pinned || s->loop->head != W_COLLECT)
        return false;
    if (s->is_shown) {
        REMARK(e, SHOWN, s->fields);
        return false;
    }
    if (target->notes->needed_if) {
        REMARK(e, SHARES_WORK, s->fields);
        return false;
    }
    if (s->is_apart) {
        REMARK(e, IS_APART, s->fields);
        return false;
    }
    if (s->is_displaced && contraction_find(known, s->loop, &(contraction){0})) {
        REMARK(e, IS_CONTRACTION, s->fields);
        return false;
    }
    if (s->deepest_reader > s->depth &&
        !backchain_holds(e, QUESTION("inlined-in-each-step", term_integer(s->cost)))) {
        REMARK(e, READ_IN_EACH_STEP, s->fields);
        return false;
    }
    int64_t reads = s->is_reread || (s->joins_blocks && s->is_displaced) ? MANY : s->places.count;
    reads += s->feeds_runs && wants_own_design(s->loop);
    if (is_worth_inlining(e, s, reads, s->feeds_ordered_loop ? "ordered" : "parallel") ||
        (s->is_by_filter && !s->is_shifted && is_worth_inlining(e, s, reads, "filter")))
        return true;
    REMARK_AS(e, objection(e, s, reads), s->fields, term_integer(reads));
    return false;
}

static void decide_stage(fuser *f, term *statement)
{
    term *target = waist_fields(statement->items[DEFINE_TARGET])->items[0];
    stage *s = table_get(&f->stages, target);
    if (target->notes->pinned) {
        s->loop = statement->items[DEFINE_VALUE];
        s->reader = s->reader ? s->reader : "";
    }
    if (scalars_is_definition(statement))
        s->reader = "";
    if (!s->reader)
        return;
    s->feeds_ordered_loop |= s->feeds_remainder && !s->places.count;
    s->is_inlined = may_inline(f->known, s, target);
    want(f, s->loop, *target->text && !s->is_inlined ? target->text : s->reader);
    want_elements(f, s, s->is_inlined ? terms_list(&s->places) : LIST(statement));
}

/* Backwards, so that each stage's readers are settled before it is. */
static void decide(fuser *f, const term *block)
{
    for (int at = block->count - 1; at > 0; at--) {
        term *statement = block->items[at];
        if (statement->head == W_DEFINE) {
            decide_stage(f, statement);
        } else if (statement->head == W_SHOWN) {
            stage *shown = table_get(&f->stages, statement->items[SHOWN_VALUE]);
            if (shown)
                shown->is_shown = true;
            want(f, statement, statement->items[SHOWN_NAME]->text);
        } else if (statement->head == W_REPEAT) {
            want(f, statement->items[1], "");
            want_elements(f, &(stage){.loop = statement->items[1]}, LIST(statement));
            decide(f, statement->items[2]);
        }
    }
}

/* Rebuilding */

static term *inline_reads(void *context, term *t)
{
    fuser *f = context;
    term *result = t->count ? table_get(&f->inlined, t) : t;
    if (result)
        return result;
    const stage *producer = t->head == W_GET ? table_get(&f->stages, t->items[1]) : NULL;
    if (!producer || !producer->is_inlined)
        return table_put(&f->inlined, t, term_map(t, inline_reads, f));
    term *array = t->items[1];
    term *value = producer->loop->items[COLLECT_VALUE];
    if (producer->fields->head == W_TUPLE)
        value = FORM(W_FIELD, term_integer(term_find(producer->fields, array) - 1), value);
    value = waist_substitute(value, waist_binders(producer->loop->items[LOOP_OVER], BINDER_INDEX),
                             term_rest(t, 2));
    result = inline_reads(f, value);
    if (result->count && !result->label && *array->text)
        result->label = array->text;
    return table_put(&f->inlined, t, result);
}

/* Routines are named after their stages, so each stage needs a name of its own. */
static void name_stage(fuser *f, term *target, const char *reader)
{
    if (!table_visit(&f->names, target))
        return;
    const char *name =
        *target->text ? target->text : text_format("%s%sstage", reader, *reader ? "-" : "");
    const char *unique = name;
    for (int nth = 2; !target->notes->is_output && !table_visit(&f->names, term_symbol(unique));
         nth++)
        unique = text_format("%s-%d", name, nth);
    target->text = unique;
}

void fuse_choose_storage(facts *known, term *target, term *loop)
{
    word type = type_element(target->type)->word;
    if (!target->notes->pinned && type_element(type_of(loop))->head != W_TUPLE_OF) {
        range r = range_of(known, loop);
        target->notes->bounds = range_as_bounds(r, type);
        if (type == W_I64 && type_is_array(target->type)) {
            type = range_narrowest(r, 8);
            target->notes->ceilings = ceilings_proved(known, loop, ceilings_around(loop));
        }
    }
    if (type_is_array(target->type) && !target->notes->is_output)
        target->type = type_array(term_word(type), type_shape(loop));
}

/* The loop for one field alone, where it gives tuples that can be taken apart. */
static term *field_of(term *loop, int which)
{
    if (loop->head == W_SCATTER)
        return waist_scatters(loop)->items[which];
    if (loop->head != W_COLLECT || loop->items[COLLECT_VALUE]->head != W_TUPLE)
        return loop;
    return term_with(loop, COLLECT_VALUE, loop->items[COLLECT_VALUE]->items[which + 1]);
}

/* A reduction of tuples that has been unrolled is a scalar for each field. */
static void define_fields(const fuser *f, term_vector *statements, const term *targets, term *tuple)
{
    for (int k = 0; k < targets->count; k++)
        terms_add(statements, FORM(W_DEFINE, targets->items[k],
                                   pe_simplify(f->known, FORM(W_FIELD, term_integer(k), tuple))));
}

static term *rebuild(fuser *f, const term *block)
{
    term_vector statements = {0};
    FOR_OPERANDS (statement, block) {
        if (statement->head == W_REPEAT)
            terms_add(&statements,
                      FORM(W_REPEAT, pe_simplify(f->known, inline_reads(f, statement->items[1])),
                           rebuild(f, statement->items[2])));
        if (statement->head == W_ADVANCE || statement->head == W_SHOWN)
            terms_add(&statements, statement);
        if (statement->head != W_DEFINE)
            continue;
        term *targets = waist_fields(statement->items[DEFINE_TARGET]);
        const stage *s = table_get(&f->stages, targets->items[0]);
        if (!s->reader || s->is_inlined)
            continue;
        term *loop = pe_simplify(f->known, inline_reads(f, statement->items[DEFINE_VALUE]));
        FOR_ITEMS (target, targets) {
            name_stage(f, target, s->reader);
            fuse_choose_storage(f->known, target, field_of(loop, term_find(targets, target)));
        }
        if (waist_is_loop(loop) || targets->count == 1)
            terms_add(&statements, term_with(statement, DEFINE_VALUE, loop));
        else
            define_fields(f, &statements, targets, loop);
    }
    return terms_form(W_DO, &statements);
}

static bool is_wanted(const term_table *wanted, term *statement)
{
    if (statement->head != W_DEFINE)
        return true;
    FOR_ITEMS (target, waist_fields(statement->items[DEFINE_TARGET]))
        if (target->notes->pinned || target->notes->is_input || table_get(wanted, target))
            return true;
    return false;
}

/* Simplifying may have taken a stage's last reader away. */
static term *without_dead_stages(const term *block, term_table *wanted)
{
    term **kept = NEW_ARRAY(term *, block->count);
    int first = block->count;
    for (int at = block->count - 1; at > 0; at--) {
        term *statement = block->items[at];
        if (statement->head == W_REPEAT)
            statement = term_with(statement, 2, without_dead_stages(statement->items[2], wanted));
        if (!is_wanted(wanted, statement))
            continue;
        FOR_ITEMS (variable, waist_free_variables(statement))
            table_visit(wanted, variable);
        kept[--first] = statement;
    }
    kept[--first] = block->items[0];
    return term_list(kept + first, block->count - first);
}

term *fuse_without_dead_stages(const term *block)
{
    return without_dead_stages(block, &(term_table){0});
}

term *fuse_producers(facts *known, term *block)
{
    fuser f = {.known = known};
    survey(&f, block, 0);
    decide(&f, block);
    return fuse_without_dead_stages(rebuild(&f, block));
}
