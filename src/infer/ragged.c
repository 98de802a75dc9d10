#include "infer/ragged.h"

#include "infer/element.h"
#include "infer/types.h"
#include "infer/waist.h"

/* Recognising */

static term *bounds_of(const term *loop)
{
    return term_rest(loop->items[LOOP_OVER]->items[1], BINDER_FIRST);
}

static void find_reads(term *t, term_table *seen, term_vector *reads)
{
    if (!t->count || waist_is_closed(t) || !table_visit(seen, t))
        return;
    if (t->head == W_GET)
        terms_add(reads, t);
    FOR_ITEMS (item, t)
        find_reads(item, seen, reads);
}

static term *reads_in_bounds(const term *t)
{
    term_vector reads = {0};
    if (t->head == W_REDUCE && t->items[LOOP_OVER]->count > 1)
        find_reads(bounds_of(t), &(term_table){0}, &reads);
    return terms_list(&reads);
}

bool ragged_is_loop(term *t)
{
    return t->head == W_REDUCE && reads_in_bounds(t)->count > 0;
}

term *ragged_offsets(term *t, term *row)
{
    const term *reads = reads_in_bounds(t);
    FOR_ITEMS (read, reads) {
        term *array = read->items[1];
        if (array->kind == TERM_VARIABLE && type_number(array) == W_I64 &&
            read == FORM(W_GET, array, row) &&
            term_find(reads, FORM(W_GET, array, FORM(W_ADD, row, term_integer(1)))) >= 0)
            return array;
    }
    return NULL;
}

static void find_outermost(term *t, term_table *seen, term_vector *loops)
{
    if (!t->count || !table_visit(seen, t))
        return;
    if (ragged_is_loop(t))
        terms_add(loops, t);
    else if (!waist_is_loop(t))
        FOR_ITEMS (item, t)
            find_outermost(item, seen, loops);
}

term *ragged_outermost(term *t)
{
    term_vector loops = {0};
    find_outermost(t, &(term_table){0}, &loops);
    return terms_list(&loops);
}

/* In this form it does not wrap where the bounds are reversed. */
term *ragged_length(const term *loop)
{
    term *const *bounds = bounds_of(loop)->items;
    return FORM(W_SUB, FORM(W_MAX, bounds[1], bounds[0]), bounds[0]);
}

/* The combining function, a total at a time */

static term *steps_of(const term *loop)
{
    return waist_fields(term_last(loop->items[REDUCE_COMBINE]));
}

static bool is_ordered(const term *step)
{
    return step->head == W_TAGGED && term_is_symbol(step->items[1], "in-pieces");
}

bool ragged_has_order(const term *t)
{
    FOR_ITEMS (step, t->head == W_REDUCE ? steps_of(t) : term_list(NULL, 0))
        if (is_ordered(step))
            return true;
    return false;
}

static bool has_tuples(const term *loop)
{
    return term_last(loop->items[REDUCE_COMBINE])->head == W_TUPLE;
}

static term *part_of(const term *loop, int k, term *whole)
{
    if (!has_tuples(loop))
        return whole;
    return whole->head == W_TUPLE ? whole->items[k + 1] : FORM(W_FIELD, term_integer(k), whole);
}

static term *joined(const term *loop, const term_vector *parts)
{
    return has_tuples(loop) ? terms_form(W_TUPLE, parts) : terms_list(parts)->items[0];
}

/* What total `k` of a piece may start from; NULL if that total has to be kept in one run. */
static term *neutral_part(const term *loop, int k)
{
    term *const *parameters = loop->items[REDUCE_COMBINE]->items[1]->items;
    term *step = steps_of(loop)->items[k];
    term *operation = is_ordered(step) ? term_last(step) : step;
    term *x = part_of(loop, k, parameters[1]), *y = part_of(loop, k, parameters[2]);
    if (operation->count != 3 ||
        (term_rest(operation, 1) != LIST(x, y) && term_rest(operation, 1) != LIST(y, x)))
        return NULL;
    word type = type_number(operation);
    switch (operation->head) {
    case W_MIN:
    case W_MAX:
    case W_AND:
    case W_OR:
    case W_BIT_AND:
    case W_BIT_OR: return part_of(loop, k, loop->items[REDUCE_ZERO]);
    case W_BIT_XOR: return term_integer(0);
    case W_MUL: return type == W_I64 ? term_integer(1) : NULL;
    case W_ADD:
        return type == W_I64 ? term_integer(0) : is_ordered(step) ? term_float(0, type) : NULL;
    default: return NULL;
    }
}

bool ragged_may_be_cut(const term *loop)
{
    for (int k = 0; k < steps_of(loop)->count; k++)
        if (!neutral_part(loop, k))
            return false;
    return true;
}

/* Cutting. No offset or length here wraps, so every part lies within the loop's own bounds. */

/* The function without its tags. */
static term *plain_function(const term *loop)
{
    term_vector steps = {0};
    FOR_ITEMS (step, steps_of(loop))
        terms_add(&steps, is_ordered(step) ? term_last(step) : step);
    return term_with(loop->items[REDUCE_COMBINE], 2, joined(loop, &steps));
}

static term *reduction(const term *loop, term *over, term *test, term *zero, term *value)
{
    term *total = term_inherit(FORM(W_REDUCE, over, test, plain_function(loop), zero, value), loop);
    term_vector parts = {0};
    for (int k = 0; k < steps_of(loop)->count; k++)
        terms_add(&parts, part_of(loop, k, total));
    return joined(loop, &parts);
}

static term *in_one_run(const term *loop, term *offset, term *length, term *zero)
{
    term *over = loop->items[LOOP_OVER];
    term *const *binder = over->items[1]->items;
    term *first = term_is_integer(offset, 0) ? binder[BINDER_FIRST]
                                             : FORM(W_ADD, binder[BINDER_FIRST], offset);
    over = term_with(over, 1, LIST(binder[BINDER_INDEX], first, FORM(W_ADD, first, length)));
    return reduction(loop, over, loop->items[REDUCE_TEST], zero, loop->items[REDUCE_VALUE]);
}

static term *in_pieces(const term *loop, int64_t size, term *offset, term *length, term *zero,
                       const ragged_help *help);

/* A piece whose total is known starts from that, and has no terms. */
static term *piece(const term *loop, int64_t size, term *offset, term *length,
                   const ragged_help *help)
{
    term *is_known = NULL, *total = NULL;
    if (help && help->size == size) {
        term *const *own =
            waist_substitute(LIST(help->is_known, help->total), LIST(help->offset), LIST(offset))
                ->items;
        is_known = FORM(W_AND, FORM(W_EQ, length, term_integer(size)), own[0]);
        total = own[1];
        length = FORM(W_IF, is_known, term_integer(0), length);
    }
    term_vector starts = {0};
    for (int k = 0; k < steps_of(loop)->count; k++)
        terms_add(&starts,
                  total ? FORM(W_IF, is_known, part_of(loop, k, total), neutral_part(loop, k))
                        : neutral_part(loop, k));
    return size > RAGGED_RUN && ragged_has_order(loop)
               ? in_pieces(loop, RAGGED_RUN, offset, length, joined(loop, &starts), help)
               : in_one_run(loop, offset, length, joined(loop, &starts));
}

static term *in_pieces(const term *loop, int64_t size, term *offset, term *length, term *zero,
                       const ragged_help *help)
{
    term *index =
        term_variable(size == RAGGED_RUN ? "run" : "piece", VARIABLE_INDEX, term_word(W_I64));
    term *count = FORM(W_DIV, FORM(W_ADD, length, term_integer(size - 1)), term_integer(size));
    term *before = FORM(W_MUL, term_integer(size), index);
    term *total = piece(loop, size, FORM(W_ADD, offset, before),
                        FORM(W_MIN, FORM(W_SUB, length, before), term_integer(size)), help);
    return reduction(loop, FORM(W_OVER, LIST(index, term_integer(0), count)), term_integer(1), zero,
                     total);
}

term *ragged_cut(const term *loop, const ragged_help *help)
{
    term *length = ragged_length(loop), *run = term_integer(RAGGED_RUN);
    term *first = FORM(W_MIN, length, run);
    return in_pieces(loop, help && !ragged_has_order(loop) ? help->size : RAGGED_PIECE, run,
                     FORM(W_SUB, length, first),
                     in_one_run(loop, term_integer(0), first, loop->items[REDUCE_ZERO]), help);
}

term *ragged_piece(const term *loop, int64_t size, term *offset, term *length)
{
    return piece(loop, size, offset, length, NULL);
}
