#include "frameworks/debug.h"

#include "apc/layout.h"
#include "apc/scalars.h"
#include "apc/specialise.h"
#include "frameworks/c_text.h"
#include "frameworks/scratch.h"
#include "frameworks/skeleton.h"
#include "infer/types.h"
#include "infer/waist.h"
#include "spec/aides.h"
#include "spec/shown.h"

typedef struct {
    facts *known;
    term *call;                     /* the variable that holds the table */
    term_vector entries;            /* the distinct %shown */
    const source_position *current; /* of the statement that was last begun */
} marker;

/* The table */

static void find_entries(const term *block, term_vector *entries)
{
    FOR_OPERANDS (statement, block) {
        if (statement->head == W_SHOWN)
            terms_add_new(entries, statement);
        if (statement->head == W_REPEAT)
            find_entries(statement->items[2], entries);
    }
}

static term *entries_of(const term *block)
{
    term_vector entries = {0};
    find_entries(block, &entries);
    return terms_list(&entries);
}

static term *slot_of(const marker *m, const term *shown)
{
    return HOLE("slot", term_integer(term_find(terms_list(&m->entries), shown)));
}

static bool is_array(const term *shown)
{
    return type_is_array(shown->items[SHOWN_VALUE]->type);
}

/* Such an array has its memory from the kernel's start to its end. */
static bool is_lasting_array(const term *shown)
{
    return is_array(shown) && scratch_is_known_on_entry(shown->items[SHOWN_VALUE]);
}

static term *strides_of(facts *known, term *array)
{
    term_vector strides = {0};
    if (array->notes->is_input || array->notes->is_output)
        terms_add_all(&strides, layout_strides(array), 0);
    while (strides.count < type_rank(array))
        terms_add(&strides, layout_dense_stride(known, array, strides.count));
    return layout_loads(known, terms_list(&strides));
}

static term *show_array(const marker *m, const term *shown, const char *state)
{
    term *array = shown->items[SHOWN_VALUE];
    return CALL(m->known->engine, "show-array", slot_of(m, shown), term_symbol(state), array,
                layout_loads(m->known, type_shape(array)), strides_of(m->known, array));
}

static term *show(const marker *m, const term *shown)
{
    term *value = shown->items[SHOWN_VALUE];
    return is_array(shown) ? show_array(m, shown, "computed")
                           : CALL(m->known->engine, "show-number", slot_of(m, shown),
                                  term_word(type_number(value)), value);
}

static term *forget(const marker *m, const term *shown)
{
    return SKELETON("forget-value", slot_of(m, shown));
}

static term *name_entry(const marker *m, const term *shown)
{
    term *value = shown->items[SHOWN_VALUE];
    const source_position *place = shown_place(m->known->engine, shown);
    const char *type = element_name(type_element(value->type)->word);
    return SKELETON("name-value", slot_of(m, shown),
                    HOLE("name", term_string(c_text_quoted(shown->items[SHOWN_NAME]->text))),
                    HOLE("type", term_string(type)), HOLE("rank", term_integer(type_rank(value))),
                    HOLE("line", term_integer(place ? source_line(place) : 0)));
}

/* The first `arguments` entries have their values from the start. */
static void open_table(const marker *m, const term *name, int arguments, term_vector *out)
{
    term *count = HOLE("count", term_integer(m->entries.count));
    terms_add(out, SKELETON("declare-values", count));
    for (int at = 0; at < m->entries.count; at++) {
        const term *shown = m->entries.items[at];
        terms_add(out, name_entry(m, shown));
        if (at < arguments)
            terms_add(out, show(m, shown));
        else if (is_lasting_array(shown))
            terms_add(out, show_array(m, shown, "awaited"));
    }
    terms_add(out, SKELETON("enter-kernel", HOLE("call", m->call), count,
                            HOLE("name", term_string(c_text_quoted(name->text)))));
}

/* Statements */

/* The place of the first statement of the spec that ends at or after `first`. */
static const source_position *next_place(const engine *e, const term *block, int first)
{
    FOR_ITEMS_FROM (statement, block, first) {
        const source_position *place = statement->head == W_SHOWN ? shown_place(e, statement)
                                       : statement->head == W_REPEAT
                                           ? next_place(e, statement->items[2], 1)
                                           : NULL;
        if (place)
            return place;
    }
    return NULL;
}

/* Equal terms share an origin, so the mark also holds its kernel's table and its whole place. */
static void begin_statement(marker *m, const source_position *place, term_vector *out)
{
    m->current = place;
    term *mark = SKELETON("begin-statement", HOLE("call", m->call),
                          HOLE("line", term_integer(source_line(place))),
                          HOLE("place", term_string(source_describe(place))));
    mark->origin = place;
    terms_add(out, mark);
}

/* What a design is about to fill can be watched as it is filled. */
static void begin_design(const marker *m, const term *design, term_vector *out)
{
    FOR_ITEMS (shown, terms_list(&m->entries)) {
        const source_position *place = shown_place(m->known->engine, shown);
        if (term_find(waist_fields(design->items[DESIGN_TARGET]), shown->items[SHOWN_VALUE]) >= 0 &&
            is_lasting_array(shown) && (!place || place == m->current))
            terms_add(out, show_array(m, shown, "begun"));
    }
}

static void mark_block(marker *m, const term *block, int first, const source_position *last,
                       term_vector *out);

static bool holds_state(const term *loop, const term *shown)
{
    FOR_OPERANDS (pair, scratch_advance_of(loop))
        if (pair->items[0] == shown->items[SHOWN_VALUE])
            return true;
    return false;
}

/* What a trip names lasts until the next begins, unless its memory goes with the trip. States
   change places with their next values. */
static term *mark_loop(marker *m, term *loop)
{
    const term *body = loop->items[2];
    term_vector statements = {0};
    FOR_ITEMS (shown, entries_of(body))
        if (shown_place(m->known->engine, shown) != m->current)
            terms_add(&statements, forget(m, shown));
    mark_block(m, body, 1, m->current, &statements);
    FOR_ITEMS (shown, entries_of(body)) {
        if (shown_place(m->known->engine, shown) == m->current && holds_state(loop, shown))
            terms_add(&statements, show(m, shown));
        else if (is_array(shown) && !is_lasting_array(shown))
            terms_add(&statements, forget(m, shown));
    }
    return term_with(loop, 2, terms_form(W_DO, &statements));
}

/* `last` is the place of whatever follows the last %shown. */
static void mark_block(marker *m, const term *block, int first, const source_position *last,
                       term_vector *out)
{
    for (int at = first; at < block->count; at++) {
        term *statement = block->items[at];
        const source_position *place = next_place(m->known->engine, block, at);
        place = place ? place : last;
        if (place && place != m->current)
            begin_statement(m, place, out);
        if (statement->head == W_DESIGN)
            begin_design(m, statement, out);
        terms_add(out, statement->head == W_SHOWN    ? show(m, statement)
                       : statement->head == W_REPEAT ? mark_loop(m, statement)
                                                     : statement);
    }
}

static term *mark_kernel(void *context, term *kernel)
{
    if (!kernel->count || aide_kind_of(kernel))
        return kernel;
    engine *e = context;
    marker m = {.known = facts_of_kernel(e, kernel),
                .call = term_variable("dslgen_call", VARIABLE_VALUE, term_symbol("call"))};
    FOR_OPERANDS (parameter, kernel->items[KERNEL_PARAMETERS])
        if (parameter->head != W_OUTPUT && !parameter->items[1]->notes->is_hidden)
            terms_add(&m.entries, FORM(W_SHOWN, term_string(parameter->items[1]->text),
                                       term_string(""), parameter->items[1]));
    int arguments = m.entries.count;
    const term *body = kernel->items[KERNEL_BODY];
    find_entries(body, &m.entries);

    term_vector statements = {0};
    int first = 1;
    while (first < body->count && scalars_is_definition(body->items[first]))
        terms_add(&statements, body->items[first++]);
    open_table(&m, kernel->items[KERNEL_NAME], arguments, &statements);
    mark_block(&m, body, first, NULL, &statements);
    terms_add(&statements, SKELETON("leave-kernel", HOLE("call", m.call)));
    return term_with(kernel, KERNEL_BODY, terms_form(W_DO, &statements));
}

term *debug_mark_statements(engine *e, term *program)
{
    return term_map(program, mark_kernel, e);
}

bool debug_is_mark(const term *statement)
{
    return statement->head == W_SKELETON &&
           (term_is_symbol(statement->items[1], "begin-statement") ||
            term_is_symbol(statement->items[1], "leave-kernel"));
}
