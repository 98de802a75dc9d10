#include "apc/tiles.h"

#include "apc/clone.h"
#include "apc/instructions.h"
#include "apc/layout.h"
#include "apc/partition.h"
#include "apc/routine.h"
#include "infer/backchain.h"
#include "infer/prove.h"
#include "infer/types.h"
#include "infer/waist.h"
#include "pe/partial.h"

/* What vstore-transposed does at a time, with as many columns as a register has bytes. */
enum { BLOCK_ROWS = 16 };

typedef struct {
    facts *known;
    term *row, *column; /* the binders that are tiled */
    term *channels;     /* the indices of the short axes after them */
    term *top, *left;   /* of the block in hand */
    int columns;        /* of a block */
    int64_t bytes;      /* of all the tiles */
    term_table done;
    term_vector tiles, fillings;
} tiler;

/* A %load or %store of one channel of a pixel. A picture of single elements has only channel 0. */
typedef struct {
    term *array, *pointer;
    term *pixel, *channel; /* their sum is the offset */
    int64_t length;        /* of a pixel, in elements */
    term *stride;          /* in elements, as one index moves from row to row */
    int64_t along;         /* 1 or -1, as the other moves from pixel to pixel */
} access;

/* The last axis of `over` that is not short; 0 if there is none. */
static int column_axis(engine *e, const term *over)
{
    int axis = over->count - 1;
    while (axis > 0 && partition_is_short(e, over->items[axis]))
        axis--;
    return axis;
}

static bool follows(term *position, const term *index, const term *other)
{
    return waist_mentions(position, index) && !waist_mentions(position, other) &&
           !waist_reads_array(position);
}

static bool reads_across(engine *e, term *t, const term *row, const term *column, term_table *seen)
{
    if (!t->count || waist_is_loop(t) || !table_visit(seen, t))
        return false;
    FOR_ITEMS (item, t)
        if (reads_across(e, item, row, column, seen))
            return true;
    for (int at = 2; t->head == W_GET && at + 1 < t->count; at++)
        if (follows(t->items[at], column, row) && follows(t->items[at + 1], row, column))
            return column_axis(e, waist_over(type_shape(t->items[1]))) == at;
    return false;
}

bool tiles_are_wanted(engine *e, const term *loop)
{
    const term *over = loop->head == W_COLLECT ? loop->items[LOOP_OVER] : NULL;
    int axis = over ? column_axis(e, over) : 0;
    return axis > 1 &&
           reads_across(e, loop->items[COLLECT_VALUE], over->items[axis - 1]->items[BINDER_INDEX],
                        over->items[axis]->items[BINDER_INDEX], &(term_table){0});
}

/* Accesses */

/* Whether, within a block, nothing moves in `form` but `first` and `second` themselves. */
static bool moves_only_by(const tiler *t, const linear *form, const term *first, const term *second)
{
    term *moving = term_cons(t->row->items[BINDER_INDEX],
                             term_cons(t->column->items[BINDER_INDEX], t->channels));
    for (int k = 0; k < form->count; k++)
        if (form->weights[k].big || (form->atoms[k] != first && form->atoms[k] != second &&
                                     waist_mentions_any(form->atoms[k], moving)))
            return false;
    return !form->constant.big;
}

/* How many elements a pointer moves as `down` moves by one; NULL unless that is all that moves. */
static term *pointer_step(const tiler *t, const term *pointer, const term *down)
{
    if (pointer->head != W_ROW)
        return term_integer(0);
    term *step = pointer_step(t, pointer->items[1], down);
    linear row = linear_of(t->known, pointer->items[2]);
    if (!step || !moves_only_by(t, &row, down, down))
        return NULL;
    return FORM(W_ADD, step,
                FORM(W_MUL, term_integer(linear_weight(&row, down).small), pointer->items[3]));
}

static bool has_pixels_of(const tiler *t, term *array, int64_t length)
{
    for (int axis = layout_strides(array)->count; axis < type_rank(array); axis++)
        if (term_is_integer(layout_dense_stride(t->known, array, axis), length))
            return true;
    return false;
}

/* Splits an offset into a whole number of pixels and a channel, if it can. */
static bool split_offset(const tiler *t, linear *offset, access *a)
{
    int64_t rest = offset->constant.small % a->length;
    linear channel = {.constant = exact_of(rest < 0 ? rest + a->length : rest)};
    FOR_ITEMS (index, t->channels)
        channel = linear_add(channel, linear_weight(offset, index), linear_atom(index));
    *offset = linear_add(*offset, exact_of(-1), channel);
    for (int k = 0; k < offset->count; k++)
        if (offset->weights[k].small % a->length)
            return false;
    a->pixel = linear_term(offset);
    a->channel = linear_term(&channel);
    return a->pixel && a->channel &&
           prove(t->known, FORM(W_AND, FORM(W_LE, term_integer(0), a->channel),
                                FORM(W_LT, a->channel, term_integer(a->length))));
}

/* Whether `down` moves `place` from row to row, and `along` to the next pixel or the one before. */
static bool is_regular(const tiler *t, const term *place, term *down, term *along, access *a)
{
    *a = (access){.array = place->items[1], .pointer = place->items[1]};
    while (a->array->head == W_ROW)
        a->array = a->array->items[1];
    linear offset = linear_of(t->known, place->items[2]);
    int64_t step = linear_weight(&offset, along).small;
    a->along = step < 0 ? -1 : 1;
    a->length = step == INT64_MIN ? 0 : step * a->along;
    term *stride = a->length ? pointer_step(t, a->pointer, down) : NULL;
    if (!stride || a->array->kind != TERM_VARIABLE || a->array->notes->ring ||
        !has_pixels_of(t, a->array, a->length) || !split_offset(t, &offset, a) ||
        !moves_only_by(t, &offset, down, along))
        return false;
    a->stride = pe_simplify(t->known,
                            FORM(W_ADD, stride, term_integer(linear_weight(&offset, down).small)));
    return waist_mentions(a->pointer, down) || waist_mentions(a->pixel, down);
}

static bool is_across(const tiler *t, const term *load, access *a)
{
    return load->head == W_LOAD &&
           is_regular(t, load, t->column->items[BINDER_INDEX], t->row->items[BINDER_INDEX], a);
}

static int64_t element_bytes(const access *a)
{
    return element_bits(type_element(a->array->type)->word) / 8;
}

/* Blocks */

/* Where `a` is in the block's first column, on the row whose pixel comes first in `source`. */
static term *corner_of(const tiler *t, const access *a, const access *source)
{
    term *row = FORM(W_ADD, t->top, term_integer(source->along < 0 ? BLOCK_ROWS - 1 : 0));
    term *place = waist_substitute(
        FORM(W_ROW, a->pointer, a->pixel, term_integer(1)),
        LIST(t->row->items[BINDER_INDEX], t->column->items[BINDER_INDEX]), LIST(row, t->left));
    return pe_simplify(t->known, place);
}

/* The statement that puts the block of `source` in rows `stride` elements apart. */
static term *transposition(const tiler *t, const access *source, term *to, term *stride)
{
    int64_t size = element_bytes(source);
    term *to_step = FORM(W_MUL, term_integer(size * source->along), stride);
    term *from_step = FORM(W_MUL, term_integer(size), source->stride);
    return LIST(term_symbol("vstore-transposed"), term_word(W_U8),
                term_integer(size * source->length), to, pe_simplify(t->known, to_step),
                corner_of(t, source, source), pe_simplify(t->known, from_step));
}

/* The statement for a whole block, if the stores only copy pixels across; otherwise NULL. */
static term *plain_copy(const tiler *t, const term *stores)
{
    term *block = NULL;
    access from, to = {0};
    FOR_OPERANDS (store, stores) {
        if (!is_across(t, store->items[3], &from) ||
            !is_regular(t, store, t->row->items[BINDER_INDEX], t->column->items[BINDER_INDEX],
                        &to) ||
            to.along != 1 || from.length != to.length || from.channel != to.channel ||
            type_element(from.array->type) != type_element(to.array->type))
            return NULL;
        term *own = transposition(t, &from, corner_of(t, &to, &from), to.stride);
        if (block && own != block)
            return NULL;
        block = own;
    }
    return t->channels->count || to.length == stores->count - 1 ? block : NULL;
}

/* The channels of a pixel share a tile. */
static term *tile_of(tiler *t, const access *a)
{
    term *key = LIST(a->pointer, a->pixel);
    term *tile = table_get(&t->done, key);
    if (tile)
        return tile;
    term *element = type_element(a->array->type);
    term *type = FORM(W_POINTER_TO, element->word == W_BOOL ? term_word(W_U8) : element);
    const char *name = text_format("%s_tile", a->array->text);
    term *filled = term_variable(name, VARIABLE_PARAMETER, type);
    int64_t stride = t->columns * a->length;
    t->bytes += BLOCK_ROWS * stride * element_bytes(a);
    term *first = FORM(W_ROW, filled, term_integer(a->along < 0 ? (BLOCK_ROWS - 1) * stride : 0),
                       term_integer(1));
    terms_add(&t->fillings,
              FORM(W_SPILL, type->items[1], FORM(W_BIND, filled), term_integer(BLOCK_ROWS * stride),
                   FORM(W_DO, transposition(t, a, first, term_integer(stride)))));
    tile = term_variable(name, VARIABLE_PARAMETER, type);
    tile->notes->bounds = a->array->notes->bounds;
    terms_add(&t->tiles, tile);
    return table_put(&t->done, key, tile);
}

static term *through_tiles(void *context, term *value)
{
    tiler *t = context;
    term *result = value->count && !waist_is_loop(value) ? table_get(&t->done, value) : value;
    if (result)
        return result;
    access a;
    if (!is_across(t, value, &a))
        return table_put(&t->done, value, term_map(value, through_tiles, t));
    term *row = FORM(W_SUB, t->row->items[BINDER_INDEX], t->top);
    term *column = FORM(W_SUB, t->column->items[BINDER_INDEX], t->left);
    term *pointer = FORM(W_ROW, tile_of(t, &a), row, term_integer(t->columns * a.length));
    pointer->label = text_format("%s_tile_row", a.array->text);
    term *offset = FORM(W_ADD, FORM(W_MUL, term_integer(a.length), column), a.channel);
    return table_put(&t->done, value, term_inherit(FORM(W_LOAD, pointer, offset), value));
}

/* Loops */

static term *run_of(const term *binder, term *first, int64_t length)
{
    return LIST(binder->items[BINDER_INDEX], first, FORM(W_ADD, first, term_integer(length)));
}

static term *last_start(const tiler *t, const term *binder, int64_t length)
{
    return pe_simplify(t->known, FORM(W_SUB, binder->items[BINDER_END], term_integer(length)));
}

/* That a run of `length` from `start` lies within the binder's. */
static term *lies_within(const tiler *t, const term *binder, term *start, int64_t length)
{
    return FORM(W_AND, FORM(W_LE, binder->items[BINDER_FIRST], start),
                FORM(W_LE, start, last_start(t, binder, length)));
}

/* The strips of one block, or NULL. */
static term *block_loops(tiler *t, facts *known, const term *set_name, term *inner, term *stores)
{
    stores = through_tiles(t, stores);
    if (!t->tiles.count ||
        !backchain_holds(known->engine, QUESTION("tiled", term_integer(t->bytes))))
        return NULL;
    known = facts_assume(known, FORM(W_AND, lies_within(t, t->row, t->top, BLOCK_ROWS),
                                     lies_within(t, t->column, t->left, t->columns)));
    inner = term_with(inner, 1, run_of(t->row, t->top, BLOCK_ROWS));
    inner = term_with(inner, 2, run_of(t->column, t->left, t->columns));
    strips s = {.rows = {1, 1}};
    if (!strips_design(known, set_name, inner, pe_simplify(facts_enter(known, inner), stores),
                       &s) ||
        !term_is_integer(s.is_wide_enough, 1))
        return NULL;
    return waist_substitute(s.loops, terms_list(&t->tiles), terms_list(&t->fillings));
}

/* A loop that steps `start` from `first` to `end`, but no further than `last`. */
static term *stepping(term *start, term *first, term *end, int64_t step, term *last, term *body)
{
    term *next = clone_bound("next", start);
    return FORM(W_FOR, FORM(W_OVER, LIST(next, first, end)), term_integer(step),
                FORM(W_DO, FORM(W_DEFINE, start, FORM(W_MIN, next, last)), body));
}

static term *band_loops(const tiler *t, term *block)
{
    int64_t rows = backchain_number(t->known->engine, "tile-size");
    rows = (rows + BLOCK_ROWS - 1) / BLOCK_ROWS * BLOCK_ROWS;
    term *band = clone_bound("band", t->row->items[BINDER_INDEX]);
    term *end = t->row->items[BINDER_END];
    block = stepping(t->top, band, FORM(W_MIN, FORM(W_ADD, band, term_integer(rows)), end),
                     BLOCK_ROWS, last_start(t, t->row, BLOCK_ROWS), block);
    block = stepping(t->left, t->column->items[BINDER_FIRST], t->column->items[BINDER_END],
                     t->columns, last_start(t, t->column, t->columns), block);
    return FORM(W_FOR, FORM(W_OVER, LIST(band, t->row->items[BINDER_FIRST], end)),
                term_integer(rows), block);
}

static term *new_start(const char *name, const term *binder)
{
    term *start = clone_bound(name, binder->items[BINDER_INDEX]);
    start->text = name;
    return start;
}

const char *tiles_design(facts *known, const term *set_name, term *over, term *stores,
                         strips *result)
{
    engine *e = known->engine;
    instruction_set *set = instructions_of(e, set_name);
    int axis = column_axis(e, over);
    if (axis < 2)
        return NULL;
    term *outer = term_list(over->items, axis - 1);
    term *inner = term_cons(term_word(W_OVER), term_rest(over, axis - 1));
    tiler t = {.row = inner->items[1], .column = inner->items[2], .columns = set->bits / 8};
    term *any = term_symbol("register");
    if (waist_mentions(term_rest(t.column, BINDER_FIRST), t.row->items[BINDER_INDEX]) ||
        !instructions_support(e, set,
                              LIST(term_symbol("vstore-transposed"), term_word(W_U8),
                                   term_integer(1), any, any, any, any)))
        return NULL;
    t.known = facts_enter(known, over);
    t.channels = term_rest(waist_binders(inner, BINDER_INDEX), 2);
    t.top = new_start("top", t.row);
    t.left = new_start("left", t.column);
    term *block = plain_copy(&t, stores);
    block = block ? block : block_loops(&t, facts_enter(known, outer), set_name, inner, stores);
    if (!block)
        return NULL;
    result->loops = routine_loops(outer, band_loops(&t, block));
    result->width = t.columns;
    result->is_wide_enough = pe_simplify(
        known,
        FORM(W_AND, FORM(W_LE, t.row->items[BINDER_FIRST], last_start(&t, t.row, BLOCK_ROWS)),
             FORM(W_LE, t.column->items[BINDER_FIRST], last_start(&t, t.column, t.columns))));
    return term_is_integer(result->is_wide_enough, 0)
               ? NULL
               : text_format("This transposes blocks of %d rows and %d columns, so it needs that "
                             "many.",
                             BLOCK_ROWS, t.columns);
}
