/* Graphs as text: a line for each edge, as SNAP and Graphalytics publish them, or for each node. */
#include "formats/graph.h"
#include "formats/gzip.h"
#include "formats/lines.h"
#include "formats/node_ids.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { TAIL, HEAD, WEIGHT, PARTS };
enum { BATCH = 256 };

typedef struct {
    int64_t id;
    source_position where;
} written_id;

typedef struct {
    written_id tail, head;
    scalar weight;
} written_edge;

typedef struct {
    transfer *transfer;
    line_reader lines;
    entry_list edges;
    id_table ids;
    const char *nodes_path; /* of the file that lists all the nodes, or NULL */
    bool is_called_undirected;
    int64_t promised_edges; /* or 0 */
    scalar weight;          /* of the present line's edges */
    written_edge waiting[BATCH];
    int waiting_count;
} reading;

static bool is_among(const char *name, const char *names)
{
    return strstr(text_format(" %s ", names), text_format(" %s ", name));
}

static written_id read_id(const line_reader *lines, int index)
{
    return (written_id){lines_count(lines, index, "a node's id"), lines_position(lines, index)};
}

static int32_t node_of(reading *r, const written_id *w)
{
    int32_t node = r->nodes_path ? node_ids_find(&r->ids, w->id) : node_ids_add(&r->ids, w->id);
    if (node < 0 && r->nodes_path)
        diag_fail(&w->where, "the node %" PRId64 " is not in %s", w->id, r->nodes_path);
    if (node < 0)
        diag_fail(&w->where, "a graph must have fewer than 2^31 nodes");
    return node;
}

static void add_node(reading *r, written_id w)
{
    node_of(r, &w);
}

static void number_waiting_edges(reading *r)
{
    for (const written_edge *e = r->waiting; e < r->waiting + r->waiting_count; e++) {
        int32_t tail = node_of(r, &e->tail);
        entries_add(&r->edges, tail, node_of(r, &e->head), e->weight);
    }
    r->waiting_count = 0;
}

/* Edges wait in batches, so that the look-ups of their ids can miss the cache together. */
static void add_edge(reading *r, int tail, int head)
{
    written_edge *e = &r->waiting[r->waiting_count++];
    e->tail = read_id(&r->lines, tail);
    e->head = read_id(&r->lines, head);
    e->weight = r->weight;
    if (r->waiting_count == BATCH)
        number_waiting_edges(r);
}

/* What is said about the graph, apart from its edges */

static const char *without_ending(const char *path, const char *ending)
{
    size_t length = strlen(path);
    if (text_ends_with(text_lower(path), ".gz"))
        length -= strlen(".gz");
    bool has_ending = text_ends_with(text_lower(text_copy(path, length)), ending);
    return has_ending ? text_copy(path, length - strlen(ending)) : NULL;
}

/* Its `path` is NULL if there is no such file, gzipped or not. */
static line_reader open_beside(const transfer *t, const char *stem, const char *ending)
{
    transfer beside = *t;
    beside.file.path = text_format("%s%s", stem, ending);
    if (access(beside.file.path, F_OK) != 0)
        beside.file.path = text_format("%s%s.gz", stem, ending);
    if (access(beside.file.path, F_OK) != 0)
        return (line_reader){0};
    file_content content = files_read(beside.file.path);
    return lines_open(beside.file.path,
                      gzip_recognises(content) ? gzip_unpack(&beside, content) : content);
}

/* Of Graphalytics' line graph.NAME.KEY = VALUE, in lower case; or "". */
static const char *property(const line_reader *lines, const char *key)
{
    const char *text = text_lower(lines->file->text), *wanted = text_format(".%s", key);
    for (const char *line = text; *line; line += strcspn(line, "\n"), line += *line == '\n') {
        line += strspn(line, " \t");
        size_t length = strcspn(line, " \t=:\n");
        const char *value = line + length + strspn(line + length, " \t=:");
        if (*line != '#' && text_ends_with(text_copy(line, length), wanted))
            return text_copy(value, strcspn(value, " \t\r\n"));
    }
    return "";
}

static void read_graphalytics_files(reading *r, const char *stem)
{
    line_reader nodes = open_beside(r->transfer, stem, ".v");
    while (nodes.file && lines_next(&nodes))
        add_node(r, read_id(&nodes, 0));
    r->nodes_path = nodes.file ? nodes.file->path : NULL;
    line_reader properties = open_beside(r->transfer, stem, ".properties");
    if (!properties.file)
        return;
    const char *directed = property(&properties, "directed");
    if (*directed && !is_among(directed, "true false"))
        diag_fail(NULL, "in %s, directed must be true or false", properties.file->path);
    if (*directed)
        r->is_called_undirected = text_equal(directed, "false");
    r->promised_edges = strtoll(property(&properties, "meta.edges"), NULL, 10);
}

/* SNAP's "# Undirected graph" and "# Nodes: 7 Edges: 9", and KONECT's "% sym". */
static void read_comments(reading *r)
{
    bool is_told = false;
    for (const char *at = r->lines.next; *(at += strspn(at, " \t\r\n")) && strchr("#%", *at);) {
        at += strspn(at, "#% \t");
        const char *comment = text_lower(text_copy(at, strcspn(at, "\n")));
        const char *first = text_copy(comment, strspn(comment, "abcdefghijklmnopqrstuvwxyz"));
        if (!is_told && is_among(first, "undirected sym directed asym")) {
            is_told = true;
            r->is_called_undirected = is_among(first, "undirected sym");
        }
        if (text_equal(first, "nodes") && strstr(comment, "edges:"))
            r->promised_edges = strtoll(strstr(comment, "edges:") + strlen("edges:"), NULL, 10);
        at += strcspn(at, "\n");
    }
}

static reading start(transfer *t, file_content content, const structure *s)
{
    reading r = {t, lines_open(t->file.path, content), graph_new_edges(s), .ids = {0}};
    const char *stem = without_ending(t->file.path, ".e");
    read_comments(&r);
    if (stem)
        read_graphalytics_files(&r, stem);
    if (!content.length && !r.nodes_path)
        codec_fail(t, "the file is empty");
    r.lines.has_decimal_commas = codec_setting(t, "decimal-comma");
    return r;
}

static void finish(reading *r, structure *s)
{
    number_waiting_edges(r);
    if (r->edges.count < r->promised_edges)
        codec_note(r->transfer,
                   "it has %" PRId64 " edges of the %" PRId64 " that are announced, so it may be "
                   "cut short",
                   r->edges.count, r->promised_edges);
    if (!r->ids.count)
        codec_note(r->transfer, "it has no nodes");
    array *ids = node_ids_in_order(&r->ids, &r->edges);
    graph_set(r->transfer, s, &r->edges, ids, r->is_called_undirected);
}

/* Edge lists */

static bool has_number(const line_reader *lines)
{
    for (int i = 0; i < lines->words.count; i++)
        if (lines_is_number(lines, i))
            return true;
    return false;
}

static int column_named(const line_reader *header, const char *names)
{
    for (int i = 0; i < header->words.count; i++)
        if (header->words.items[i].length && is_among(lines_word(header, i), names))
            return i;
    return -1;
}

/* Names that it knows place the parts. Failing those they are the first, after any row labels. */
static void read_header(const reading *r, int columns[PARTS])
{
    const line_reader *header = &r->lines;
    int first = header->words.items[0].length == 0;
    int tail = column_named(header, "source src from tail");
    int head = column_named(header, "target dst dest destination to head");
    bool are_named = tail >= 0 && head >= 0;
    if (!are_named)
        codec_note(r->transfer, "the line that starts with %s is skipped as a header",
                   lines_quoted(header, first));
    columns[TAIL] = are_named ? tail : first;
    columns[HEAD] = are_named ? head : first + 1;
    columns[WEIGHT] = column_named(header, "weight");
    if (columns[WEIGHT] < 0)
        columns[WEIGHT] = (columns[TAIL] > columns[HEAD] ? columns[TAIL] : columns[HEAD]) + 1;
}

static void need_width(const reading *r, int width, const int columns[PARTS])
{
    int count = r->lines.words.count;
    bool is_short = count <= columns[TAIL] || count <= columns[HEAD];
    if (!is_short && count == width)
        return;
    lines_fail(
        &r->lines, count < width || is_short ? count : width,
        "%s; if each line lists a node's neighbours, name the file as adjacency:%s",
        is_short ? "an edge needs the ids of two nodes"
                 : text_format("this line has %d values, but the first edge has %d", count, width),
        r->transfer->file.path);
}

/* A weight that the spec does not want must still be a number, unless a header describes it. */
static scalar read_weight(const reading *r, int column, bool has_header)
{
    word type = r->edges.type;
    if (!type && (has_header || lines_is_number(&r->lines, column)))
        return (scalar){0};
    scalar weight = lines_number(&r->lines, column, type ? type : W_F64, "an edge's weight");
    if (element_is_float(type) && isnan(weight.real))
        lines_fail(&r->lines, column, "an edge's weight cannot be NaN");
    return weight;
}

static void read_edges(reading *r)
{
    line_reader *lines = &r->lines;
    int columns[PARTS] = {TAIL, HEAD, WEIGHT};
    if (!lines_next(lines))
        return;
    line_reader next = {lines->file, .next = lines->next};
    bool has_header = !has_number(lines) && lines->words.count > 1 && lines_next(&next);
    if (has_header) {
        read_header(r, columns);
        lines_next(lines);
    }
    int width = lines->words.count;
    bool has_weights = columns[WEIGHT] < width;
    if (width > PARTS && !has_header)
        codec_note(r->transfer, "what follows the third value of each line is ignored");
    if (!has_weights)
        r->weight = graph_unit_weight(r->transfer, &r->edges);
    do {
        need_width(r, width, columns);
        if (has_weights)
            r->weight = read_weight(r, columns[WEIGHT], has_header);
        add_edge(r, columns[TAIL], columns[HEAD]);
    } while (lines_next(lines));
}

/* Adjacency lists */

static void read_neighbours(reading *r)
{
    r->weight = graph_unit_weight(r->transfer, &r->edges);
    while (lines_next(&r->lines)) {
        add_node(r, read_id(&r->lines, 0));
        for (int i = 1; i < r->lines.words.count; i++)
            add_edge(r, 0, i);
    }
}

/* Whether no two lines start with one id, and they are not all as long as an edge. A word that is
   no id makes it an edge list only in the place of a weight, or in a header. */
static bool lists_neighbours(reading *r)
{
    line_reader lines = {r->lines.file, .next = r->lines.next};
    id_table firsts = {0};
    int64_t id, count = 0;
    int width = 0;
    bool is_ragged = false;
    for (; lines_next(&lines); count++) {
        if (!lines_is_count(&lines, 0, &id))
            return is_ragged;
        if (node_ids_add(&firsts, id) != count)
            return false;
        if (!is_ragged && lines.words.count > WEIGHT && !lines_is_count(&lines, WEIGHT, &id))
            return false;
        is_ragged |= count && lines.words.count != width;
        width = lines.words.count;
    }
    if (!is_ragged && width == PARTS && !r->edges.type)
        codec_note(r->transfer,
                   "its third column is read as weights; if it has neighbours, name the file as "
                   "adjacency:%s",
                   r->transfer->file.path);
    return is_ragged || width > PARTS;
}

/* The formats */

static void decode_edges(transfer *t, file_content content, structure *s)
{
    reading r = start(t, content, s);
    read_edges(&r);
    finish(&r, s);
}

static void decode_neighbours(transfer *t, file_content content, structure *s)
{
    reading r = start(t, content, s);
    read_neighbours(&r);
    finish(&r, s);
}

static void decode_either(transfer *t, file_content content, structure *s)
{
    const char *stem = without_ending(t->file.path, ".v");
    stem = stem ? stem : without_ending(t->file.path, ".properties");
    if (stem) {
        line_reader edges = open_beside(t, stem, ".e");
        if (!edges.file)
            codec_fail(t, "its edges should be in %s.e, and there is no such file", stem);
        t->file.path = edges.file->path;
        decode_edges(t, (file_content){edges.file->text, edges.file->length}, s);
        return;
    }
    reading r = start(t, content, s);
    if (lists_neighbours(&r))
        read_neighbours(&r);
    else
        read_edges(&r);
    finish(&r, s);
}

#define GRAPH_TEXT(title, names, decoder)                                                          \
    {                                                                                              \
        .name = title, .extensions = names, .reading_settings = GRAPH_SETTINGS " decimal-comma",   \
        .may_be_empty = true, .holds = &structure_graph, .decode_structure = decoder               \
    }

const file_format format_graph = GRAPH_TEXT("graph", "graph", decode_either);
const file_format format_edges =
    GRAPH_TEXT("edge list", "edges edgelist e el wel txt csv tsv", decode_edges);
const file_format format_adjacency =
    GRAPH_TEXT("adjacency list", "adjacency adjlist adj", decode_neighbours);
