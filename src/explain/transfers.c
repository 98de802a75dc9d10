/* What the ranks of a cluster send each other, and why anything is gathered or replicated. */
#include "apc/arms.h"
#include "cluster/blocks.h"
#include "cluster/statements.h"
#include "explain/reading.h"
#include "infer/range.h"
#include "infer/types.h"
#include "infer/waist.h"
#include "pe/partial.h"
#include "transform/pack.h"

/* Views and copies */

static void note_originals(design_reader *r, const term *block)
{
    FOR_OPERANDS (guarded, block) {
        term *statement = arms_unguarded(guarded);
        if (statement->head == W_REPEAT) {
            note_originals(r, term_last(statement));
            continue;
        }
        if (statement->head == W_COLLECTIVE &&
            term_is_symbol(statement->items[COLLECTIVE_KIND], "keep"))
            table_put(&r->twins, statement->items[COLLECTIVE_TARGET],
                      statement->items[COLLECTIVE_OPERANDS]);
        FOR_ITEMS (pair, CALL(r->engine, "stand-ins", statement))
            table_put(&r->originals, pair->items[0], pair->items[1]->plain);
    }
}

static term *new_index(const char *name)
{
    term *index = term_variable(name, VARIABLE_INDEX, term_word(W_I64));
    index->notes->bounds = LIST(term_integer(0), term_integer(LARGEST_EXTENT));
    return index;
}

void design_begin_cluster(design_reader *r, int ranks)
{
    pack_use(r->engine, term_symbol("targets/traffic"));
    design_cluster *c = r->kernel->cluster = NEW(design_cluster);
    *c = (design_cluster){.ranks = ranks,
                          .rank = new_index("rank"),
                          .first = new_index("first"),
                          .end = new_index("end"),
                          .parameters = r->planned->items[KERNEL_PARAMETERS],
                          .body = r->planned->items[KERNEL_BODY]};
    r->cluster_in_c = engine_call(r->engine, term_symbol("own-cluster"), term_list(NULL, 0));
    note_originals(r, c->body);
}

/* Exchanges */

static const char *rows_text(term *count)
{
    return text_format("%s row%s", design_formula(count), term_is_integer(count, 1) ? "" : "s");
}

static bool is_none(const term *count)
{
    return count->kind == TERM_INTEGER && count->integer <= 0;
}

static const char *window_text(const design_reader *r, term *low, term *high)
{
    enum { LONGEST_BOUNDS = 12 };
    const design_cluster *c = r->kernel->cluster;
    term *before = pe_simplify(r->known, FORM(W_SUB, c->first, low));
    term *after = pe_simplify(r->known, FORM(W_SUB, high, c->end));
    if (waist_mentions_any(LIST(before, after), LIST(c->first, c->end)))
        return waist_size(LIST(low, high)) > LONGEST_BOUNDS
                   ? "the rows that a block reads"
                   : text_format("rows %s to %s", design_formula(low), design_formula(high));
    if (is_none(before) && is_none(after))
        return "the same rows";
    if (before == after)
        return text_format("halo of %s", rows_text(before));
    if (is_none(before) || is_none(after))
        return text_format("halo of %s %s", rows_text(is_none(after) ? before : after),
                           is_none(after) ? "before" : "after");
    return text_format("halo of %s before, %s after", rows_text(before), design_formula(after));
}

static design_stage *first_stage(const design_reader *r, term *target)
{
    return design_stage_of(r, waist_fields(target)->items[0]);
}

static void add_transfer(design_reader *r, design_transfer t)
{
    const design_stage *placed = t.reader && t.reader->where ? t.reader : t.subject;
    t.where = placed ? placed->where : NULL;
    PUSH(r->kernel->cluster->transfers, t);
}

static void add_exchange(design_reader *r, design_transfer t, const term *exchange)
{
    const design_cluster *c = r->kernel->cluster;
    term *const *item = exchange->items;
    term *rows = type_shape(waist_fields(item[EXCHANGE_TARGET])->items[0])
                     ->items[item[EXCHANGE_AXIS]->integer];
    t.kind = "exchange";
    term *filled = statements_target(t.statement->items[SPREAD_STATEMENT]);
    t.reader = first_stage(r, filled ? filled : item[EXCHANGE_TARGET]);
    FOR_ITEMS_FROM (source, exchange, EXCHANGE_SOURCES) {
        term *array = source->items[SOURCE_ARRAY];
        term *const *bounds =
            waist_substitute(LIST(source->items[SOURCE_LOW], source->items[SOURCE_HIGH]),
                             LIST(item[EXCHANGE_FIRST], item[EXCHANGE_END]), LIST(c->first, c->end))
                ->items;
        bool is_periodic = term_is_symbol(source->items[SOURCE_BORDER], "periodic");
        t.subject = design_stage_of(r, array);
        t.text = text_format("%s%s", window_text(r, bounds[0], bounds[1]),
                             is_periodic ? ", wrapping" : "");
        t.plan =
            term_is_symbol(source->items[SOURCE_CHANGE], "steady") ? item[EXCHANGE_NAME] : NULL;
        t.load =
            LIST(term_symbol("window"), rows, blocks_extent(array), bounds[0], bounds[1],
                 term_integer(is_periodic),
                 LIST(term_symbol("%row-bytes"), array, term_integer(blocks_held_axis(array))));
        add_transfer(r, t);
    }
}

/* Collectives */

static void add_remark(design_stage *stage, design_remark made)
{
    for (int k = 0; k < stage->remarks.count; k++)
        if (text_equal(stage->remarks.items[k].reason, made.reason))
            return;
    PUSH(stage->remarks, made);
}

/* With a pack's advice, if that is not false. */
static design_remark advised(design_remark made, const term *advice)
{
    made.advice = advice->kind == TERM_STRING ? advice->text : made.advice;
    return made;
}

static term *row_read_by_all(const design_reader *r, const term *reader, const term *array)
{
    remark_vector all = remarks_on(r->engine, reader);
    term *row = NULL;
    for (const remark *made = all.items; made < all.items + all.count; made++)
        if (made->kind == REMARK_READ_BY_ALL && term_equal(made->details->items[0], array) &&
            !(row && waist_reads_array(row)))
            row = made->details->items[1];
    return row;
}

static bool has_index(term *t)
{
    FOR_ITEMS (variable, waist_free_variables(t))
        if (variable->notes->role == VARIABLE_INDEX)
            return true;
    return false;
}

static remark why_gathered(const design_reader *r, term *copy, term *array, term *reader)
{
    const design_stage *stage = first_stage(r, reader);
    term *row = row_read_by_all(r, waist_fields(reader)->items[0], array);
    bool is_split = blocks_is_split(waist_fields(reader)->items[0]);
    if (row && waist_reads_array(row) && has_index(row))
        return (remark){REMARK_ROWS_FROM_DATA, LIST(reader)};
    if (row && (!has_index(row) || (is_split && copy->notes->held)))
        return (remark){REMARK_SAME_ROWS, LIST(reader)};
    if (row && is_split)
        return (remark){REMARK_ANY_ROWS, LIST(reader)};
    if (is_split)
        return (remark){REMARK_NEEDED_WHOLE, LIST(reader)};
    bool is_plain = !stage || !*stage->kind || text_equal(stage->kind, "map");
    return is_plain ? (remark){REMARK_FOR_WHOLE, LIST(reader)}
                    : (remark){REMARK_FOR_WHOLE_KIND, LIST(reader, term_string(stage->kind))};
}

/* One that is split anew, or has only a few numbers such as a count, costs no rank much. */
static bool is_costly_copy(const design_reader *r, term *copy)
{
    enum { FEW_ELEMENTS = 64 };
    const term *held = copy->notes->held;
    if (!held || blocks_is_split(copy))
        return !held;
    term *rows = FORM(W_SUB, held->items[HELD_HIGH], held->items[HELD_LOW]);
    double elements = 1;
    FOR_ITEMS (extent, term_with(type_shape(copy), blocks_held_axis(copy), rows))
        elements *= (double)range_of(r->known, pe_simplify(r->known, extent)).high;
    return elements > FEW_ELEMENTS;
}

/* Gives the first stage that a copy is made for, or NULL if `copy` is none. */
static design_stage *remark_on_copy(const design_reader *r, term *copy)
{
    design_stage *first = NULL;
    remark_vector all = remarks_on(r->engine, copy);
    for (const remark *made = all.items; made < all.items + all.count; made++) {
        if (made->kind != REMARK_COPIED_FOR)
            continue;
        term *const *details = made->details->items;
        design_stage *array = design_stage_of(r, details[0]), *reader = first_stage(r, details[1]);
        first = first ? first : reader;
        if (array && reader && is_costly_copy(r, copy))
            add_remark(array, design_worded(r, why_gathered(r, copy, details[0], details[1]),
                                            reader->where));
    }
    return first;
}

/* A message is (PLAN KIND TARGET OPERAND...); see packs/targets/traffic.pack. */
static void add_collective(design_reader *r, design_transfer t, const term *message)
{
    const design_cluster *c = r->kernel->cluster;
    term *call = term_rest(message, 1), *kind = call->items[0], *target = call->items[1];
    term *bytes = engine_call(
        r->engine, term_symbol("collective-sends"),
        term_cons(kind, term_cons(c->rank, term_cons(term_integer(c->ranks), term_rest(call, 1)))));
    if (term_is_integer(bytes, 0))
        return;
    t.kind = kind->text;
    t.plan = match_is_true(message->items[0]) ? message->items[0] : NULL;
    t.subject = first_stage(r, target);
    t.reader = t.statement->head == W_SPREAD ? first_stage(r, t.statement->items[SPREAD_TARGET])
                                             : remark_on_copy(r, waist_fields(target)->items[0]);
    t.text = engine_call(r->engine, term_symbol("collective-does"), call)->text;
    t.load = LIST(term_symbol("sends"), bytes);
    const term *advice = engine_call(r->engine, term_symbol("collective-advice"), call);
    if (t.subject && advice->kind == TERM_STRING)
        add_remark(
            t.subject,
            advised(design_worded(r, (remark){REMARK_BY_COLLECTIVE, LIST(term_string(t.text))},
                                  t.subject->where),
                    advice));
    add_transfer(r, t);
}

static void add_transfers(design_reader *r, const term *block, const term *specialised,
                          const design_pass *iterate)
{
    for (int at = 1; at < block->count; at++) {
        term *statement = arms_unguarded(block->items[at]), *made = specialised->items[at];
        design_transfer t = {.statement = statement, .iterate = iterate};
        if (statement->head == W_REPEAT) {
            add_transfers(r, term_last(statement), term_last(made),
                          table_get(&r->kernel->cluster->iterates, statement));
            continue;
        }
        if (statement->head == W_SPREAD && statement->items[SPREAD_EXCHANGE]->head == W_EXCHANGE)
            add_exchange(r, t, statement->items[SPREAD_EXCHANGE]);
        FOR_ITEMS (message, CALL(r->engine, "messages-of", statement, made))
            add_collective(r, t, message);
    }
}

/* Stages */

static void remark_on_whole(const design_reader *r, design_stage *stage)
{
    term *tie = remarks_latest(r->engine, REMARK_TIED_TO_WHOLE, stage->variable);
    bool has_no_way = remarks_latest(r->engine, REMARK_NO_WAY, stage->variable) != NULL;
    const term *twin = table_get(&r->twins, stage->variable);
    const char *own_kind = stage->kind;
    stage = twin ? design_stage_of(r, twin) : stage;
    if (!stage || !stage->extents->count || stage->variable->notes->held || (!tie && !has_no_way))
        return;
    term *kind = term_string(*own_kind ? own_kind : *stage->kind ? stage->kind : "stage");
    design_remark made = design_worded(
        r, has_no_way ? (remark){REMARK_NOT_SPLIT, LIST(kind)} : (remark){REMARK_GOES_WITH, tie},
        stage->where);
    add_remark(stage, has_no_way ? advised(made, CALL(r->engine, "replication-advice",
                                                      term_symbol(kind->text)))
                                 : made);
}

void design_end_cluster(design_reader *r)
{
    design_cluster *c = r->kernel->cluster;
    for (int at = 0; at < r->kernel->stages.count; at++) {
        design_stage *stage = r->kernel->stages.items[at];
        table_put(&c->stages, stage->variable, stage);
        if (stage->variable->kind == TERM_VARIABLE)
            remark_on_whole(r, stage);
    }
    add_transfers(r, c->body, r->specialised->items[KERNEL_BODY], NULL);
}
