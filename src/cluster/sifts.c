#include "cluster/sifts.h"

#include "apc/filters.h"
#include "cluster/blocks.h"
#include "cluster/reads.h"
#include "cluster/spread.h"
#include "infer/types.h"
#include "infer/waist.h"
#include "pe/partial.h"

/* The array in which each block of a filter finds its first row; or NULL. */
static term *starts_of(const term *statement)
{
    const term *loop = statement->head == W_DEFINE ? statement->items[DEFINE_VALUE] : statement;
    if (loop->head != W_FILTER || !filters_has_blocks(loop))
        return NULL;
    const term *start = loop->items[FILTER_START];
    term *block = loop->items[LOOP_OVER]->items[1]->items[BINDER_INDEX];
    return start->head == W_GET && term_rest(start, 2) == LIST(block) ? start->items[1] : NULL;
}

static bool fills_blocks(facts *known, term *statement)
{
    (void)known;
    term *starts = starts_of(statement);
    if (!starts || blocks_axis(starts) != 0)
        return false;
    FOR_ITEMS (array, waist_fields(statement->items[DEFINE_TARGET]))
        if (blocks_axis(array) != 0)
            return false;
    return true;
}

/* Gives (LOW HIGH). If the statement is guarded, and is not run, there are no such rows. */
static term *add_own_rows(distributor *d, const char *name, term *starts, term *count)
{
    term *both = term_variable(text_format("%s-span", name), VARIABLE_VALUE,
                               type_array(term_word(W_I64), LIST(term_integer(2))));
    term *guard = d->guard;
    d->guard = NULL;
    count = guard ? FORM(W_IF, guard, count, term_integer(0)) : count;
    distributor_add(d, FORM(W_COLLECTIVE, both, term_symbol("kept-rows"), starts, count));
    term_vector ends = {0};
    for (int k = 0; k < 2; k++) {
        term *end = term_variable(text_format("%s-%s", name, k ? "high" : "low"), VARIABLE_VALUE,
                                  term_word(W_I64));
        end->notes->bounds = LIST(term_integer(0), term_integer(LARGEST_EXTENT + 1));
        distributor_add(d, FORM(W_DEFINE, end, FORM(W_GET, both, term_integer(k))));
        terms_add(&ends, end);
    }
    d->guard = guard;
    return terms_list(&ends);
}

static term *buffer_for(term *array, term *own_rows)
{
    term *buffer = blocks_twin(array, text_format("%s-found", array->text));
    buffer->notes->held = term_cons(term_integer(0), own_rows);
    return buffer;
}

static void add_own_blocks(distributor *d, term *starts, term *buffers, term *loop)
{
    span blocks = spread_rows(0);
    term *over = loop->items[LOOP_OVER];
    reads *r = reads_new(d, blocks.first, blocks.end, blocks_extent(starts), term_list(NULL, 0));
    term *within_block = term_cons(over->items[0], term_rest(over, 2));
    reads_note(r, term_list(over->items, 2), 0, term_with(loop, LOOP_OVER, within_block), 0, 0);
    spread_add(d, r, starts, &blocks, FORM(W_DEFINE, buffers, loop));
}

static bool add_sift(distributor *d, term *statement)
{
    term *starts = starts_of(statement);
    if (!starts || !blocks_is_split(starts) ||
        !blocks_split_in(statement->items[DEFINE_TARGET])->count)
        return false;
    term *target = statement->items[DEFINE_TARGET], *arrays = waist_fields(target);
    term *loop = statement->items[DEFINE_VALUE];
    term *count = distributor_on_copies(d, loop->items[FILTER_COUNT]);
    term *own_rows = add_own_rows(d, arrays->items[0]->text, starts, count);
    term_vector buffers = {0};
    FOR_ITEMS (array, arrays)
        terms_add(&buffers, buffer_for(array, own_rows));
    term *found = waist_substitute(target, arrays, terms_list(&buffers));
    add_own_blocks(d, starts, found, loop);
    distributor_add(
        d, FORM(W_COLLECTIVE, target, term_symbol("deal"), found, own_rows->items[0], count));
    return true;
}

const way sifts_way = {fills_blocks, add_sift};
