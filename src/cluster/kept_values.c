#include "cluster/kept_values.h"

#include "apc/filters.h"
#include "cluster/blocks.h"
#include "infer/types.h"
#include "infer/waist.h"
#include "pe/partial.h"

/* A filter being given more fields. */
typedef struct {
    facts *known;
    term *loop, *places, *coordinates; /* as it was: its arrays, and the value of each */
    term_vector arrays, values;
    term_table array_of; /* a value -> the array that keeps it */
    term_vector since;   /* the statements after it, up to and including the reader in hand */
    bool has_refused;    /* a read of something that one of those writes */
    term_table done;
} keeper;

static bool writes_any(const term *statement, const term *variables)
{
    if (statement->head == W_REPEAT) {
        FOR_OPERANDS (step, statement->items[2])
            if (writes_any(step, variables))
                return true;
    } else if (statement->head == W_ADVANCE) {
        FOR_OPERANDS (pair, statement)
            if (term_find(variables, pair->items[0]) >= 0)
                return true;
    } else if (statement->head == W_DEFINE) {
        return waist_mentions_any(statement->items[DEFINE_TARGET], variables);
    }
    return false;
}

static bool is_written(const term_vector *statements, term *t)
{
    for (int at = 0; at < statements->count; at++)
        if (writes_any(statements->items[at], waist_free_variables(t)))
            return true;
    return false;
}

/* Reads through the places */

/* The row of the places that `t` reads first; or NULL. */
static term *row_read(const keeper *k, term *t)
{
    if (t->head == W_GET)
        return t->count == 3 && term_find(k->places, t->items[1]) >= 0 ? t->items[2] : NULL;
    FOR_ITEMS (item, t)
        if (waist_mentions_any(item, k->places))
            return row_read(k, item);
    return NULL;
}

/* `t` with these in place of the places in `row`. */
static term *with_places(const keeper *k, term *t, term *row, const term *values)
{
    term_vector reads = {0};
    FOR_ITEMS (array, k->places)
        terms_add(&reads, FORM(W_GET, array, row));
    return waist_replace(t, terms_list(&reads), values);
}

/* How many of the first indices depend on no loop or array but for that row of the places. */
static int settled_indices(const keeper *k, term *indices, term *row)
{
    term_vector zeros = {0};
    while (zeros.count < k->places->count)
        terms_add(&zeros, term_integer(0));
    const term *rest = with_places(k, indices, row, terms_list(&zeros));
    int count = 0;
    while (count < rest->count && waist_is_closed(rest->items[count]) &&
           !waist_reads_array(rest->items[count]))
        count++;
    return count;
}

/* Only the loops around the reader may have kept its read inside the array. */
static term *element_in_filter(const keeper *k, const term *over, term *source, term *indices)
{
    facts *inside = facts_enter(facts_enter(k->known, k->loop->items[LOOP_OVER]), over);
    return pe_simplify(inside, CALL(k->known->engine, "nearest-element", source, indices));
}

static term *array_for(keeper *k, term *source, term *leading)
{
    term *key = term_cons(source, leading);
    term *array = table_get(&k->array_of, key);
    if (array)
        return array;
    term *row_shape = term_rest(type_shape(source), leading->count);
    term *over = waist_over(row_shape);
    term_vector indices = {0};
    terms_add_all(&indices, leading, 0);
    terms_add_all(&indices, waist_binders(over, BINDER_INDEX), 0);
    term *element = element_in_filter(k, over, source, terms_list(&indices));
    array = blocks_twin(source, text_format("%s-kept", source->text));
    array->type = type_array(type_element(source->type),
                             term_cons(type_shape(k->places->items[0])->items[0], row_shape));
    terms_add(&k->arrays, array);
    terms_add(&k->values, row_shape->count ? FORM(W_COLLECT, over, element) : element);
    return table_put(&k->array_of, key, array);
}

/* The same element from what the filter keeps; or NULL. */
static term *kept_read(keeper *k, term *read)
{
    term *source = read->items[1], *indices = term_rest(read, 2);
    term *row = row_read(k, indices);
    if (!row || source->kind != TERM_VARIABLE || source->notes->needed_if ||
        source->notes->is_hidden || blocks_axis(source) < 0)
        return NULL;
    int settled = settled_indices(k, indices, row);
    term *leading = term_list(indices->items, settled);
    /* A whole row is too much to keep for each of the places within it. */
    if (!waist_mentions_any(leading, k->places) ||
        waist_mentions_any(term_rest(indices, settled), k->places))
        return NULL;
    if (is_written(&k->since, term_cons(source, with_places(k, leading, row, k->coordinates)))) {
        k->has_refused = true;
        return NULL;
    }
    leading = pe_simplify(facts_enter(k->known, k->loop->items[LOOP_OVER]),
                          with_places(k, leading, row, k->coordinates));
    return waist_get(array_for(k, source, leading), term_cons(row, term_rest(indices, settled)));
}

static term *with_kept_reads(void *context, term *t)
{
    keeper *k = context;
    if (!t->count || !waist_mentions_any(t, k->places))
        return t;
    term *result = table_get(&k->done, t);
    if (result)
        return result;
    result = term_map(t, with_kept_reads, k);
    term *kept = result->head == W_GET ? kept_read(k, result) : NULL;
    return table_put(&k->done, t, kept ? kept : result);
}

static term *reader_of(keeper *k, term *statement)
{
    k->done = (term_table){0};
    k->has_refused = false;
    terms_add(&k->since, statement);
    return with_kept_reads(k, statement);
}

/* Statements */

static term *one_or_tuple(const term_vector *fields)
{
    return fields->count == 1 ? fields->items[0] : terms_form(W_TUPLE, fields);
}

/* Adds the filter, less the arrays that nothing needs. */
static void add_filter(term_vector *statements, const keeper *k, term *later)
{
    term_vector arrays = {0}, values = {0};
    for (int at = 0; at < k->arrays.count; at++) {
        term *array = k->arrays.items[at];
        if (waist_mentions(later, array) ||
            (array->notes->pinned && term_find(k->places, array) >= 0)) {
            terms_add(&arrays, array);
            terms_add(&values, k->values.items[at]);
        }
    }
    if (arrays.count)
        terms_add(statements, FORM(W_DEFINE, one_or_tuple(&arrays),
                                   term_with(k->loop, FILTER_VALUE, one_or_tuple(&values))));
}

/* Adds the filter `k` and the statements after it. `passed` are those since the first filter.
   An array that is filled only later gets a further filter, just before its reader. */
static void add_readers(term_vector *statements, keeper k, const term *readers, term_vector passed)
{
    term_vector later = {0};
    for (int at = 0; at < readers->count; at++) {
        term *reader = reader_of(&k, readers->items[at]);
        if (k.has_refused && at > 0 && !is_written(&passed, k.loop)) {
            keeper further = {k.known, k.loop, k.places, k.coordinates, .arrays = {0}};
            add_readers(&later, further, term_cons(reader, term_rest(readers, at + 1)), passed);
            break;
        }
        terms_add(&later, reader);
        terms_add(&passed, reader);
    }
    add_filter(statements, &k, terms_list(&later));
    terms_add_all(statements, terms_list(&later), 0);
}

/* The statement and those after it, if it is a filter of places that is worth spreading. */
static term *with_values(facts *known, term *statement, const term *later)
{
    term *loop = statement->head == W_DEFINE ? statement->items[DEFINE_VALUE] : statement;
    if (loop->head != W_FILTER || !filters_has_blocks(loop))
        return NULL;
    keeper k = {known, loop, waist_fields(statement->items[DEFINE_TARGET]),
                waist_fields(loop->items[FILTER_VALUE]), .arrays = {0}};
    if (k.places->count != k.coordinates->count || waist_reads_array(k.coordinates) ||
        k.places->items[0]->notes->needed_if)
        return NULL;
    terms_add_all(&k.arrays, k.places, 0);
    terms_add_all(&k.values, k.coordinates, 0);
    term_vector statements = {0};
    add_readers(&statements, k, later, (term_vector){0});
    return terms_list(&statements);
}

term *kept_values_add(facts *known, term *block)
{
    term_vector done = {0};
    term *rest = term_rest(block, 1);
    while (rest->count) {
        term *changed = with_values(known, rest->items[0], term_rest(rest, 1));
        if (changed && changed != rest) {
            rest = changed;
            continue;
        }
        term *statement = rest->items[0];
        terms_add(&done, statement->head == W_REPEAT
                             ? term_with(statement, 2, kept_values_add(known, statement->items[2]))
                             : statement);
        rest = term_rest(rest, 1);
    }
    return terms_form(W_DO, &done);
}
