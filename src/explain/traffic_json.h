/* A kernel's traffic on a cluster as JSON; docs/explain.md has the format. */
#ifndef DSLGEN_EXPLAIN_TRAFFIC_JSON_H
#define DSLGEN_EXPLAIN_TRAFFIC_JSON_H

#include "explain/design.h"
#include "sexpr/json.h"

/* Writes the member `cluster` of the object that is open; it is null without a cluster. */
void traffic_json_write(json_writer *json, const design_part *part, const design_kernel *kernel,
                        const design_sizes *given);

#endif
