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
    scalar id = array_get(matrix, row * matrix->extents[1]);
    if (!literal_fits(id, matrix->type, W_I64))
        codec_fail(t, "%s is not a node's id",
                   literal_of_element(matrix, row * matrix->extents[1]));
    return element_convert(id, matrix->type, W_I64).integer;
}

/* The columns after the first, with a row for each node. */
static array *in_order_of_nodes(const structure *s, transfer *t, const array *ids,
                                const array *matrix)
{
    const array *known = s->content;
    int64_t width = matrix->extents[1] - 1;
    array *values = codec_new_array(t, matrix->type, 2, (int64_t[]){known->count, width});
    bool *is_given = memory_allocate_bytes((size_t)known->count + 1);
    for (int64_t row = 0; row < matrix->extents[0]; row++) {
        int32_t node = node_with_id(s, id_in_row(t, ids, row), t->file.path);
        if (is_given[node])
            codec_fail(t, "it has two rows for the node %s", literal_of_element(known, node));
        is_given[node] = true;
        for (int64_t k = 0; k < width; k++)
            array_set(values, node * width + k, array_get(matrix, row * (width + 1) + k + 1));
    }
    const char *missing = csv_missing_number(t);
    scalar otherwise = {0};
    if (missing)
        otherwise =
            array_get(literal_read(&(parameter){"missing", .type = values->type}, missing), 0);
    for (int64_t at = 0; at < values->count; at++) {
        if (!is_given[at / width] && !missing)
            codec_fail(t, "it has no row for the node %s; to give such nodes 0, name it as %s",
                       literal_of_element(known, at / width), codec_spelled_with(t, "missing=0"));
        if (!is_given[at / width])
            array_set(values, at, otherwise);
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
        codec_note(t, "it has no column of ids, so its rows go to the nodes by ascending id");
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
    return fitted(t, in_order_of_nodes(s, t, ids, matrix));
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
