#include "explain/graph.h"

#include "infer/waist.h"
#include "pe/partial.h"

typedef struct {
    const design_kernel *kernel;
    graph graph;
    graph_node **makers; /* by stage: the latest node to fill it, or NULL */
} builder;

static void add_value(design_stages *values, design_stage *stage)
{
    for (int k = 0; k < values->count; k++)
        if (values->items[k] == stage)
            return;
    PUSH(*values, stage);
}

static void add_edge(builder *b, const graph_node *from, const graph_node *to, design_stage *value,
                     bool is_carried)
{
    int at = 0;
    for (const graph_edge *edges = b->graph.edges.items; at < b->graph.edges.count; at++)
        if (edges[at].from == from && edges[at].to == to && edges[at].is_carried == is_carried)
            break;
    if (at == b->graph.edges.count)
        PUSH(b->graph.edges, ((graph_edge){from, to, .is_carried = is_carried}));
    add_value(&b->graph.edges.items[at].values, value);
}

/* A stage that no node fills, being inlined or a number that takes no loop, stands for what it
   reads. `carrier` is NULL, or the iteration whose last step is read. */
static void add_read(builder *b, const graph_node *reader, design_stage *stage, term_table *seen,
                     const graph_node *carrier)
{
    const graph_node *maker = b->makers[stage->number];
    if (!table_visit(seen, stage->variable))
        return;
    if (maker && (!carrier || maker->number > carrier->number))
        add_edge(b, maker, reader, stage, carrier != NULL);
    for (int k = 0; !maker && k < stage->reads.count; k++)
        add_read(b, reader, stage->reads.items[k], seen, carrier);
}

static graph_node *add_node(builder *b, graph_node node)
{
    graph_node *added = NEW(graph_node);
    *added = node;
    added->number = b->graph.nodes.count;
    PUSH(b->graph.nodes, added);
    return added;
}

static void note_maker(builder *b, const design_stages *stages, graph_node *node)
{
    for (int k = 0; k < stages->count; k++)
        b->makers[stages->items[k]->number] = node;
}

static term *trips_of(const builder *b, const design_loop *loop)
{
    term_vector trips = {0};
    for (int k = 0; k < loop->axes.count; k++)
        terms_add(&trips, pe_simplify(b->kernel->known, FORM(W_SUB, loop->axes.items[k].end,
                                                             loop->axes.items[k].first)));
    return terms_list(&trips);
}

/* What a step reads of a state comes from the iteration at first, and then from the last step. */
static void add_carried(builder *b, const graph_node *iteration)
{
    const design_pass *pass = iteration->pass;
    for (int at = 0, count = b->graph.edges.count; at < count; at++) {
        graph_edge edge = b->graph.edges.items[at];
        for (int k = 0; edge.from == iteration && k < pass->states.count; k++)
            for (int value = 0; value < edge.values.count; value++)
                if (edge.values.items[value] == pass->states.items[k] && pass->nexts.items[k])
                    add_read(b, edge.to, pass->nexts.items[k], &(term_table){0}, iteration);
    }
}

static void add_passes(builder *b, const design_passes *passes, const graph_node *parent)
{
    int *teams = NEW_ARRAY(int, passes->count + 1);
    for (int at = 0; at < passes->count; at++) {
        const design_pass *pass = passes->items[at];
        const design_loop *last =
            pass->loops.count ? pass->loops.items[pass->loops.count - 1] : NULL;
        if (pass->team)
            teams[at] =
                at && passes->items[at - 1]->team == pass->team ? teams[at - 1] : ++b->graph.teams;
        graph_node *node =
            add_node(b, (graph_node){.pass = pass,
                                     .parent = parent,
                                     .kind = pass->pattern,
                                     .results = last ? last->stages : pass->states,
                                     .trips = last ? trips_of(b, last) : term_list(NULL, 0),
                                     .team = pass->team || !parent ? teams[at] : parent->team,
                                     .task = pass->team || !parent ? pass->task : parent->task});
        term_table seen = {0};
        for (int k = 0; last && k < pass->writes.count; k++)
            if (!b->makers[pass->writes.items[k]->number])
                table_visit(&seen, pass->writes.items[k]->variable);
        for (int k = 0; k < pass->reads.count; k++)
            add_read(b, node, pass->reads.items[k], &seen, NULL);
        note_maker(b, &pass->writes, node);
        add_passes(b, &pass->steps, node);
        if (!last)
            add_carried(b, node);
        note_maker(b, &pass->writes, node);
    }
}

graph graph_of(const design_kernel *kernel)
{
    builder b = {kernel, .makers = NEW_ARRAY(graph_node *, kernel->stages.count + 1)};
    for (int at = 0; at < kernel->stages.count; at++) {
        design_stage *stage = kernel->stages.items[at];
        if (stage->home != HOME_INPUT)
            continue;
        b.makers[at] = add_node(&b, (graph_node){.kind = "input", .trips = stage->extents});
        PUSH(b.makers[at]->results, stage);
    }
    add_passes(&b, &kernel->passes, NULL);
    return b.graph;
}
