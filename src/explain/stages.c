/* The stored stages are those of the plan. The others are found by going back from those through
   the definitions that every stage had before any was inlined. */
#include "apc/arms.h"
#include "apc/carry.h"
#include "apc/partition.h"
#include "apc/rings.h"
#include "apc/scalars.h"
#include "apc/specialise.h"
#include "cluster/blocks.h"
#include "cluster/statements.h"
#include "explain/reading.h"
#include "frameworks/scratch.h"
#include "grid/halos.h"
#include "infer/backchain.h"
#include "infer/types.h"
#include "infer/waist.h"
#include "spec/aides.h"

#include <ctype.h>
#include <inttypes.h>
#include <string.h>

/* Statements */

static design_fill fill_of(term *statement, term *member)
{
    design_fill fill = {statement, statement->items[1], .member = member};
    const term *loop = term_last(statement);
    if (statement->head == W_NEST || statement->head == W_CARRY) {
        fill.over = statement->items[statement->head == W_NEST ? NEST_OVER : CARRY_OVER];
        fill.value = statement->items[statement->head == W_NEST ? NEST_VALUE : CARRY_VALUE];
    } else if (statement->head == W_DEFINE && waist_is_loop(loop)) {
        fill.over = loop->items[LOOP_OVER];
        fill.value = loop->head == W_REDUCE     ? statement->items[DEFINE_VALUE]
                     : loop->head == W_FILTER   ? loop->items[FILTER_VALUE]
                     : loop->head == W_SKELETAL ? NULL
                                                : term_last(loop);
    } else if (statement->head == W_DEFINE) {
        fill.value = statement->items[DEFINE_VALUE];
    }
    return fill;
}

design_fills design_fills_of(term *statement)
{
    design_fills fills = {0};
    statement = arms_unguarded(statement);
    statement = statement->head == W_SPREAD ? statement->items[SPREAD_STATEMENT] : statement;
    word head = statement->head;
    if (head == W_GROUP || head == W_TILES) {
        FOR_ITEMS_FROM (member, statement, head == W_GROUP ? GROUP_MEMBERS : TILES_MEMBERS)
            PUSH(fills, fill_of(member->items[MEMBER_STATEMENT], member));
    } else if (head == W_DEFINE || head == W_NEST || head == W_CARRY || head == W_FETCH ||
               head == W_TRACK) {
        PUSH(fills, fill_of(statement, NULL));
    }
    return fills;
}

static void append(term_table *lists, const term *key, term *item)
{
    term_vector items = {0};
    const term *earlier = table_get(lists, key);
    if (earlier)
        terms_add_all(&items, earlier, 0);
    terms_add(&items, item);
    table_put(lists, key, terms_list(&items));
}

static term *successor_of(const design_reader *r, term *variable)
{
    term *original = table_get(&r->originals, variable);
    if (original)
        return successor_of(r, original);
    const term *renamed = remarks_latest(r->engine, REMARK_RENAMED, variable);
    return renamed ? successor_of(r, renamed->items[0]) : variable;
}

/* What a statement's value holds for one of its targets. */
static term *own_part(term *value, const term *targets, const term *target)
{
    const term *element = value->head == W_COLLECT ? value->items[COLLECT_VALUE] : value;
    if (element->head != W_TUPLE || element->count != targets->count + 1)
        return value;
    term *field = element->items[term_find(targets, target) + 1];
    return value->head == W_COLLECT ? FORM(W_COLLECT, value->items[LOOP_OVER], field) : field;
}

static void note_definitions(design_reader *r, const term *block)
{
    FOR_OPERANDS (statement, block) {
        if (statement->head == W_REPEAT)
            note_definitions(r, term_last(statement));
        if (statement->head != W_DEFINE)
            continue;
        const term *targets = waist_fields(statement->items[DEFINE_TARGET]);
        term *value = statement->items[DEFINE_VALUE];
        FOR_ITEMS (target, targets) {
            const term *twin = table_get(&r->twins, successor_of(r, target));
            append(&r->definitions, twin ? twin : successor_of(r, target),
                   term_inherit(own_part(value, targets, target), value));
        }
    }
}

/* Finding the stages */

typedef struct {
    design_reader *reader;
    term_table fills;      /* variable -> the last design_fill of it */
    term_table loads;      /* variable -> the list of what the plan computes it from */
    term_vector stored;    /* in order */
    term_table spec_names; /* as strings */
} finder;

/* `t` in terms of the arrays that a cluster's views and copies stand in for. */
static term *on_originals(const design_reader *r, term *t)
{
    term_vector stand_ins = {0}, arrays = {0};
    FOR_ITEMS (variable, r->originals.used ? waist_free_variables(t) : term_list(NULL, 0))
        if (table_get(&r->originals, variable)) {
            terms_add(&stand_ins, variable);
            terms_add(&arrays, successor_of(r, variable));
        }
    return arrays.count ? waist_replace(t, terms_list(&stand_ins), terms_list(&arrays)) : t;
}

static void note_collective(finder *f, const term *collective)
{
    FOR_ITEMS (target, waist_fields(collective->items[COLLECTIVE_TARGET]))
        if (!table_get(&f->reader->originals, target)) {
            append(&f->loads, target,
                   on_originals(f->reader, term_rest(collective, COLLECTIVE_OPERANDS)));
            terms_add_new(&f->stored, target);
        }
}

static void note_fill(finder *f, const design_fill *fill)
{
    const term *targets = waist_fields(fill->target);
    term *reads = fill->statement->head == W_NEST ? fill->value : term_rest(fill->statement, 2);
    if (fill->statement->head == W_DEFINE) {
        reads = fill->statement->items[DEFINE_VALUE];
        if (scalars_is_definition(fill->statement))
            table_put(&f->reader->kernel->scalars, fill->target, fill->statement);
    }
    FOR_ITEMS (target, targets) {
        *(design_fill *)table_put(&f->fills, target, NEW(design_fill)) = *fill;
        append(&f->loads, target, on_originals(f->reader, own_part(reads, targets, target)));
        terms_add_new(&f->stored, target);
    }
}

/* A design may have arrays of its own besides those of the plan. */
static void note_stored(finder *f, const term *planned, const term *specialised)
{
    for (int at = 1; at < planned->count; at++) {
        const term *made = specialised->items[at];
        if (made->head == W_REPEAT)
            note_stored(f, term_last(planned->items[at]), term_last(made));
        if (arms_unguarded(planned->items[at])->head == W_COLLECTIVE)
            note_collective(f, arms_unguarded(planned->items[at]));
        design_fills fills = design_fills_of(planned->items[at]);
        for (int k = 0; k < fills.count; k++)
            note_fill(f, &fills.items[k]);
        if (made->head != W_DESIGN || !fills.count)
            continue;
        FOR_ITEMS (array, waist_fields(made->items[DESIGN_TARGET]))
            if (terms_add_new(&f->stored, array))
                append(&f->loads, waist_fields(fills.items[0].target)->items[0], array);
    }
}

static void note_spec_names(finder *f, term *t, term_table *seen)
{
    if (!t->count || !table_visit(seen, t))
        return;
    if (t->head == W_NAMED)
        table_visit(&f->spec_names, term_string(t->items[1]->text));
    FOR_ITEMS (item, t)
        note_spec_names(f, item, seen);
}

design_stage *design_stage_of(const design_reader *r, const term *variable)
{
    return table_get(&r->stages, successor_of(r, variable->plain));
}

static bool has_stage(const design_stages *stages, const design_stage *wanted)
{
    for (int k = 0; k < stages->count; k++)
        if (stages->items[k] == wanted)
            return true;
    return false;
}

static design_stage *visit(finder *f, term *variable);

static void add_read(finder *f, design_stage *reader, term *variable)
{
    design_stage *read = visit(f, successor_of(f->reader, variable));
    if (read && read != reader && !has_stage(&reader->reads, read))
        PUSH(reader->reads, read);
}

static void add_tables(finder *f, design_stage *reader, term *t, term_table *seen)
{
    if (!t->count || !table_visit(seen, t))
        return;
    if (t->head == W_GET && t->items[1]->head == W_ARRAY &&
        !waist_free_variables(t->items[1])->count)
        add_read(f, reader, t->items[1]);
    FOR_ITEMS_FROM (item, t, t->head == W_GET ? 2 : 0)
        add_tables(f, reader, item, seen);
}

/* Makes `host` a host of the inlined stages that `stage` reads, and adds the others to `ends`. */
static void follow_inlined(design_stage *host, const design_stage *stage, term_vector *ends)
{
    for (int k = 0; k < stage->reads.count; k++) {
        design_stage *read = stage->reads.items[k];
        if (!terms_add_new(ends, read->variable) || read->home != HOME_INLINED)
            continue;
        PUSH(read->hosts, host);
        follow_inlined(host, read, ends);
    }
}

/* What the spec says that it reads, and then whatever the passes have put in between. */
static void find_reads(finder *f, design_stage *stage)
{
    term *definitions = table_get(&f->reader->definitions, stage->variable);
    term *loads = table_get(&f->loads, stage->variable);
    FOR_ITEMS (variable, definitions ? waist_free_variables(definitions) : term_list(NULL, 0)) {
        term *read = successor_of(f->reader, variable);
        bool is_stored = read->notes->is_input || terms_have(&f->stored, read);
        if (!is_stored || !loads || waist_mentions(loads, read))
            add_read(f, stage, read);
    }
    if (stage->home == HOME_INLINED || !loads)
        return;
    term_vector reached = {0};
    follow_inlined(stage, stage, &reached);
    FOR_ITEMS (variable, waist_free_variables(loads))
        if (!terms_have(&reached, variable) &&
            (variable->notes->is_input || terms_have(&f->stored, variable)))
            add_read(f, stage, variable);
    add_tables(f, stage, loads, &(term_table){0});
}

static design_home home_of(const finder *f, term *variable)
{
    const design_fill *fill = table_get(&f->fills, variable);
    if (variable->head == W_ARRAY)
        return HOME_TABLE;
    if (variable->notes->is_output)
        return HOME_OUTPUT;
    if (!terms_have(&f->stored, variable))
        return variable->notes->is_input ? HOME_INPUT : HOME_INLINED;
    if (!type_is_array(variable->type))
        return HOME_REGISTER;
    if (fill && fill->member && f->reader->kernel->is_on_device)
        return term_last(fill->member)->count > 1 ? HOME_SHARED : HOME_DEVICE;
    if (f->reader->kernel->is_on_device)
        return HOME_DEVICE;
    if (fill && variable->notes->ring)
        return HOME_RING;
    return scratch_is_known_on_entry(variable) ? HOME_SCRATCH : HOME_HEAP;
}

/* Each stage is listed after those that it reads. */
static design_stage *visit(finder *f, term *variable)
{
    design_reader *r = f->reader;
    design_stage *stage = table_get(&r->stages, variable);
    if (stage || (variable->kind == TERM_VARIABLE && !variable->notes->is_input &&
                  !terms_have(&f->stored, variable) && !table_get(&r->definitions, variable)))
        return stage;
    stage = table_put(&r->stages, variable, NEW(design_stage));
    stage->variable = variable;
    stage->home = home_of(f, variable);
    find_reads(f, stage);
    stage->number = r->kernel->stages.count;
    PUSH(r->kernel->stages, stage);
    return stage;
}

/* Inlined stages */

static term *open_reads(void *context, term *t)
{
    design_reader *r = context;
    term *result = t->count ? table_get(&r->opened, t) : t;
    if (result)
        return result;
    result = term_map(t, open_reads, r);
    const design_stage *stage = t->head == W_GET ? design_stage_of(r, t->items[1]) : NULL;
    const term *loop = stage && stage->home == HOME_INLINED ? design_opened(r, stage) : NULL;
    if (loop)
        result = waist_substitute(loop->items[COLLECT_VALUE],
                                  waist_binders(loop->items[LOOP_OVER], BINDER_INDEX),
                                  term_rest(result, 2));
    return table_put(&r->opened, t, result);
}

term *design_opened(design_reader *r, const design_stage *stage)
{
    const term *definitions = table_get(&r->definitions, stage->variable);
    term *loop = definitions ? definitions->items[0] : NULL;
    bool is_plain =
        loop && loop->head == W_COLLECT && type_element(type_of(loop))->head != W_TUPLE_OF;
    return is_plain ? open_reads(r, loop) : NULL;
}

/* Describing them */

/* The form that starts there, without comments, and cut short at the end of a word. */
static const char *excerpt(const source_position *where)
{
    enum { LONGEST = 60 };
    text_buffer out = {0};
    int depth = 0;
    const char *start = where->file->text + where->offset;
    if (*start != '(' && *start != '[')
        return text_copy(start, strcspn(start, " \t\r\n()[];"));
    for (const char *at = start; *at && (depth || !out.length); at++) {
        bool is_gap = *at == ';' || isspace((unsigned char)*at);
        if (is_gap && out.length >= LONGEST)
            return text_format("%s ...", text_of(&out));
        if (*at == ';')
            at += strcspn(at, "\n") - 1;
        depth += (*at == '(' || *at == '[') && !is_gap;
        depth -= (*at == ')' || *at == ']') && !is_gap;
        if (!is_gap)
            text_add_char(&out, *at);
        else if (out.length && out.bytes[out.length - 1] != ' ')
            text_add_char(&out, ' ');
    }
    return text_of(&out);
}

static const source_position *own_place(const design_reader *r, const design_stage *stage)
{
    const term *definitions = table_get(&r->definitions, stage->variable);
    bool is_own =
        stage->home == HOME_OUTPUT || stage->home == HOME_INPUT || stage->home == HOME_TABLE;
    const source_position *where = is_own ? design_in_spec(stage->variable->origin) : NULL;
    FOR_ITEMS (definition, definitions ? definitions : term_list(NULL, 0))
        where = where ? where : design_in_spec(definition->origin);
    return where;
}

/* An iterate's next value belongs to the text of its state. */
static void place_nexts(const design_reader *r, const term *block)
{
    FOR_OPERANDS (statement, block) {
        if (statement->head == W_REPEAT)
            place_nexts(r, term_last(statement));
        FOR_ITEMS_FROM (pair, statement, statement->head == W_ADVANCE ? 1 : statement->count) {
            design_stage *state = design_stage_of(r, pair->items[0]);
            design_stage *next = design_stage_of(r, pair->items[1]);
            if (state && !state->where)
                state->where = design_in_spec(pair->items[0]->origin);
            if (state && next && !next->where)
                next->where = state->where;
        }
    }
}

/* A stage that the generator has added belongs to the text of one that reads it, or else of the one
   before it. */
static void place_in_spec(const design_reader *r)
{
    const design_stages *stages = &r->kernel->stages;
    for (int at = 0; at < stages->count; at++)
        stages->items[at]->where = own_place(r, stages->items[at]);
    place_nexts(r, r->planned->items[KERNEL_BODY]);
    for (int at = 0; at < stages->count; at++)
        if (!stages->items[at]->where && table_get(&r->definitions, stages->items[at]->variable))
            stages->items[at]->where = design_in_spec(stages->items[at]->variable->origin);
    for (int at = stages->count - 1; at >= 0; at--)
        for (int k = 0; k < stages->items[at]->reads.count; k++) {
            design_stage *read = stages->items[at]->reads.items[k];
            if (!read->where && read->home != HOME_INPUT)
                read->where = stages->items[at]->where;
        }
    for (int at = 1; at < stages->count; at++)
        if (!stages->items[at]->where && stages->items[at - 1]->home != HOME_INPUT)
            stages->items[at]->where = stages->items[at - 1]->where;
}

static const char *kind_of(const finder *f, const design_stage *stage)
{
    const design_fill *fill = table_get(&f->fills, stage->variable);
    const term *filled = remarks_latest(f->reader->engine, REMARK_FILLED, stage->variable);
    const term *definitions = table_get(&f->reader->definitions, stage->variable);
    const term *loop = fill && fill->statement->head == W_DEFINE ? term_last(fill->statement)
                       : filled                                  ? filled->items[0]
                       : definitions                             ? term_last(definitions)
                                                                 : NULL;
    if (fill && fill->statement->head == W_CARRY)
        return design_operation_name(term_word(W_SCAN));
    if (fill && fill->value && !stage->extents->count && waist_holds(fill->value, W_REDUCE))
        return design_operation_name(term_word(W_REDUCE));
    if (loop && loop->head == W_SKELETAL) {
        term *name = loop->items[SKELETAL_PLAN]->items[1];
        const term *pattern = backchain_which(f->reader->engine, QUESTION("pattern-of", name));
        return (pattern && pattern->kind == TERM_SYMBOL ? pattern : name)->text;
    }
    return loop && waist_is_loop(loop) ? design_operation_name(loop->items[0]) : "";
}

/* Integers that are not stored are as wide as their values need. */
static const char *type_name(design_reader *r, const design_stage *stage)
{
    word type = type_element(type_of(stage->variable))->word;
    term *value = stage->home == HOME_TABLE     ? stage->variable
                  : stage->home == HOME_INLINED ? design_opened(r, stage)
                                                : NULL;
    return element_name(value && type == W_I64 ? range_narrowest(range_of(r->known, value), 8)
                                               : type);
}

static const char *shape_text(const term *extents)
{
    text_buffer text = {0};
    FOR_ITEMS (extent, extents) {
        const char *formula = design_formula(extent);
        text_add(&text, text.length ? " " : "(");
        for (; *formula; formula++)
            if (*formula != ' ')
                text_add_char(&text, *formula);
    }
    text_add(&text, text.length ? ")" : "");
    return text_of(&text);
}

static void name_stage(const finder *f, design_stage *stage, term_table *taken)
{
    const term *variable = stage->variable;
    const char *own = variable->count ? variable->label : variable->text;
    stage->is_named = stage->home == HOME_OUTPUT || stage->home == HOME_INPUT ||
                      (own && table_get(&f->spec_names, term_string(own)));
    for (int k = 0; own && k < stage->hosts.count; k++)
        if (text_equal(own, stage->hosts.items[k]->variable->text))
            own = NULL;
    stage->is_named &= own != NULL;
    const char *name = own && *own          ? own
                       : stage->hosts.count ? text_format("%s-part", stage->hosts.items[0]->name)
                                            : "table";
    stage->name = name;
    for (int nth = 2; !table_visit(taken, term_string(stage->name)); nth++)
        stage->name = text_format("%s-%d", name, nth);
    stage->is_named &= stage->name == name;
}

const design_stage *design_holder(const design_stage *stage)
{
    return !stage->is_named && stage->hosts.count ? stage->hosts.items[0] : stage;
}

const char *design_names(const design_stages *stages)
{
    text_buffer text = {0};
    for (int k = 0; k < stages->count; k++)
        text_add_format(&text, "%s%s", k ? ", " : "", stages->items[k]->name);
    return text_of(&text);
}

static const char *tile_text(const design_stage *stage, const term *member)
{
    term *const *region = member->items[TILED_REGION]->items;
    if (stage->extents->count < 2 || region[3]->integer == 1)
        return text_format("shared memory, %" PRId64 " long", region[4]->integer);
    return text_format("shared memory, %" PRId64 " x %" PRId64, region[3]->integer,
                       region[4]->integer);
}

/* A name may be just a view of the array that its own text fills, as a recurrence's is. */
static const char *inlined_text(const design_stage *stage)
{
    const design_stage *only = stage->reads.count == 1 ? stage->reads.items[0] : NULL;
    if (only && only->where == stage->where && !only->is_named && only->home != HOME_INLINED &&
        text_equal(only->kind, design_operation_name(term_word(W_RECUR))))
        return text_format("read from %s", only->name);
    return text_format("inlined into %s", design_names(&stage->hosts));
}

static const char *ring_text(const finder *f, const design_stage *stage)
{
    const term *over = waist_over(stage->extents);
    bool has_planes = over->count > 3 && !partition_is_short(f->reader->engine, over->items[3]);
    return text_format("ring of %" PRId64 " %s%s", stage->ring_rows, has_planes ? "plane" : "row",
                       stage->ring_rows == 1 ? "" : "s");
}

static const char *place_text(const finder *f, const design_stage *stage)
{
    const design_fill *fill = table_get(&f->fills, stage->variable);
    const term *ring = stage->variable->count ? NULL : stage->variable->notes->ring;
    switch (stage->home) {
    case HOME_INPUT:
        if (stage->variable->notes->is_hidden)
            return stage->variable->notes->alias_of ? "input, once checked" : "from the handle";
        return stage->variable->notes->is_in_handle && !f->reader->known->is_preparing
                   ? "input, prepared"
                   : "input";
    case HOME_OUTPUT: return stage->variable->notes->is_hidden ? "into the handle" : "output";
    case HOME_INLINED: return inlined_text(stage);
    case HOME_REGISTER: return f->reader->kernel->is_on_device ? "on the host" : "register";
    case HOME_RING: return ring_text(f, stage);
    case HOME_SCRATCH:
        return ring && ring->items[1]->kind == TERM_VARIABLE ? "scratch, for each thread"
                                                             : "whole, in scratch";
    case HOME_HEAP: return "whole, sized by data";
    case HOME_TABLE: return "constant table";
    case HOME_SHARED: return tile_text(stage, fill->member);
    default: return "device memory";
    }
}

/* On a cluster, each array that has memory is either in blocks or on every rank. */
static const char *held_text(const design_stage *stage)
{
    if (!stage->extents->count || stage->home == HOME_INLINED || stage->home == HOME_TABLE ||
        stage->variable->notes->ring)
        return stage->place;
    const char *place = stage->home == HOME_SCRATCH ? ""
                        : stage->home == HOME_HEAP  ? "sized by data, "
                                                    : text_format("%s, ", stage->place);
    if (stage->split_axis < 0)
        return text_format("%swhole on each rank", place);
    term *extent = stage->extents->items[stage->split_axis];
    return text_format("%ssplit along %s", place,
                       extent->kind == TERM_VARIABLE ? extent->text
                                                     : text_format("axis %d", stage->split_axis));
}

static void describe(finder *f, design_stage *stage)
{
    design_reader *r = f->reader;
    stage->source = stage->where ? excerpt(stage->where) : "";
    stage->extents = type_shape(stage->variable);
    stage->shape = shape_text(stage->extents);
    stage->type = type_name(r, stage);
    stage->kind = kind_of(f, stage);
    if (stage->home == HOME_RING)
        stage->ring_rows = stage->variable->notes->ring->items[0]->integer;
    stage->place = place_text(f, stage);
    stage->split_axis = blocks_is_split(stage->variable) ? blocks_held_axis(stage->variable) : -1;
    if (r->kernel->cluster)
        stage->place = held_text(stage);
}

static void add_remark(const design_reader *r, design_stage *stage, remark made)
{
    if (made.kind)
        PUSH(stage->remarks, design_worded(r, made, stage->where));
}

/* A later pass may have merged them after all. Single numbers have no loops to merge. */
static remark why_apart(const finder *f, const design_stage *stage)
{
    remark made = design_latest(f->reader, stage->variable, TOPIC_MERGING);
    term *sibling = made.kind ? waist_fields(made.details->items[0])->items[0] : NULL;
    const design_fill *own = table_get(&f->fills, stage->variable);
    const design_fill *other = sibling ? table_get(&f->fills, sibling) : NULL;
    if (!own || !other || own->statement == other->statement || !stage->extents->count ||
        !type_rank(sibling))
        return (remark){0};
    const design_stage *between =
        made.kind == REMARK_READ_BETWEEN
            ? design_stage_of(f->reader, waist_fields(made.details->items[1])->items[0])
            : NULL;
    if (between && design_holder(between)->variable == sibling)
        made.kind = REMARK_READ_BY_SIBLING;
    return made;
}

/* Nothing need be said of a short list, or of a reader in order once that has been named. */
static void add_remarks(const finder *f, design_stage *stage)
{
    const design_reader *r = f->reader;
    if (stage->home == HOME_INPUT || stage->home == HOME_INLINED || stage->home == HOME_REGISTER)
        return;
    remark inlining = design_latest(r, stage->variable, TOPIC_INLINING);
    add_remark(r, stage, inlining);
    bool is_whole =
        stage->home == HOME_SCRATCH || stage->home == HOME_HEAP || stage->home == HOME_DEVICE;
    bool is_list = stage->extents->count < 2 && !waist_free_variables(stage->extents)->count;
    if (is_whole && !is_list && inlining.kind != REMARK_READ_IN_ORDER &&
        inlining.kind != REMARK_OF_COLUMNS)
        add_remark(r, stage, design_latest(r, stage->variable, TOPIC_STORAGE));
    add_remark(r, stage, why_apart(f, stage));
}

void design_read_stages(design_reader *r)
{
    finder f = {.reader = r};
    term *body = r->planned->items[KERNEL_BODY];
    note_definitions(r, r->arranged->items[KERNEL_BODY]);
    note_stored(&f, body, r->specialised->items[KERNEL_BODY]);
    note_spec_names(&f, r->expanded, &(term_table){0});
    FOR_OPERANDS (parameter, r->planned->items[KERNEL_PARAMETERS])
        if (parameter->head == W_INPUT && !parameter->items[1]->notes->is_unread &&
            (!aide_kind_of(r->planned) || waist_mentions(body, parameter->items[1])))
            visit(&f, parameter->items[1]->plain);
    FOR_ITEMS (variable, terms_list(&f.stored))
        visit(&f, variable);

    /* Stored stages keep the names that they have in the C. */
    const design_stages *stages = &r->kernel->stages;
    term_table taken = {0};
    for (int is_inlined = 0; is_inlined < 2; is_inlined++)
        for (int at = 0; at < stages->count; at++)
            if ((stages->items[at]->home == HOME_INLINED) == is_inlined)
                name_stage(&f, stages->items[at], &taken);
    place_in_spec(r);
    for (int at = 0; at < stages->count; at++)
        describe(&f, stages->items[at]);
    for (int at = 0; at < stages->count; at++)
        add_remarks(&f, stages->items[at]);
}
