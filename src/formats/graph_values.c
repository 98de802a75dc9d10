/* The other parameters of a kernel whose graph came from a file. A value of the type `node` is
   written as that file's id, and an array with a row for each node as rows of id,value. */
#include "formats/graph.h"

#include "formats/columns.h"
#include "formats/csv.h"
#include "formats/fit.h"
#include "formats/node_ids.h"
#include "formats/numeral.h"
#include "run/literal.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

enum { NO_NODE = -1 };

static const char without_ids[] =
    "it has no column of ids, so its rows go to the nodes by ascending id";

static bool holds_nodes(const parameter *p)
{
    return p->indexes && text_equal(p->indexes, structure_graph.name);
}

static bool is_property(const structure *s, const transfer *t)
{
    return t->file.format->holds_tables && t->declared->rank <= 2 &&
           structure_has_rows(t->declared, structure_size(s, "starts"));
}

static parameter *with_type(const parameter *p, word type)
{
    parameter *changed = NEW(parameter);
    *changed = *p;
    changed->type = type;
    return changed;
}

/* Ids */

static int32_t node_with_id(const structure *s, int64_t id, const char *whose)
{
    const array *ids = s->content;
    int32_t node = node_ids_position(ids, id);
    if (node >= 0)
        return node;
    diag_fail(NULL, "%s names the node %" PRId64 ", but %s has %s", whose, id, s->path,
              ids->count
                  ? text_format("none with that id; its ids are between %s and %s",
                                literal_of_element(ids, 0), literal_of_element(ids, ids->count - 1))
                  : "no nodes");
}

/* In an array, -1 stands for no node. */
static array *nodes_of(const structure *s, const array *ids, const parameter *p, const char *whose)
{
    array *nodes = array_new(p->type, ids->rank, ids->extents);
    for (int64_t at = 0; at < ids->count; at++) {
        int64_t id = array_get(ids, at).integer;
        array_set(nodes, at, (scalar){id == NO_NODE && p->rank ? id : node_with_id(s, id, whose)});
    }
    return nodes;
}

static array *ids_of(const structure *s, const array *nodes)
{
    const array *known = s->content;
    array *ids = array_new(W_I64, nodes->rank, nodes->extents);
    for (int64_t at = 0; at < nodes->count; at++) {
        int64_t node = array_get(nodes, at).integer;
        array_set(ids, at,
                  node >= 0 && node < known->count ? array_get(known, node) : (scalar){NO_NODE});
    }
    return ids;
}

array *graph_read_literal(const structure *s, const parameter *p, const char *text)
{
    return holds_nodes(p) ? nodes_of(s, literal_read(with_type(p, W_I64), text), p, p->name) : NULL;
}

const char *graph_print_literal(const structure *s, const parameter *p, const array *value)
{
    return holds_nodes(p) ? literal_of_array(ids_of(s, value)) : NULL;
}

/* Reading */

/* The whole of a CSV file, in a type that holds both the ids and the values if any does. */
static array *read_matrix(transfer *t, file_content content, word type, const char *setting)
{
    transfer as_matrix = *t;
    parameter *declared = with_type(t->declared, type);
    declared->rank = 2;
    as_matrix.declared = declared;
    as_matrix.file.settings = text_format("%s%s", t->file.settings, setting);
    array *matrix = t->file.format->decode(&as_matrix, content);
    t->changes = as_matrix.changes;
    return matrix;
}

static int64_t id_in_row(const transfer *t, const array *matrix, int64_t row)
{
    int64_t at = matrix->rank == 2 ? row * matrix->extents[1] : row;
    scalar id = array_get(matrix, at);
    if (!literal_fits(id, matrix->type, W_I64))
        codec_fail(t, "%s is not a node's id", literal_of_element(matrix, at));
    return element_convert(id, matrix->type, W_I64).integer;
}

/* For each node, the row that has its id in the first column. One with none gets -1 if there is the
   setting `missing`. */
static const int64_t *rows_of_nodes(const structure *s, const transfer *t, const array *ids)
{
    const array *known = s->content;
    int64_t *rows = array_new(W_I64, 1, &known->count)->data;
    for (int64_t node = 0; node < known->count; node++)
        rows[node] = -1;
    for (int64_t row = 0; row < ids->extents[0]; row++) {
        int32_t node = node_with_id(s, id_in_row(t, ids, row), t->file.path);
        if (rows[node] >= 0)
            codec_fail(t, "it has two rows for the node %s", literal_of_element(known, node));
        rows[node] = row;
    }
    for (int64_t node = 0; node < known->count; node++)
        if (rows[node] < 0 && !csv_missing_number(t))
            codec_fail(t, "it has no row for the node %s; to give such nodes 0, name it as %s",
                       literal_of_element(known, node), codec_spelled_with(t, "missing=0"));
    return rows;
}

/* Those rows of `given`, less their first `skipped` elements. */
static array *in_order_of_nodes(const structure *s, const transfer *t, const int64_t *rows,
                                const array *given, int skipped)
{
    const array *known = s->content;
    int64_t width = given->rank == 2 ? given->extents[1] - skipped : 1;
    array *values = codec_new_array(t, given->type, given->rank, (int64_t[]){known->count, width});
    const array *missing = NULL;
    for (int64_t at = 0; at < values->count; at++) {
        int64_t row = rows[at / width];
        if (row < 0 && !missing)
            missing =
                literal_read(&(parameter){"missing", .type = given->type}, csv_missing_number(t));
        array_set(values, at,
                  row < 0 ? array_get(missing, 0)
                          : array_get(given, row * (width + skipped) + skipped + at % width));
    }
    return values;
}

/* The type that read_matrix chose is nothing to tell the user about. */
static array *fitted(const transfer *t, array *values)
{
    transfer quiet = *t;
    quiet.changes = (text_buffer){0};
    return fit_input(&quiet, values);
}

static bool has_column(const transfer *t, file_content content, const char *name)
{
    delimited_reader header = csv_open(t, content);
    while (delimited_next_row(&header) && !header.cells.count)
        continue;
    return !codec_setting(t, "columns") && columns_has(&header, name);
}

static array *read_property(const structure *s, transfer *t, file_content content)
{
    const parameter *p = t->declared;
    bool is_float = element_is_float(p->type), has_ids = has_column(t, content, "id");
    bool is_named = has_ids && p->rank == 1 && has_column(t, content, "value");
    array *matrix =
        read_matrix(t, content, is_float ? W_F64 : W_I64, is_named ? ",columns=id+value" : "");
    const term *width = p->rank == 2 ? p->extents[1] : term_integer(1);
    if (!has_ids && matrix->extents[1] == (width->kind == TERM_INTEGER ? width->integer : 1)) {
        codec_note(t, "%s", without_ids);
        return fitted(t, matrix);
    }
    if (width->kind == TERM_INTEGER && matrix->extents[1] != width->integer + 1)
        codec_fail(t,
                   "it has %" PRId64 " column%s, but %s takes an id and %" PRId64
                   " more; choose them, as in %s",
                   matrix->extents[1], matrix->extents[1] == 1 ? "" : "s", p->name, width->integer,
                   codec_spelled_with(t, "columns=1+2"));
    bool is_rounded = is_float && !codec_setting(t, "columns");
    const array *ids = is_rounded
                           ? read_matrix(t, content, W_I64, is_named ? ",columns=id" : ",columns=1")
                           : matrix;
    return fitted(t, in_order_of_nodes(s, t, rows_of_nodes(s, t, ids), matrix, 1));
}

array *graph_read_beside(const structure *s, transfer *t, file_content content)
{
    const parameter *p = t->declared;
    if (!t->file.format->decode || !(holds_nodes(p) || is_property(s, t)))
        return NULL;
    t->declared = holds_nodes(p) ? with_type(p, W_I64) : p;
    array *found = is_property(s, t) ? read_property(s, t, content)
                                     : fit_input(t, t->file.format->decode(t, content));
    t->declared = p;
    return holds_nodes(p) ? nodes_of(s, found, p, t->file.path) : found;
}

/* Writing */

static file_content write_property(const array *ids, const transfer *t, const array *values)
{
    char separator = csv_separator(t), mark = codec_setting(t, "decimal-comma") ? ',' : '.';
    int64_t width = values->rank == 2 ? values->extents[1] : 1;
    text_buffer output = {0};
    text_add(&output, "id");
    for (int64_t k = 0; k < width; k++)
        text_add_format(&output, values->rank == 2 ? "%cvalue%" PRId64 : "%cvalue", separator, k);
    text_add_char(&output, '\n');
    for (int64_t node = 0; node < ids->count; node++) {
        numeral_write(&output, array_get(ids, node), W_I64, mark);
        for (int64_t k = 0; k < width; k++) {
            text_add_char(&output, separator);
            size_t start = output.length;
            numeral_write(&output, array_get(values, node * width + k), values->type, mark);
            if (separator != ',')
                numeral_settle_mark(&output, start, mark);
        }
        text_add_char(&output, '\n');
    }
    return (file_content){text_of(&output), output.length};
}

file_content graph_write_beside(const structure *s, transfer *t, const array *values)
{
    if (holds_nodes(t->declared))
        values = ids_of(s, values);
    if (is_property(s, t))
        return write_property(s->content, t, values);
    if (holds_nodes(t->declared))
        return t->file.format->encode(t, fit_output(t, values));
    return (file_content){0};
}

/* Tables. One with a row for each node has a column of ids, unless a field is called id. */

static bool takes_ids(const structure *s, table t)
{
    for (int i = 0; i < t.count; i++)
        if (!structure_has_rows(&t.fields[i], structure_size(s, "starts")) ||
            text_equal(t.fields[i].field ? t.fields[i].field : t.fields[i].name, "id"))
            return false;
    return true;
}

/* The table as a file has it: with ids for nodes, and if `has_ids` with those of its rows first. */
static table as_in_file(const structure *s, table t, bool has_ids)
{
    parameter *fields = NEW_ARRAY(parameter, t.count + 1);
    array **columns = NEW_ARRAY(array *, t.count + 1);
    fields[0] = (parameter){"id",
                            t.fields->record,
                            "id",
                            .type = W_I64,
                            .rank = 1,
                            .extents = {t.fields->extents[0]},
                            .shape = t.fields->shape};
    columns[0] = s->content;
    for (int i = 0; i < t.count; i++) {
        bool is_nodes = holds_nodes(&t.fields[i]);
        fields[i + 1] = is_nodes ? *with_type(&t.fields[i], W_I64) : t.fields[i];
        fields[i + 1].indexes = NULL;
        columns[i + 1] = is_nodes && t.columns[i] ? ids_of(s, t.columns[i]) : t.columns[i];
    }
    return (table){fields + !has_ids, columns + !has_ids, t.count + has_ids};
}

table graph_table_to_write(const structure *s, table columns)
{
    return as_in_file(s, columns, takes_ids(s, columns));
}

bool graph_read_table_beside(const structure *s, transfer *t, file_content content, table columns)
{
    bool has_ids = takes_ids(s, columns) && has_column(t, content, "id"), has_nodes = false;
    for (int i = 0; i < columns.count; i++)
        has_nodes |= holds_nodes(&columns.fields[i]);
    if (takes_ids(s, columns) && !has_ids)
        codec_note(t, "%s", without_ids);
    if (!has_ids && !has_nodes)
        return false;
    table read = as_in_file(s, columns, has_ids);
    table_read(t, content, read);
    const int64_t *rows = has_ids ? rows_of_nodes(s, t, read.columns[0]) : NULL;
    for (int i = 0; i < columns.count; i++) {
        const parameter *p = &columns.fields[i];
        array *found = read.columns[i + has_ids];
        found = rows ? in_order_of_nodes(s, t, rows, found, 0) : found;
        columns.columns[i] = !holds_nodes(p) ? found
                             : p->unread     ? array_new(p->type, found->rank, found->extents)
                                             : nodes_of(s, found, p, t->file.path);
    }
    return true;
}
