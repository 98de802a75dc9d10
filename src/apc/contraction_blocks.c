#include "apc/contraction_blocks.h"

#include "apc/contraction.h"
#include "apc/fills.h"
#include "apc/layout.h"
#include "apc/networks.h"
#include "apc/partition.h"
#include "apc/register_tiles.h"
#include "apc/remarks.h"
#include "apc/routine.h"
#include "apc/slices.h"
#include "infer/backchain.h"
#include "infer/prove.h"
#include "infer/types.h"
#include "infer/waist.h"
#include "pe/partial.h"

/* One of the three directions of a block. */
typedef struct {
    term *index;  /* of the whole loop */
    term *start;  /* its value where the block starts */
    term *length; /* of the block */
    term *offset; /* an index within the block */
    term *room;   /* what an array of the thread's own allows for it */
} side;

typedef struct {
    facts *known; /* of the whole stage */
    contraction c;
    const char *name;
    const term *box; /* the binders of what is to be done */
    side rows, columns, terms;
    term *next_top, *next_term; /* where the run after this one will probably start */
    term *thread;
    term_vector rooms;       /* the memory of all the threads */
    term_vector preparation; /* the statements that open a slice */
} designer;

static term *new_index(const char *name, int64_t greatest)
{
    term *index = term_variable(name, VARIABLE_INDEX, term_word(W_I64));
    index->notes->bounds = LIST(term_integer(0), term_integer(greatest));
    return index;
}

static void define(term_vector *statements, facts *known, term *variable, term *value)
{
    terms_add(statements, FORM(W_DEFINE, variable, pe_simplify(known, value)));
}

static term *binder_of(const side *s)
{
    return LIST(s->offset, term_integer(0), s->length);
}

static term *box_of(const side *down, const side *across)
{
    return FORM(W_OVER, binder_of(down), binder_of(across));
}

/* `t`, with each index of the whole loop in terms of the block's. */
static term *in_block(const designer *d, term *t)
{
    term *indices = LIST(d->rows.index, d->columns.index, d->terms.index);
    return waist_substitute(t, indices,
                            LIST(FORM(W_ADD, d->rows.start, d->rows.offset),
                                 FORM(W_ADD, d->columns.start, d->columns.offset),
                                 FORM(W_ADD, d->terms.start, d->terms.offset)));
}

/* Prefetching. A run takes a short piece from each of many rows, which the processor does not
   foresee, so the tiles of one run ask for what the next will read. */

/* Adds the pieces of a read, if it goes along memory on one side of the block. */
static void add_pieces(const designer *d, facts *known, term *get, const side *down,
                       const side *along, term_vector *pieces)
{
    term *array = get->items[1], *places = term_rest(get, 2), *zero = term_integer(0);
    term *rows = term_with(places, places->count - 1, zero);
    if (term_last(places) != along->index || waist_reads_array(places) ||
        !waist_mentions(rows, down->index) || waist_mentions(rows, along->index))
        return;
    places =
        waist_substitute(in_block(d, places), LIST(along->offset, d->rows.start, d->terms.start),
                         LIST(zero, d->next_top, d->next_term));
    for (int axis = 0; axis < places->count; axis++) {
        term *last = FORM(W_SUB, type_shape(array)->items[axis], term_integer(1));
        places = term_with(places, axis, FORM(W_MAX, FORM(W_MIN, places->items[axis], last), zero));
    }
    term *size = term_integer(element_bits(type_element(array->type)->word) / 8);
    known = facts_enter(known, FORM(W_OVER, binder_of(down)));
    terms_add_new(pieces,
                  LIST(binder_of(down), layout_address(known, array, places), along->length, size));
}

static void find_pieces(const designer *d, facts *known, term *t, term_table *seen,
                        term_vector *pieces)
{
    if (!t->count || waist_is_loop(t) || !table_visit(seen, t))
        return;
    FOR_ITEMS (item, t)
        find_pieces(d, known, item, seen, pieces);
    if (t->head != W_GET || t->count < 4 || t->items[1]->kind != TERM_VARIABLE)
        return;
    const side *other = waist_mentions(t, d->rows.index) ? &d->rows : &d->columns;
    add_pieces(d, known, t, other, &d->terms, pieces);
    add_pieces(d, known, t, &d->terms, other, pieces);
}

/* A thread's own arrays */

/* An odd number of the widest strips, so that rows are aligned and spread over the cache. */
static term *pitch_for(const designer *d, term *length)
{
    term *strip = term_integer(register_tiles_width(d->known->engine));
    term *strips = FORM(W_DIV, FORM(W_ADD, length, FORM(W_SUB, strip, term_integer(1))), strip);
    return pe_simplify(d->known, FORM(W_MUL, strip, FORM(W_BIT_OR, strips, term_integer(1))));
}

/* It starts as zeros, since tiles read past the block. */
static term *own_array(designer *d, const char *name, word type, const side *down,
                       const side *across)
{
    term *zero = term_integer(0), *pitch = pitch_for(d, across->room);
    term *size = pe_simplify(d->known, FORM(W_MUL, down->room, pitch));
    term *room = term_variable(text_format("%s-%s", d->name, name), VARIABLE_VALUE,
                               type_array(term_word(type), LIST(term_integer(1), size)));
    room->notes->ring = LIST(term_integer(1), d->thread);
    terms_add(&d->rooms, room);
    term *array =
        term_variable(name, VARIABLE_VALUE, type_array(term_word(type), LIST(down->room, pitch)));
    term *at = new_index("at", LARGEST_EXTENT);
    terms_add(&d->preparation,
              FORM(W_DEFINE, array, layout_address(d->known, room, LIST(zero, zero))));
    FOR_ITEMS (stride, layout_strides(array))
        terms_add(&d->preparation, FORM(W_DEFINE, stride, pitch));
    term *clear = FORM(W_STORE, array, at, element_is_float(type) ? term_float(0, type) : zero);
    terms_add(&d->preparation, routine_loops(FORM(W_OVER, LIST(at, zero, size)), clear));
    return array;
}

/* Panels */

/* Whether some read in `t` moves along a row as `index` does. */
static bool reads_along(term *t, const term *index, term_table *seen)
{
    if (!t->count || !table_visit(seen, t))
        return false;
    if (t->head == W_GET && waist_mentions(term_last(t), index))
        return true;
    FOR_ITEMS (item, t)
        if (reads_along(item, index, seen))
            return true;
    return false;
}

/* Adds the statement that packs `operand`, and gives the read that takes its place. */
static term *packed(designer *d, facts *known, term *operand, const side *down, const side *across,
                    term_vector *statements)
{
    bool is_of_columns = across == &d->columns;
    const char *name =
        text_format("%s-panel%s", is_of_columns ? "column" : "row",
                    statements->count > 1 ? text_format("-%d", statements->count) : "");
    term *value = in_block(d, operand);
    word type = type_number(value);
    term *bounds = NULL;
    if (type == W_I64) {
        facts *inside = facts_enter(known, box_of(down, across));
        range r = range_hull(range_of(inside, value), range_of(inside, term_integer(0)));
        bounds = range_as_bounds(r, type);
        type = range_narrowest(r, 32);
    }
    term *panel = own_array(d, name, type, down, across);
    panel->notes->bounds = bounds;
    term *places = LIST(down->offset, across->offset);
    const char *comment =
        text_format("%s: packs what one run needs of an operand, for a block's %s.", d->name,
                    is_of_columns ? "columns" : "rows");
    terms_add(statements, fills_call(known, text_format("%s pack %s", d->name, name), comment,
                                     box_of(down, across), panel, places, value));
    term *read = waist_get(panel, places);
    bool is_condition = operand->head >= W_EQ && operand->head <= W_NOT;
    return is_condition ? FORM(W_NE, read, term_integer(0)) : read;
}

/* A row that lies ready in memory is read in place. Past the block's end, it is the last one. */
static term *row_operand(designer *d, facts *known, term *operand, term_vector *statements)
{
    if (operand->head == W_GET && term_last(operand) == d->terms.index) {
        term *last = FORM(W_SUB, d->rows.length, term_integer(1));
        return waist_substitute(in_block(d, operand), LIST(d->rows.offset),
                                LIST(FORM(W_MIN, d->rows.offset, last)));
    }
    return reads_along(operand, d->rows.index, &(term_table){0})
               ? packed(d, known, operand, &d->terms, &d->rows, statements)
               : packed(d, known, operand, &d->rows, &d->terms, statements);
}

/* Runs and blocks */

/* The statements for the terms on the block's third side. */
static term *one_run(designer *d, facts *known, term *totals)
{
    const contraction *c = &d->c;
    term_vector statements = {0}, operands = {0}, reads = {0};
    FOR_ITEMS (operand, c->row_operands) {
        terms_add(&operands, operand);
        terms_add(&reads, row_operand(d, known, operand, &statements));
    }
    FOR_ITEMS (operand, c->column_operands) {
        terms_add(&operands, operand);
        terms_add(&reads, packed(d, known, operand, &d->terms, &d->columns, &statements));
    }
    term *value =
        waist_replace(c->run->items[REDUCE_VALUE], terms_list(&operands), terms_list(&reads));
    term *so_far = waist_get(totals, LIST(d->rows.offset, d->columns.offset));
    term *run = FORM(W_REDUCE, FORM(W_OVER, binder_of(&d->terms)), term_integer(1),
                     c->run->items[REDUCE_COMBINE],
                     c->longest ? c->run->items[REDUCE_ZERO] : so_far, in_block(d, value));
    term *next = run;
    if (c->longest) {
        term *joined = c->total->items[REDUCE_VALUE];
        term *one = term_variable("run", VARIABLE_PARAMETER, type_of(run));
        next = waist_apply(c->total->items[REDUCE_COMBINE], so_far,
                           joined == c->run ? one : term_with(joined, 2, one));
        next = waist_replace(next, LIST(one), LIST(run));
    }
    term_vector pieces = {0};
    find_pieces(d, known, c->run->items[REDUCE_VALUE], &(term_table){0}, &pieces);
    block_run b = {.totals = totals,
                   .height = d->rows.length,
                   .width = d->columns.length,
                   .row = d->rows.offset,
                   .column = d->columns.offset,
                   .run = run,
                   .total = next,
                   .pieces = terms_list(&pieces)};
    terms_add(&statements, register_tiles_call(known, d->name, &b));
    return terms_form(W_DO, &statements);
}

/* A reduction that has no runs of its own is done a piece at a time. */
static term *all_runs(designer *d, facts *known, term *totals)
{
    const contraction *c = &d->c;
    term *const *binder = c->run->items[LOOP_OVER]->items[1]->items;
    term *first = binder[BINDER_FIRST], *end = binder[BINDER_END],
         *over = c->total->items[LOOP_OVER];
    term *longest = c->longest, *step = term_integer(1);
    if (!longest) {
        longest = step = term_integer(backchain_number(known->engine, "terms-in-block"));
        first = term_variable("piece", VARIABLE_INDEX, term_word(W_I64));
        over = FORM(W_OVER, LIST(first, binder[BINDER_FIRST], end));
    }
    known = facts_enter(known, over);
    term *count = FORM(W_MAX, FORM(W_MIN, FORM(W_SUB, end, first), longest), term_integer(0));
    int64_t most = range_of(known, count).high;
    d->terms = (side){c->k, term_variable("first_term", VARIABLE_VALUE, term_word(W_I64)),
                      new_index("depth", most), new_index("term", most),
                      longest->kind == TERM_INTEGER ? term_integer(most) : longest};
    d->terms.start->notes->bounds = range_as_bounds(range_of(known, first), W_I64);
    d->next_top = new_index("next_top", LARGEST_EXTENT);
    d->next_term = term_variable("next_start", VARIABLE_VALUE, term_word(W_I64));
    term *run = one_run(d, known, totals);
    term *const *runs = over->items[1]->items;
    term *goes_on = FORM(W_LT, FORM(W_ADD, runs[BINDER_INDEX], step), runs[BINDER_END]);
    term_vector statements = {0};
    define(&statements, known, d->terms.start, first);
    define(&statements, known, d->terms.length, count);
    if (waist_mentions(run, d->next_term))
        define(&statements, known, d->next_term,
               FORM(W_IF, goes_on, FORM(W_ADD, d->terms.start, d->terms.length),
                    waist_substitute(first, LIST(runs[BINDER_INDEX]), LIST(runs[BINDER_FIRST]))));
    if (waist_mentions(run, d->next_top))
        define(&statements, known, d->next_top,
               FORM(W_IF, goes_on, d->rows.start, FORM(W_ADD, d->rows.start, d->rows.length)));
    terms_add(&statements, run);
    return FORM(W_FOR, over, step, terms_form(W_DO, &statements));
}

static term *one_block(designer *d, facts *known, term *target, const term *loop)
{
    term *totals = own_array(d, "totals", type_number(d->c.total), &d->rows, &d->columns);
    term *places = LIST(d->rows.offset, d->columns.offset);
    term *runs = all_runs(d, known, totals);
    term *start = fills_call(known, text_format("%s start", d->name),
                             text_format("%s: starts the totals of a block.", d->name),
                             box_of(&d->rows, &d->columns), totals, places,
                             in_block(d, d->c.total->items[REDUCE_ZERO]));
    term *value = waist_replace(loop->items[SKELETAL_VALUE], LIST(d->c.total),
                                LIST(waist_get(totals, places)));
    term *finish = fills_call(known, text_format("%s finish", d->name),
                              text_format("%s: a block of it, from the totals.", d->name),
                              box_of(&d->rows, &d->columns), target,
                              in_block(d, waist_binders(loop->items[LOOP_OVER], BINDER_INDEX)),
                              in_block(d, value));
    return FORM(W_DO, start, runs, finish);
}

/* Slices */

static side side_of(const term *binder, const char *start, const char *length, const char *offset,
                    int64_t most)
{
    return (side){binder->items[BINDER_INDEX], new_index(start, LARGEST_EXTENT),
                  new_index(length, most), new_index(offset, most),
                  FORM(W_MIN, binder->items[BINDER_END], term_integer(most))};
}

static term *pieces_of(const designer *d, term *length, int64_t size)
{
    return pe_simplify(
        d->known, FORM(W_DIV, FORM(W_ADD, length, term_integer(size - 1)), term_integer(size)));
}

static term *length_of(const term *binder)
{
    term *first = binder->items[BINDER_FIRST], *end = binder->items[BINDER_END];
    return term_is_integer(first, 0) ? end : FORM(W_SUB, end, first);
}

static term *counted_from(const term *binder, term *offset)
{
    term *first = binder->items[BINDER_FIRST];
    return term_is_integer(first, 0) ? offset : FORM(W_ADD, first, offset);
}

static term *most_of(const side *s)
{
    return s->length->notes->bounds->items[1];
}

/* Defines the plane and the columns of that column of blocks. All are about equally wide, so that
   equal shares of the bands take equal times. */
static void locate(designer *d, facts *known, const term *over, term *column,
                   term_vector *statements)
{
    term *n = length_of(term_last(over)), *one = term_integer(1);
    term *across = pieces_of(d, n, most_of(&d->columns)->integer);
    term *place = FORM(W_DIV, column, across);
    for (int axis = over->count - 3; axis > 0; axis--) {
        const term *binder = over->items[axis];
        define(statements, known, binder->items[BINDER_INDEX],
               counted_from(binder, axis > 1 ? FORM(W_MOD, place, length_of(binder)) : place));
        place = FORM(W_DIV, place, length_of(binder));
    }
    term *even = new_index("block_width", most_of(&d->columns)->integer);
    term *strip = term_integer(register_tiles_width(known->engine));
    term *strips = FORM(W_ADD, FORM(W_DIV, FORM(W_SUB, n, one), FORM(W_MUL, across, strip)), one);
    define(statements, known, even, FORM(W_MIN, FORM(W_MUL, strip, strips), most_of(&d->columns)));
    define(statements, known, d->columns.start,
           counted_from(term_last(over),
                        FORM(W_MUL, even, over->count > 3 ? FORM(W_MOD, column, across) : column)));
    define(statements, known, d->columns.length,
           FORM(W_MIN, FORM(W_SUB, term_last(over)->items[BINDER_END], d->columns.start), even));
}

static term *lies_within(const side *s, const term *binder)
{
    return FORM(W_AND, FORM(W_LT, term_integer(0), s->length),
                FORM(W_LE, FORM(W_ADD, s->start, s->length), binder->items[BINDER_END]));
}

/* The blocks of one column, from the row `top` up to `bottom`. */
static term *blocks_down(designer *d, term *target, const term *loop, term *top, term *bottom)
{
    const term *over = loop->items[LOOP_OVER];
    facts *known = facts_enter(d->known, term_list(over->items, over->count - 2));
    known = facts_assume(known, FORM(W_AND, lies_within(&d->rows, over->items[over->count - 2]),
                                     lies_within(&d->columns, term_last(over))));
    term *height = FORM(W_MIN, FORM(W_SUB, bottom, d->rows.start), most_of(&d->rows));
    return FORM(
        W_FOR, FORM(W_OVER, LIST(d->rows.start, top, bottom)), most_of(&d->rows),
        FORM(W_DO, FORM(W_DEFINE, d->rows.length, height), one_block(d, known, target, loop)));
}

/* The bands are numbered down each column of blocks in turn, and those across each plane. */
static term *some_bands(designer *d, const slicing *s, term *target, const term *loop)
{
    const term *over = d->box, *rows = over->items[over->count - 2];
    term *m = length_of(rows), *one = term_integer(1);
    term *band = term_integer(backchain_number(d->known->engine, "rows-in-band"));
    term *bands = pieces_of(d, m, band->integer);
    term *column = new_index("column_of_blocks", LARGEST_EXTENT);
    term *end = FORM(W_ADD, FORM(W_DIV, FORM(W_SUB, s->end, one), bands), one);
    term *columns =
        pe_simplify(s->known, FORM(W_OVER, LIST(column, FORM(W_DIV, s->first, bands), end)));
    facts *known = facts_enter(s->known, columns);
    term_vector statements = {0};
    locate(d, known, over, column, &statements);
    term *before = new_index("bands_before", LARGEST_EXTENT);
    term *bottom = new_index("bottom", LARGEST_EXTENT);
    define(&statements, known, before, FORM(W_MUL, column, bands));
    define(&statements, known, bottom,
           counted_from(rows, FORM(W_MIN, FORM(W_MUL, band, FORM(W_SUB, s->end, before)), m)));
    term *top = FORM(W_MUL, band, FORM(W_MAX, FORM(W_SUB, s->first, before), term_integer(0)));
    terms_add(&statements,
              blocks_down(d, target, loop, pe_simplify(known, counted_from(rows, top)), bottom));
    terms_add(&d->preparation, FORM(W_FOR, columns, one, terms_form(W_DO, &statements)));
    const char *comment = text_format(
        "%s: the bands from %s up to %s, each of %d rows and up to %d columns. They are "
        "numbered down each column of blocks in turn.",
        d->name, s->first->text, s->end->text, (int)band->integer,
        (int)most_of(&d->columns)->integer);
    return routine_call(s->known, text_format("%s bands", d->name), comment, NULL,
                        terms_form(W_DO, &d->preparation));
}

static term *as_real(term *t)
{
    return FORM(W_CONVERT, term_word(W_F64), t);
}

/* The operations in a band of the first plane, where each does a strip. */
static term *band_cost(const designer *d, const term *over)
{
    engine *e = d->known->engine;
    term *const *binder = d->c.total->items[LOOP_OVER]->items[1]->items;
    term *terms = as_real(FORM(W_SUB, binder[BINDER_END], binder[BINDER_FIRST]));
    if (d->c.longest)
        terms = FORM(W_MUL, terms, as_real(d->c.longest));
    terms = waist_substitute(terms, waist_binders(over, BINDER_INDEX),
                             waist_binders(over, BINDER_FIRST));
    double share = (double)backchain_number(e, "rows-in-band") / register_tiles_width(e);
    return pe_simplify(d->known, FORM(W_MUL, FORM(W_MUL, terms, as_real(d->columns.room)),
                                      term_float(share, W_F64)));
}

term *contraction_design(facts *known, term *target, const term *loop, const span *part)
{
    engine *e = known->engine;
    const term *over = loop->items[LOOP_OVER],
               *box = slices_within(known, loop->items[LOOP_OVER], part);
    term *guard = partition_guard(known, target, box);
    term *first_target = waist_fields(target)->items[0];
    designer d = {.known = facts_assume(known, guard), .name = first_target->text, .box = box};
    if (!contraction_find(known, loop, &d.c))
        diag_bug("%s is no longer a contraction", d.name);
    if (term_is_integer(guard, 0))
        return FORM(W_DESIGN, target, guard);
    const term *rows = over->items[over->count - 2];
    d.rows = side_of(rows, "top", "height", "row", backchain_number(e, "rows-in-block"));
    d.columns = side_of(term_last(over), "left", "width", "column",
                        backchain_number(e, "columns-in-block"));
    d.rows.room = FORM(W_ADD, d.rows.room, term_integer(TALLEST_TILE));
    term *count = FORM(
        W_MUL,
        pieces_of(&d, length_of(box->items[box->count - 2]), backchain_number(e, "rows-in-band")),
        pieces_of(&d, length_of(term_last(box)), backchain_number(e, "columns-in-block")));
    for (int axis = 1; axis + 2 < over->count; axis++)
        count = FORM(W_MUL, count, length_of(box->items[axis]));
    count = pe_simplify(d.known, count);
    slicing s =
        slices_of_binder(d.known, LIST(new_index("band", LARGEST_EXTENT), term_integer(0), count));
    bool is_sliced = backchain_holds(e, QUESTION("sliced", term_symbol("whole"))) &&
                     !prove(d.known, FORM(W_LE, count, term_integer(1)));
    d.thread = is_sliced ? new_index("thread", INT32_MAX) : term_integer(0);
    term *call = networks_open(some_bands(&d, &s, target, loop));
    term *kind = term_symbol("rings");
    term *work =
        is_sliced
            ? FORM(W_WORK, kind, call,
                   FORM(W_SLICES, s.first, s.end, s.start, s.stop, band_cost(&d, over), d.thread))
            : FORM(W_WORK, kind,
                   waist_substitute(call, LIST(s.first, s.end), LIST(s.start, s.stop)));
    if (is_sliced)
        REMARK(e, SLICED_BANDS, target);
    REMARK(e, BY_REGISTER_TILES, target);
    term_vector arrays = {0};
    terms_add_all(&arrays, waist_fields(target), 0);
    terms_add_all(&arrays, terms_list(&d.rooms), 0);
    return FORM(W_DESIGN, terms_form(W_TUPLE, &arrays), guard, work);
}
