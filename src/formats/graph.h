/* Graphs, as structures of the notation (graph WAY NODES), where WAY is directed or undirected.
   Their fields are starts, targets and perhaps weights. The content of one from a file is its
   nodes' ids. */
#ifndef DSLGEN_FORMATS_GRAPH_H
#define DSLGEN_FORMATS_GRAPH_H

#include "formats/entries.h"
#include "formats/structure.h"

#define GRAPH_SETTINGS "undirected directed"

extern const structure_kind structure_graph;

/* An empty list, with values if the graph has weights. */
entry_list graph_new_edges(const structure *s);

/* The weight of an edge that the file gives none. */
scalar graph_unit_weight(transfer *t, const entry_list *edges);

/* Sets the fields. Each end of an edge is a position in `ids`, which ascend. The edges go both ways
   if the spec's type or a setting says so, or with neither if `is_called_undirected`. */
void graph_set(transfer *t, structure *s, entry_list *edges, array *ids, bool is_called_undirected);

/* The hooks that are in files of their own. */
array *graph_read_literal(const structure *s, const parameter *p, const char *text);
const char *graph_print_literal(const structure *s, const parameter *p, const array *value);
array *graph_read_beside(const structure *s, transfer *t, file_content content);
file_content graph_write_beside(const structure *s, transfer *t, const array *values);
bool graph_read_table_beside(const structure *s, transfer *t, file_content content, table columns);
table graph_table_to_write(const structure *s, table columns);

#endif
