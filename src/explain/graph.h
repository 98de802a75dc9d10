/* The execution graph: a kernel's inputs, passes and iterations, and the values that go between. */
#ifndef DSLGEN_EXPLAIN_GRAPH_H
#define DSLGEN_EXPLAIN_GRAPH_H

#include "explain/design.h"

typedef struct graph_node {
    int number;                      /* its position among the nodes */
    const design_pass *pass;         /* NULL for an input */
    const struct graph_node *parent; /* the iteration that it is a step of; or NULL */
    const char *kind;                /* "input", "iterate", or its last loop's, as a stage has it */
    design_stages results;           /* the input, the states, or what that loop fills */
    term *trips;                     /* a list: of each of its binders, or the input's extents */
    int team, task;                  /* as its pass has them, or the iteration around it */
} graph_node;

typedef struct {
    const graph_node *from, *to;
    design_stages values;
    bool is_carried; /* from one step of an iteration to the next */
} graph_edge;

typedef struct {
    VECTOR(graph_node *) nodes; /* the inputs, and then the rest in the order of the C */
    VECTOR(graph_edge) edges;
    int teams;
} graph;

graph graph_of(const design_kernel *kernel);

#endif
