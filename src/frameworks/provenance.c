#include "frameworks/provenance.h"

#include "apc/routine.h"
#include "apc/specialise.h"
#include "frameworks/select.h"
#include "infer/waist.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#define MARK_OPEN "\004"
#define MARK_CLOSE "\005"

struct provenance {
    VECTOR(const source_file *) files; /* of the spec, as opposed to packs */
    line_vector notes;                 /* by key */
    term_table last_stores;
};

provenance *provenance_new(void)
{
    return NEW(provenance);
}

static bool is_in_spec(const provenance *p, const source_position *where)
{
    for (int i = 0; where && i < p->files.count; i++)
        if (p->files.items[i] == where->file)
            return true;
    return false;
}

static void find_files(provenance *p, const term *statement)
{
    if (statement->plain != statement && statement->origin && !is_in_spec(p, statement->origin))
        PUSH(p->files, statement->origin->file);
    FOR_OPERANDS (inner, statement)
        if (inner->count)
            find_files(p, inner);
}

void provenance_follow(provenance *p, engine *e, const term *statements)
{
    find_files(p, statements);
    engine_register(e, "provenance", term_word(W_C_FROM), p);
}

provenance *provenance_of(const engine *e)
{
    return engine_find(e, "provenance", term_word(W_C_FROM));
}

/* Places */

static const source_position *place_of(const provenance *p, const term *t)
{
    return is_in_spec(p, t->origin) ? t->origin : NULL;
}

/* Equal terms share the origin of the first, so that of one which any stage might hold, such as
   n - 1, says nothing. */
const source_position *provenance_of_value(const provenance *p, term *value)
{
    if (value->count)
        FOR_ITEMS (variable, waist_free_variables(value))
            if (variable->notes->role != VARIABLE_SIZE)
                return place_of(p, value);
    return NULL;
}

/* The array in the address of a store; NULL if it is no array of the spec's. */
static term *stored_array(const provenance *p, term *store)
{
    term *array = store->head == W_SET ? store->items[1] : store;
    while (array->head == W_C && array->count > C_OPERANDS)
        array = array->items[C_OPERANDS];
    bool is_stage = array->kind == TERM_VARIABLE && !array->notes->is_input;
    return is_stage && place_of(p, array) ? array : NULL;
}

/* The array that a statement stores in last, or else the statement itself. What a skeleton holds
   is left out, since that may be all of a kernel. */
static term *last_store(provenance *p, term *t)
{
    term *array = table_get(&p->last_stores, t);
    if (array)
        return array;
    if (t->head == W_SET || t->head == W_C)
        array = stored_array(p, t);
    bool holds_statements = t->head == W_FOR || t->head == W_WHEN || t->head == W_EITHER ||
                            t->head == W_DO || t->head == W_CALL || t->head == W_ROUTINE;
    for (int at = t->count - 1; holds_statements && !array && at > 0; at--) {
        term *inner = t->items[at];
        if (inner->count && (inner->head != W_C || select_type(inner)->word == W_VOID) &&
            last_store(p, inner) != inner)
            array = last_store(p, inner);
    }
    return table_put(&p->last_stores, t, array ? array : t);
}

const source_position *provenance_of_statement(provenance *p, term *statement)
{
    if (statement->head == W_DO)
        return NULL;
    term *value = statement->head == W_SET || statement->head == W_DEFINE ||
                          (statement->head == W_C && statement->count > C_OPERANDS)
                      ? term_last(statement)
                      : NULL;
    if (value && provenance_of_value(p, value))
        return provenance_of_value(p, value);
    if (statement->head == W_DEFINE)
        return place_of(p, waist_fields(statement->items[DEFINE_TARGET])->items[0]);
    term *array = last_store(p, statement);
    return array != statement ? place_of(p, array) : provenance_of_value(p, statement);
}

static const source_position *place_designs(const provenance *p, const term *block,
                                            const source_position *next)
{
    for (int at = block->count - 1; at > 0; at--) {
        term *statement = block->items[at];
        if (statement->head == W_DO)
            next = place_designs(p, statement, next);
        if (statement->head == W_REPEAT)
            next = place_designs(p, statement->items[2], next);
        if (statement->head != W_DESIGN && statement->head != W_DEFINE)
            continue;
        const term *stages = waist_fields(statement->items[1]);
        if (!stages->count) /* a team of tasks that all give numbers */
            continue;
        term *stage = stages->items[0];
        if (!place_of(p, stage))
            stage->origin = next;
        next = statement->origin = stage->origin;
    }
    return next;
}

void provenance_place_designs(const engine *e, const term *body)
{
    if (provenance_of(e))
        place_designs(provenance_of(e), body, NULL);
}

/* Notes and marks */

static term *new_key(provenance *p, line_source source)
{
    PUSH(p->notes, source);
    return term_integer(p->notes.count - 1);
}

term *provenance_noted(provenance *p, line_source source, term *statement)
{
    return FORM(W_C_FROM, new_key(p, source), statement);
}

term *provenance_bare(term *statement)
{
    return statement->head == W_C_FROM ? statement->items[2] : statement;
}

static size_t line_length(const char *line)
{
    size_t length = strcspn(line, "\n");
    return length + (line[length] == '\n');
}

const char *provenance_marked(const term *key, const char *text)
{
    text_buffer out = {0};
    for (const char *line = text; *line; line += line_length(line)) {
        if (*line != '\n' && *line != *MARK_OPEN)
            text_add_format(&out, MARK_OPEN "%" PRId64 MARK_CLOSE, key->integer);
        text_add_bytes(&out, line, line_length(line));
    }
    return text_of(&out);
}

const char *provenance_marked_text(provenance *p, engine *e, const source_position *pack,
                                   const char *text)
{
    if (!p)
        return text;
    line_source source = {.pack = pack, .terms = term_list(NULL, 0), .design = e};
    return provenance_marked(new_key(p, source), text);
}

/* Gives the length of the mark at `at`, or 0 if there is none. */
static size_t read_mark(const provenance *p, const char *at, line_source *source)
{
    if (*at != *MARK_OPEN)
        return 0;
    char *end;
    long key = strtol(at + 1, &end, 10);
    if (*end != *MARK_CLOSE || key < 0 || key >= p->notes.count)
        return 0;
    *source = p->notes.items[key];
    return (size_t)(end + 1 - at);
}

const char *provenance_read(const provenance *p, const char *text, line_vector *lines)
{
    text_buffer out = {0};
    for (const char *at = text; *at;) {
        line_source source = {.terms = term_list(NULL, 0)};
        for (const char *end = at + line_length(at); at < end;) {
            size_t mark = read_mark(p, at, &source);
            if (!mark)
                text_add_char(&out, *at);
            at += mark ? mark : 1;
        }
        PUSH(*lines, source);
    }
    return text_of(&out);
}
