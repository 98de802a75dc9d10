#include "formats/graph.h"

#include <inttypes.h>

enum { TIMED_NODES = 1 << 18, TIMED_DEGREE = 16, CHECKED_NODES = 9, CHECKED_DEGREE = 3 };

static bool is_undirected_type(const structure *s)
{
    return s->notation->count > 1 && term_is_symbol(s->notation->items[1], "undirected");
}

entry_list graph_new_edges(const structure *s)
{
    const parameter *weights = structure_field(s, "weights");
    return (entry_list){.type = weights ? weights->type : W_NONE};
}

static scalar weight_near(const entry_list *edges, double weight)
{
    return element_convert((scalar){.real = weight}, W_F64, edges->type ? edges->type : W_F64);
}

scalar graph_unit_weight(transfer *t, const entry_list *edges)
{
    if (edges->type)
        codec_note(t, "it has no weights, so each is 1");
    return weight_near(edges, 1);
}

static void set_rows(structure *s, compressed_rows rows)
{
    structure_set(s, "starts", rows.starts);
    structure_set(s, "targets", rows.columns);
    if (rows.values)
        structure_set(s, "weights", rows.values);
}

void graph_set(transfer *t, structure *s, entry_list *edges, array *ids, bool is_called_undirected)
{
    bool goes_both_ways = is_undirected_type(s) || codec_setting(t, "undirected");
    if (goes_both_ways && codec_setting(t, "directed"))
        codec_fail(t, "the setting directed contradicts %s",
                   is_undirected_type(s) ? "the spec's undirected-graph" : "undirected");
    if (goes_both_ways || (is_called_undirected && !codec_setting(t, "directed")))
        entries_mirror(edges);
    compressed_rows rows = entries_in_sorted_rows(edges, ids->count, ids->count);
    if (entries_merge(&rows))
        codec_note(t, "an edge that it repeats with different weights gets the least");
    set_rows(s, rows);
    s->content = ids;
}

static int64_t count_nodes(const structure *s)
{
    int64_t starts = structure_get(s, "starts")->count;
    return starts ? starts - 1 : 0;
}

/* Made-up graphs */

/* Each bit is 0 three times in four, which gives a few nodes most of the edges. */
static int32_t skewed_node(values_source *source, int64_t nodes)
{
    int64_t bits = values_below(source, 1 << 30);
    return (int32_t)((bits & values_below(source, 1 << 30)) * 2654435761 % nodes);
}

static int32_t any_node(values_source *source, int64_t nodes, bool is_skewed)
{
    return is_skewed ? skewed_node(source, nodes) : (int32_t)values_below(source, nodes);
}

static int64_t wanted_of(const structure *s, const int64_t *wanted, const char *field)
{
    const parameter *p = structure_field(s, field);
    return p ? wanted[p - s->fields] : -1;
}

/* There are loops and parallel edges, and for a check often rows out of order. */
static void invent(structure *s, values_source *source, const int64_t *wanted, bool is_for_timing)
{
    int64_t nodes = wanted_of(s, wanted, "starts") - 1, count = wanted_of(s, wanted, "targets");
    int64_t degree = is_for_timing ? TIMED_DEGREE : CHECKED_DEGREE;
    if (nodes < 0)
        nodes = count >= 0 ? count / degree + 1 : is_for_timing ? TIMED_NODES : CHECKED_NODES;
    if (nodes > INT32_MAX)
        diag_fail(NULL, "a graph cannot have %" PRId64 " nodes; the limit is 2^31 - 1", nodes);
    count = !nodes ? 0 : count < 0 ? nodes * degree : count;
    bool is_skewed = is_for_timing || values_below(source, 2);
    entry_list edges = graph_new_edges(s);
    while (edges.count < count) {
        int32_t tail = any_node(source, nodes, is_skewed);
        int32_t head = any_node(source, nodes, is_skewed);
        if (is_undirected_type(s) && edges.count + 1 == count)
            head = tail;
        scalar weight = weight_near(&edges, 0.75 + (double)values_below(source, 64) / 8);
        entries_add(&edges, tail, head, weight);
        if (is_undirected_type(s) && head != tail)
            entries_add(&edges, head, tail, weight);
    }
    set_rows(s, is_for_timing || values_below(source, 2)
                    ? entries_in_sorted_rows(&edges, nodes, nodes)
                    : entries_in_rows(&edges, nodes));
}

/* [[1 2] [2 3 0.5]] is an edge list with brackets for the ends of its lines. */
static const char *file_of_literal(const char *text)
{
    text_buffer lines = {0};
    for (; *text; text++)
        text_add_char(&lines, (char)(*text == ']'                   ? '\n'
                                     : *text == '[' || *text == ',' ? ' '
                                                                    : *text));
    return text_of(&lines);
}

const structure_kind structure_graph = {.name = "graph",
                                        .invent = invent,
                                        .count_indexed = count_nodes,
                                        .file_of_literal = file_of_literal,
                                        .read_literal = graph_read_literal,
                                        .print_literal = graph_print_literal,
                                        .read_beside = graph_read_beside,
                                        .write_beside = graph_write_beside,
                                        .read_table_beside = graph_read_table_beside,
                                        .table_to_write = graph_table_to_write};
