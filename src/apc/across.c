#include "apc/across.h"

#include "apc/clone.h"
#include "apc/layout.h"
#include "apc/partition.h"
#include "apc/premises.h"
#include "apc/routine.h"
#include "apc/twins.h"
#include "infer/backchain.h"
#include "infer/prove.h"
#include "infer/types.h"
#include "infer/waist.h"
#include "pe/partial.h"
#include "transform/phase.h"
#include "transform/rewrite.h"

/* The columns that vstore-transposed takes at a time, from as many rows as a register has bytes. */
enum { CHUNK = 16 };

typedef struct {
    facts *known;  /* inside the loops */
    term *indices; /* of the loops */
    term *index;   /* the last of those, which the lanes share out */
    term *top;     /* its first value in the block in hand */
    int rows;      /* of a block */
    term *sources; /* the rows that are read, each as a %get with no column */
} crossing;

/* Sources */

static term *source_of(const term *get)
{
    return term_list(get->items, get->count - 1);
}

static term *width_of(const term *source)
{
    return term_last(type_shape(source->items[1]));
}

static term *stored_element(term *array)
{
    term *element = type_element(type_of(array));
    return element->word == W_BOOL ? term_word(W_U8) : element;
}

static term *element_of(const term *source)
{
    return stored_element(source->items[1]);
}

static int64_t element_bytes(const term *source)
{
    return element_bits(element_of(source)->word) / 8;
}

static bool has_inner_index(const crossing *c, term *t)
{
    FOR_ITEMS (variable, waist_free_variables(t))
        if (!waist_is_closed(variable) && term_find(c->indices, variable) < 0)
            return true;
    return false;
}

/* Whether each lane has the next row, and all of that may be read before any inner loop starts. */
static bool is_across(const crossing *c, term *get)
{
    if (get->head != W_GET || get->count < 4 || get->items[1]->kind != TERM_VARIABLE ||
        get->items[1]->notes->ring || waist_mentions(term_last(get), c->index))
        return false;
    term *source = source_of(get);
    term *shape = type_shape(get->items[1]);
    for (int at = 2; at < source->count; at++) {
        term *place = source->items[at];
        term *rest = at + 1 < source->count ? place : FORM(W_SUB, place, c->index);
        if (has_inner_index(c, place) || waist_reads_array(place) ||
            waist_mentions(pe_simplify(c->known, rest), c->index) ||
            !prove(c->known, FORM(W_AND, FORM(W_LE, term_integer(0), place),
                                  FORM(W_LT, place, shape->items[at - 2]))))
            return false;
    }
    return waist_is_closed(width_of(source));
}

static void find_reads(const crossing *c, term *t, term_table *seen, term_vector *reads)
{
    if (!t->count || !waist_mentions(t, c->index) || !table_visit(seen, t))
        return;
    if (is_across(c, t))
        terms_add(reads, t);
    FOR_ITEMS (item, t)
        find_reads(c, item, seen, reads);
}

/* The rows that a loop goes along, or of which many columns are read one by one. */
static term *sources_in(const crossing *c, term *value)
{
    term_vector reads = {0};
    find_reads(c, value, &(term_table){0}, &reads);
    term_table counts = {0};
    term_vector sources = {0};
    FOR_ITEMS (get, terms_list(&reads)) {
        term *source = source_of(get);
        int64_t widest = range_of(c->known, width_of(source)).high;
        int64_t columns = has_inner_index(c, term_last(get)) ? widest : table_bump(&counts, source);
        if (backchain_holds(c->known->engine,
                            QUESTION("read-across", term_integer(columns), term_integer(widest))))
            terms_add_new(&sources, source);
    }
    return terms_list(&sources);
}

/* Tiles */

static term *new_index(const char *name, int64_t end)
{
    term *index = term_variable(name, VARIABLE_INDEX, term_word(W_I64));
    index->notes->bounds = LIST(term_integer(0), term_integer(end));
    return index;
}

static term *new_tile(const term *source)
{
    const term *array = source->items[1];
    term *tile = term_variable(text_format("%s_tile", array->text), VARIABLE_PARAMETER,
                               FORM(W_POINTER_TO, element_of(source)));
    tile->notes->bounds = array->notes->bounds;
    return tile;
}

static term *in_row(const crossing *c, term *source, term *row, term *column)
{
    term_vector get = {0};
    terms_add_all(&get, waist_substitute(source, LIST(c->index), LIST(row)), 0);
    terms_add(&get, column);
    return terms_list(&get);
}

static term *address_in_row(const crossing *c, term *source, term *row, term *column)
{
    return layout_address(c->known, source->items[1], term_rest(in_row(c, source, row, column), 2));
}

static term *row_bytes(const crossing *c, const term *source)
{
    term *array = source->items[1];
    int axis = type_rank(array) - 2;
    const term *strides = layout_strides(array);
    term *stride =
        axis < strides->count ? strides->items[axis] : layout_dense_stride(c->known, array, axis);
    return pe_simplify(c->known, FORM(W_MUL, term_integer(element_bytes(source)), stride));
}

/* The statement that transposes the block's chunk from `column` on. */
static term *transposition(const crossing *c, term *source, term *column, term *to)
{
    return LIST(term_symbol("vstore-transposed"), term_word(W_U8),
                term_integer(element_bytes(source)), to,
                term_integer(c->rows * element_bytes(source)),
                address_in_row(c, source, c->top, column), row_bytes(c, source));
}

static term *tile_load(const crossing *c, term *tile, term *column, term *get)
{
    term *pointer = FORM(W_ROW, tile, column, term_integer(c->rows));
    pointer->label = text_format("%s_column", get->items[1]->text);
    term *load = term_inherit(FORM(W_LOAD, pointer, FORM(W_SUB, c->index, c->top)), get);
    load->label = get->items[1]->text;
    return load;
}

/* A loop over `steps` in which `start` follows the index, but no further than `last`. */
static term *overlapping(term *steps, int step, term *start, term *last, term *body)
{
    term *place = FORM(W_MIN, steps->items[BINDER_INDEX], last);
    return FORM(W_FOR, FORM(W_OVER, steps), term_integer(step),
                FORM(W_DO, FORM(W_DEFINE, start, place), body));
}

/* Short rows */

static term *whole_filling(const crossing *c, term *source, term *tile)
{
    term *width = width_of(source);
    term *column = new_index("column", LARGEST_EXTENT);
    term *to = FORM(W_ROW, tile, column, term_integer(c->rows));
    term *chunks = LIST(new_index("next", LARGEST_EXTENT), term_integer(0), width);
    term *last = pe_simplify(c->known, FORM(W_SUB, width, term_integer(CHUNK)));
    term *by_chunks =
        overlapping(chunks, CHUNK, column, last, transposition(c, source, column, to));
    term *lane = new_index("lane", c->rows);
    column = new_index("column", LARGEST_EXTENT);
    term *over = FORM(W_OVER, LIST(lane, term_integer(0), term_integer(c->rows)),
                      LIST(column, term_integer(0), width));
    term *store = FORM(W_STORE, FORM(W_ROW, tile, column, term_integer(c->rows)), lane,
                       in_row(c, source, FORM(W_ADD, c->top, lane), column));
    term *one_by_one = routine_loops(over, layout_loads(facts_enter(c->known, over), store));
    term *has_chunk = pe_simplify(c->known, FORM(W_LE, term_integer(CHUNK), width));
    return has_chunk->count     ? FORM(W_WHEN, has_chunk, by_chunks, one_by_one)
           : has_chunk->integer ? by_chunks
                                : one_by_one;
}

/* `value` as it reads whole tiles, which `fillings` define. */
static term *with_whole_tiles(const crossing *c, term *value, term_vector *fillings)
{
    term_vector reads = {0};
    find_reads(c, value, &(term_table){0}, &reads);
    term_vector gets = {0};
    term_vector loads = {0};
    FOR_ITEMS (source, c->sources) {
        term *filled = new_tile(source);
        term *tile = new_tile(source);
        filled->text = text_format("%s_room", source->items[1]->text);
        term *length = term_integer(c->rows * range_of(c->known, width_of(source)).high);
        terms_add(fillings, FORM(W_DEFINE, tile,
                                 FORM(W_SPILL, element_of(source), FORM(W_BIND, filled), length,
                                      FORM(W_DO, whole_filling(c, source, filled)))));
        terms_add(fillings, CALL(c->known->engine, "prefetch-rows",
                                 address_in_row(c, source, c->top, term_integer(0)),
                                 row_bytes(c, source), term_integer(c->rows),
                                 pe_simplify(c->known, FORM(W_MUL, width_of(source),
                                                            term_integer(element_bytes(source))))));
        FOR_ITEMS (get, terms_list(&reads))
            if (source_of(get) == source) {
                terms_add(&gets, get);
                terms_add(&loads, tile_load(c, tile, term_last(get), get));
            }
    }
    return waist_replace(value, terms_list(&gets), terms_list(&loads));
}

/* Long rows */

/* A reduction as one over chunks, each of which carries on from the total so far. */
static term *in_chunks(const crossing *c, term *loop)
{
    term *const *binder = loop->items[LOOP_OVER]->items[1]->items;
    term *chunk = new_index("chunk", LARGEST_EXTENT);
    term *first = FORM(W_ADD, binder[BINDER_FIRST], FORM(W_MUL, term_integer(CHUNK), chunk));
    term_vector gets = {0};
    term_vector loads = {0};
    FOR_ITEMS (source, c->sources) {
        term *get = in_row(c, source, c->index, binder[BINDER_INDEX]);
        term *last = FORM(W_SUB, width_of(source), term_integer(CHUNK));
        term *left = FORM(W_MAX, FORM(W_MIN, first, last), term_integer(0));
        term *filled = new_tile(source);
        term *tile =
            FORM(W_SPILL, element_of(source), FORM(W_BIND, filled), term_integer(c->rows * CHUNK),
                 FORM(W_DO, transposition(c, source, left, filled)));
        terms_add(&gets, get);
        terms_add(&loads, tile_load(c, tile, FORM(W_SUB, binder[BINDER_INDEX], left), get));
    }
    term *parts = LIST(loop->items[REDUCE_TEST], loop->items[REDUCE_VALUE]);
    term *tiled = waist_replace(parts, terms_list(&gets), terms_list(&loads));
    if (tiled == parts)
        return loop;
    /* That a chunk has a trip lets its tile be filled ahead of them. */
    term *end =
        FORM(W_MAX, FORM(W_MIN, FORM(W_ADD, first, term_integer(CHUNK)), binder[BINDER_END]),
             FORM(W_ADD, first, term_integer(1)));
    term *total = term_variable("total", VARIABLE_PARAMETER, type_of(loop));
    term *unused = term_variable("unused", VARIABLE_PARAMETER, type_of(loop));
    term *inner = FORM(W_REDUCE, FORM(W_OVER, LIST(binder[BINDER_INDEX], first, end)),
                       tiled->items[0], loop->items[REDUCE_COMBINE], total, tiled->items[1]);
    term *length = FORM(W_SUB, binder[BINDER_END], binder[BINDER_FIRST]);
    term *chunks = FORM(W_DIV, FORM(W_ADD, length, term_integer(CHUNK - 1)), term_integer(CHUNK));
    term *zero = loop->items[REDUCE_ZERO];
    return term_inherit(FORM(W_REDUCE, FORM(W_OVER, LIST(chunk, term_integer(0), chunks)),
                             term_integer(1), FORM(W_FN, FORM(W_BIND, total, unused), inner), zero,
                             zero),
                        loop);
}

typedef struct {
    const crossing *c;
    term_table done;
} chunker;

static term *with_chunks(void *context, term *t)
{
    chunker *k = context;
    term *result = waist_mentions(t, k->c->index) && t->count ? table_get(&k->done, t) : t;
    if (result)
        return result;
    result = term_map(t, with_chunks, k);
    if (t->head == W_REDUCE && t->items[LOOP_OVER]->count == 2 &&
        !waist_mentions(t->items[LOOP_OVER], k->c->index))
        result = in_chunks(k->c, result);
    return table_put(&k->done, t, result);
}

/* Blocks */

typedef struct {
    facts *known;
    term_table done;
} tidier;

/* Simplifying more than the addresses of a strip would drop the casts that C needs. */
static term *with_simple_addresses(void *context, term *t)
{
    tidier *s = context;
    term *result = t->count ? table_get(&s->done, t) : t;
    if (result)
        return result;
    result = t->head == W_ROW ? pe_simplify(s->known, t) : term_map(t, with_simple_addresses, s);
    return table_put(&s->done, t, result);
}

static bool transposes_for_each_lane(term *t, term_table *seen)
{
    if (!t->count || !table_visit(seen, t))
        return false;
    FOR_ITEMS (item, t)
        if (transposes_for_each_lane(item, seen))
            return true;
    return t->head == W_LANES && waist_holds(t, W_REDUCE) && waist_holds(t, W_SPILL);
}

/* The strips of one block, or NULL. */
static term *block_strips(const crossing *c, facts *known, const across_task *t, term *stores)
{
    engine *e = known->engine;
    int step;
    term *strip = strips_one(known, t->set_name, t->over, stores, &step);
    if (!strip || transposes_for_each_lane(strip, &(term_table){0}))
        return NULL;
    if (t->whole)
        strip = rewrite_bottom_up(e, phase_rules(e, term_symbol("vector-fusing")), strip);
    term *all_rows = LIST(c->index, c->top, FORM(W_ADD, c->top, term_integer(c->rows)));
    if (step < c->rows)
        return FORM(W_FOR, FORM(W_OVER, all_rows), term_integer(step), strip);
    return with_simple_addresses(&(tidier){.known = known},
                                 waist_substitute(strip, LIST(c->index), LIST(c->top)));
}

/* `stores` as they fill arrays on the stack. `before` gets the definitions of those, and `after`
   the stores that empty them. */
static term *through_stack(const crossing *c, const term *stores, term_vector *before, term **after)
{
    term *lane = FORM(W_SUB, c->index, c->top);
    term_vector fillings = {0}, copies = {0};
    FOR_OPERANDS (store, stores) {
        term *element = stored_element(store->items[1]);
        term *type = FORM(W_POINTER_TO, element);
        term *room = term_variable("results_room", VARIABLE_PARAMETER, type);
        term *results = term_variable("results", VARIABLE_PARAMETER, type);
        terms_add(before, FORM(W_DEFINE, results,
                               FORM(W_SPILL, element, FORM(W_BIND, room), term_integer(c->rows),
                                    LIST(term_word(W_DO)))));
        terms_add(&fillings, FORM(W_STORE, results, lane, term_last(store)));
        terms_add(&copies, term_with(store, store->count - 1, FORM(W_LOAD, results, lane)));
    }
    *after = terms_form(W_DO, &copies);
    return terms_form(W_DO, &fillings);
}

/* The loops over the blocks, or NULL. */
static term *block_loops(const crossing *c, facts *known, const across_task *t, term *value,
                         const term *fillings)
{
    term *const *binder = term_last(t->over)->items;
    bool reaches_out = t->whole && t->whole != term_last(t->over);
    term_vector block = {0};
    terms_add_all(&block, fillings, 0);
    term *stores = layout_stores(c->known, t->target, t->places, value), *copies = NULL;
    term *body =
        block_strips(c, known, t, reaches_out ? through_stack(c, stores, &block, &copies) : stores);
    if (!body)
        return NULL;
    terms_add(&block, body);
    term *next = new_index("next", LARGEST_EXTENT);
    if (reaches_out) {
        term *end = FORM(W_MIN, FORM(W_ADD, next, term_integer(c->rows)), binder[BINDER_END]);
        terms_add(&block, routine_loops(FORM(W_OVER, LIST(c->index, next, end)), copies));
    }
    term *limit = (reaches_out ? t->whole->items : binder)[BINDER_END];
    term *last = pe_simplify(known, FORM(W_SUB, limit, term_integer(c->rows)));
    term *starts = LIST(next, binder[BINDER_FIRST], binder[BINDER_END]);
    return routine_loops(term_list(t->over->items, t->over->count - 1),
                         overlapping(starts, c->rows, c->top, last, terms_form(W_DO, &block)));
}

/* The loops for where `condition` holds, or NULL. */
static term *loops_where(crossing c, facts *known, const across_task *t, term *condition,
                         bool is_whole)
{
    if (term_is_integer(condition, 0))
        return NULL;
    known = facts_assume(known, condition);
    c.known = facts_enter(known, t->over);
    term *value = pe_simplify(c.known, t->value);
    if (is_whole && backchain_holds(known->engine, QUESTION("twin-trips", t->set_name)))
        value = pe_simplify(c.known, twins_join(c.known, value, c.index));
    c.sources = sources_in(&c, value);
    FOR_ITEMS (source, c.sources) {
        range width = range_of(c.known, width_of(source));
        if (is_whole ? width.high > backchain_number(known->engine, "longest-whole-row")
                     : width.low < CHUNK)
            return NULL;
    }
    term_vector fillings = {0};
    term *tiled =
        is_whole ? with_whole_tiles(&c, value, &fillings) : with_chunks(&(chunker){.c = &c}, value);
    term *loops = tiled == value ? NULL : block_loops(&c, known, t, tiled, terms_list(&fillings));
    return loops && condition->count ? FORM(W_GIVEN, condition, loops) : loops;
}

static term *widths_between(facts *known, const term *sources, int64_t least, int64_t most)
{
    term_vector conditions = {0};
    FOR_ITEMS (source, sources) {
        terms_add_new(&conditions, FORM(W_LE, term_integer(least), width_of(source)));
        terms_add_new(&conditions, FORM(W_LE, width_of(source), term_integer(most)));
    }
    return pe_simplify(known, waist_all(terms_list(&conditions)));
}

/* The most columns for which the tiles of all the sources fit the stack. */
static int64_t most_columns(const crossing *c)
{
    engine *e = c->known->engine;
    int64_t bytes = 0;
    FOR_ITEMS (source, c->sources)
        bytes += c->rows * element_bytes(source);
    int64_t columns = backchain_number(e, "longest-whole-row");
    while (columns && !backchain_holds(e, QUESTION("tiled", term_integer(columns * bytes))))
        columns /= 2;
    return columns;
}

static bool can_transpose(engine *e, instruction_set *set)
{
    term *any = term_symbol("register");
    return instructions_support(e, set,
                                LIST(term_symbol("vstore-transposed"), term_word(W_U8),
                                     term_integer(1), any, any, any, any));
}

/* The loops for short rows and for long ones. `*covered` gets the widths that they can do. */
static term *loops_by_width(const crossing *c, facts *known, const across_task *t, term **covered)
{
    term *is_short = widths_between(known, c->sources, 1, most_columns(c));
    term *has_chunks = widths_between(known, c->sources, CHUNK, LARGEST_EXTENT);
    term *whole = loops_where(*c, known, t, is_short, true);
    *covered = is_short;
    if (whole && !is_short->count)
        return whole;
    term *chunked = loops_where(*c, known, t, has_chunks, false);
    *covered = has_chunks;
    if (!whole || !chunked)
        return chunked;
    *covered = c->sources->count == 1 ? widths_between(known, c->sources, 1, LARGEST_EXTENT)
                                      : FORM(W_OR, is_short, has_chunks);
    return FORM(W_WHEN, is_short, whole, chunked);
}

const char *across_design(facts *known, const across_task *task, strips *result)
{
    engine *e = known->engine;
    term *along = term_last(task->over);
    if (task->over->count < 2 || partition_is_short(e, along))
        return NULL;
    instruction_set *set = instructions_of(e, task->set_name);
    crossing c = {.known = facts_enter(known, task->over),
                  .indices = waist_binders(task->over, BINDER_INDEX),
                  .index = along->items[BINDER_INDEX],
                  .rows = set->bits / 8};
    c.sources = sources_in(&c, task->value);
    if (!c.sources->count || most_columns(&c) < CHUNK || !can_transpose(e, set) ||
        waist_mentions_any(term_rest(along, BINDER_FIRST), c.indices))
        return NULL;
    c.top = clone_bound("top", c.index);
    term *const *span = (task->whole ? task->whole : along)->items;
    term *has_block =
        FORM(W_LE, FORM(W_ADD, span[BINDER_FIRST], term_integer(c.rows)), span[BINDER_END]);
    term *premise =
        pe_simplify(known, FORM(W_AND, has_block, premises_of_positions(known, task->value)));
    if (term_is_integer(premise, 0))
        return NULL;
    term *covered;
    result->loops = loops_by_width(&c, facts_assume(known, premise), task, &covered);
    if (!result->loops)
        return NULL;
    result->is_wide_enough = pe_simplify(known, FORM(W_AND, premise, covered));
    result->width = c.rows;
    return text_format(
        "Each lane takes a row. This transposes %d at a time, so it needs that many.", c.rows);
}
