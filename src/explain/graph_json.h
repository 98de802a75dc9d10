/* The execution graph as JSON, in the format that docs/explain.md gives. */
#ifndef DSLGEN_EXPLAIN_GRAPH_JSON_H
#define DSLGEN_EXPLAIN_GRAPH_JSON_H

#include "explain/design.h"
#include "sexpr/json.h"

/* The whole file. */
const char *graph_json_text(const design *d, const design_sizes *given);

/* One kernel's nodes, edges and teams, as members of the object that is open. */
void graph_json_write(json_writer *json, const design_kernel *kernel, const design_sizes *given);

#endif
