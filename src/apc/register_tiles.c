#include "apc/register_tiles.h"

#include "apc/clone.h"
#include "apc/lanes.h"
#include "apc/layout.h"
#include "apc/networks.h"
#include "apc/remarks.h"
#include "apc/routine.h"
#include "infer/backchain.h"
#include "infer/types.h"
#include "infer/waist.h"
#include "pe/partial.h"
#include "transform/phase.h"
#include "transform/rewrite.h"

/* A strip is a register of 32-bit lanes, or without vectors this many columns. */
enum { SCALAR_STRIP = 4, STRIP_LANE_BITS = 32 };

static int strip_width(const instruction_set *set)
{
    return set ? set->bits / STRIP_LANE_BITS : SCALAR_STRIP;
}

int register_tiles_width(engine *e)
{
    const term *sets = instructions_in_order(e);
    return strip_width(sets->count ? instructions_of(e, sets->items[0]) : NULL);
}

/* One reduction of tuples, for all these (ROW COLUMN). */
static term *jammed(const block_run *b, const term *places)
{
    term *indices = LIST(b->row, b->column);
    term_vector zeros = {0}, values = {0}, steps = {0};
    FOR_ITEMS (place, places) {
        terms_add(&zeros, waist_substitute(b->run->items[REDUCE_ZERO], indices, place));
        terms_add(&values, waist_substitute(b->run->items[REDUCE_VALUE], indices, place));
    }
    term *zero = terms_form(W_TUPLE, &zeros);
    term *x = term_variable("x", VARIABLE_PARAMETER, type_of(zero));
    term *y = term_variable("y", VARIABLE_PARAMETER, type_of(zero));
    for (int k = 0; k < places->count; k++)
        terms_add(&steps,
                  waist_apply(b->run->items[REDUCE_COMBINE], FORM(W_FIELD, term_integer(k), x),
                              FORM(W_FIELD, term_integer(k), y)));
    return FORM(W_REDUCE, b->run->items[LOOP_OVER], term_integer(1),
                FORM(W_FN, FORM(W_BIND, x, y), terms_form(W_TUPLE, &steps)), zero,
                terms_form(W_TUPLE, &values));
}

/* The stores for so many rows and columns, from the block's own indices on. */
static term *tile_stores(facts *known, const block_run *b, int rows, int columns)
{
    term_vector places = {0}, stores = {0};
    for (int row = 0; row < rows; row++)
        for (int column = 0; column < columns; column++)
            terms_add(&places, LIST(FORM(W_ADD, b->row, term_integer(row)),
                                    FORM(W_ADD, b->column, term_integer(column))));
    term *all = jammed(b, terms_list(&places));
    term *run = term_variable("run", VARIABLE_PARAMETER, type_of(b->run));
    term *total = waist_replace(b->total, LIST(b->run), LIST(run));
    for (int k = 0; k < places.count; k++) {
        term *own = waist_substitute(total, LIST(b->row, b->column), places.items[k]);
        own = waist_replace(own, LIST(run), LIST(FORM(W_FIELD, term_integer(k), all)));
        terms_add_all(&stores, layout_stores(known, b->totals, places.items[k], own), 1);
    }
    return terms_form(W_DO, &stores);
}

static term *vector_tile(facts *known, instruction_set *set, const block_run *b, int rows,
                         int strips)
{
    engine *e = known->engine;
    term *tile = lanes_vectorise_at(known, set, b->column, tile_stores(known, b, rows, 1),
                                    STRIP_LANE_BITS / strips);
    return tile ? rewrite_bottom_up(e, phase_rules(e, term_symbol("vector-fusing")), tile) : NULL;
}

static term *divided_up(term *x, term *y)
{
    return FORM(W_DIV, FORM(W_ADD, x, FORM(W_SUB, y, term_integer(1))), y);
}

/* A tile's share of the prefetching: its rows choose the pieces, and its columns a part of each. */
static term *prefetches(facts *known, const block_run *b, int rows, int columns)
{
    enum { LINE = 64 };
    term_vector loops = {0};
    FOR_ITEMS (piece, b->pieces) {
        term *count = piece->items[0]->items[BINDER_END];
        term *first = b->row, *end = FORM(W_ADD, b->row, term_integer(rows));
        if (count != b->height) {
            first = FORM(W_DIV, FORM(W_MUL, first, count), b->height);
            end = FORM(W_DIV, FORM(W_MUL, end, count), b->height);
        }
        term *own = piece->items[0]->items[BINDER_INDEX], *index = clone_bound("next", own);
        term *over = FORM(W_OVER, LIST(index, first, FORM(W_MIN, end, count)));
        term *share = piece->items[3]; /* in bytes, for each column */
        if (piece->items[2] != b->width)
            share = divided_up(FORM(W_MUL, share, piece->items[2]), b->width);
        term *lines = divided_up(FORM(W_MUL, share, term_integer(columns)), term_integer(LINE));
        term *call =
            CALL(known->engine, "prefetch-lines",
                 waist_substitute(piece->items[1], LIST(own), LIST(index)),
                 pe_simplify(known, FORM(W_MUL, share, b->column)), pe_simplify(known, lines));
        terms_add(&loops, routine_loops(pe_simplify(known, over), call));
    }
    return terms_form(W_DO, &loops);
}

/* Tiles of so many rows and strips, over the columns from `first` up to `end`; or NULL. */
static term *tile_loops(facts *known, instruction_set *set, const block_run *b, int rows,
                        int strips, term *first, term *end)
{
    term *down = FORM(W_OVER, LIST(b->row, term_integer(0), b->height));
    term *across = FORM(W_OVER, LIST(b->column, first, end));
    facts *inside = facts_enter(facts_enter(known, down), across);
    term *tile = set ? vector_tile(inside, set, b, rows, strips)
                     : networks_open(tile_stores(inside, b, rows, SCALAR_STRIP));
    if (!tile)
        return NULL;
    int columns = strips * strip_width(set);
    if (set && b->pieces->count)
        tile = FORM(W_DO, prefetches(inside, b, rows, columns), tile);
    return FORM(W_FOR, down, term_integer(rows), FORM(W_FOR, across, term_integer(columns), tile));
}

/* Wide tiles go as far as they fit, and tiles of one strip do the rest. */
static term *routine_for(facts *known, const char *name, term *set_name, const block_run *b)
{
    engine *e = known->engine;
    instruction_set *set = set_name ? instructions_of(e, set_name) : NULL;
    const term *shape =
        backchain_which(e, QUESTION("register-tile", set_name ? set_name : term_symbol("scalar"),
                                    term_integer(element_bits(type_number(b->run)))));
    if (!shape || shape->count != 3 || register_tiles_width(e) % strip_width(set))
        return NULL;
    int rows = (int)shape->items[0]->integer, strips = (int)shape->items[1]->integer;
    int narrow_rows = (int)shape->items[2]->integer;
    if (rows < 1 || rows > TALLEST_TILE || narrow_rows < 1 || narrow_rows > TALLEST_TILE ||
        (strips != 1 && (!set || (strips != 2 && strips != 4))))
        diag_fail(shape->origin, "a register-tile has 1 to %d rows, and 1, 2 or 4 strips",
                  TALLEST_TILE);
    term *zero = term_integer(0), *wide = term_integer(strips * strip_width(set));
    term *padded = FORM(W_ADD, b->width, term_integer(strip_width(set) - 1));
    term *middle = pe_simplify(known, FORM(W_MUL, wide, FORM(W_DIV, padded, wide)));
    if (strips == 1)
        middle = zero;
    term *loops = tile_loops(known, set, b, narrow_rows, 1, middle, b->width);
    if (loops && middle != zero) {
        term *wide_loops = tile_loops(known, set, b, rows, strips, zero, middle);
        loops = wide_loops ? FORM(W_DO, wide_loops, loops) : NULL;
    }
    const char *comment = text_format(
        "%s: one run of terms joins the totals of a block, in tiles of %d rows by %d columns.",
        name, middle == zero ? narrow_rows : rows,
        (middle == zero ? 1 : strips) * strip_width(set));
    return loops ? routine_call(
                       known,
                       text_format("%s tiles%s%s", name, set ? " " : "", set ? set_name->text : ""),
                       comment, set_name, loops)
                 : NULL;
}

term *register_tiles_call(facts *known, const char *name, const block_run *b)
{
    engine *e = known->engine;
    term *call = routine_for(known, name, NULL, b);
    const term *sets = instructions_in_order(e);
    for (int at = sets->count - 1; at >= 0; at--) {
        remarks_take_in_hand(e, b->totals, sets->items[at]);
        term *vector = routine_for(known, name, sets->items[at], b);
        remarks_take_in_hand(e, NULL, NULL);
        if (vector)
            call = FORM(W_WHEN, instructions_available(e, sets->items[at]), vector, call);
    }
    return call;
}
