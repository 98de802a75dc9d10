#include "explain/graph_json.h"

#include "explain/graph.h"
#include "explain/traffic_json.h"

typedef struct {
    json_writer *json;
    const design_kernel *kernel;
    const design_sizes *given;
} writer;

static void write_names(const writer *w, const char *key, const design_stages *stages)
{
    json_open_array(w->json, key);
    for (int k = 0; k < stages->count; k++)
        json_text(w->json, NULL, stages->items[k]->name);
    json_close(w->json);
}

static void write_optional(const writer *w, const char *key, bool is_there, int value)
{
    if (is_there)
        json_integer(w->json, key, value);
    else
        json_text(w->json, key, NULL);
}

static void write_extents(const writer *w, const char *key, const term *extents)
{
    json_open_array(w->json, key);
    FOR_ITEMS (extent, extents) {
        term *settled = design_settled(w->kernel, w->given, 1, extent);
        if (settled->kind == TERM_INTEGER)
            json_integer(w->json, NULL, settled->integer);
        else
            json_text(w->json, NULL, design_formula(w->given->count ? settled : extent));
    }
    json_close(w->json);
}

static void write_place(const writer *w, const design_stage *stage)
{
    if (!stage || !stage->where) {
        json_text(w->json, "source", NULL);
        return;
    }
    json_open_object(w->json, "source");
    json_text(w->json, "file", stage->where->file->path);
    json_integer(w->json, "line", design_line_of(stage->where));
    json_text(w->json, "text", stage->source);
    json_close(w->json);
}

static void write_results(const writer *w, const design_stages *results)
{
    json_open_array(w->json, "results");
    for (int k = 0; k < results->count; k++) {
        const design_stage *stage = results->items[k];
        json_open_object(w->json, NULL);
        json_text(w->json, "name", stage->name);
        json_text(w->json, "type", stage->type);
        write_extents(w, "shape", stage->extents);
        json_text(w->json, "storage", design_home_name(stage->home));
        json_close(w->json);
    }
    json_close(w->json);
}

/* The spec's own stages that a pass works out on its way: inlined, or kept in rings or tiles. */
static design_stages fused_into(const design_kernel *kernel, const graph_node *node)
{
    design_stages fused = {0};
    for (int at = 0; node->pass && node->pass->loops.count && at < kernel->stages.count; at++) {
        design_stage *stage = kernel->stages.items[at];
        bool is_here = stage->loop && stage->loop->pass == node->pass &&
                       stage->loop != node->pass->loops.items[node->pass->loops.count - 1];
        for (int k = 0; k < stage->hosts.count; k++)
            is_here |=
                stage->hosts.items[k]->loop && stage->hosts.items[k]->loop->pass == node->pass;
        if (is_here && stage->is_named)
            PUSH(fused, stage);
    }
    return fused;
}

static void write_node(const writer *w, const graph_node *node)
{
    const design_pass *pass = node->pass;
    design_stages fused = fused_into(w->kernel, node);
    json_open_object(w->json, NULL);
    json_integer(w->json, "id", node->number);
    json_text(w->json, "kind", node->kind);
    json_text(w->json, "name", node->results.count ? node->results.items[0]->name : "");
    write_optional(w, "pass", pass && pass->number, pass ? pass->number : 0);
    write_optional(w, "parent", node->parent, node->parent ? node->parent->number : 0);
    write_extents(w, "extents", node->trips);
    json_boolean(w->json, "reduces", pass && pass->has_reductions);
    write_results(w, &node->results);
    write_names(w, "fused", &fused);
    write_place(w, node->results.count ? node->results.items[0] : NULL);
    json_boolean(w->json, "threaded", pass && pass->has_threads);
    json_text(w->json, "method", pass ? pass->method : "");
    write_optional(w, "team", node->team, node->team - 1);
    write_optional(w, "task", node->team, node->task - 1);
    json_close(w->json);
}

static void write_edge(const writer *w, const graph_edge *edge)
{
    json_open_object(w->json, NULL);
    json_integer(w->json, "from", edge->from->number);
    json_integer(w->json, "to", edge->to->number);
    write_names(w, "values", &edge->values);
    json_boolean(w->json, "carried", edge->is_carried);
    json_close(w->json);
}

/* A team's nodes are neighbours, and so are a task's. */
static void write_team(const writer *w, const graph *g, int team)
{
    int task = 0;
    json_open_array(w->json, NULL);
    for (int at = 0; at < g->nodes.count; at++) {
        const graph_node *node = g->nodes.items[at];
        if (node->team != team || !node->pass->team)
            continue;
        if (task && task != node->task)
            json_close(w->json);
        if (task != node->task)
            json_open_array(w->json, NULL);
        task = node->task;
        json_integer(w->json, NULL, at);
    }
    json_close(w->json);
    json_close(w->json);
}

void graph_json_write(json_writer *json, const design_kernel *kernel, const design_sizes *given)
{
    const writer w = {json, kernel, given};
    const graph g = graph_of(kernel);
    json_open_array(json, "nodes");
    for (int at = 0; at < g.nodes.count; at++)
        write_node(&w, g.nodes.items[at]);
    json_close(json);
    json_open_array(json, "edges");
    for (int at = 0; at < g.edges.count; at++)
        write_edge(&w, &g.edges.items[at]);
    json_close(json);
    json_open_array(json, "teams");
    for (int team = 1; team <= g.teams; team++)
        write_team(&w, &g, team);
    json_close(json);
}

const char *graph_json_text(const design *d, const design_sizes *given)
{
    json_writer w = {0};
    json_open_object(&w, NULL);
    json_integer(&w, "version", 1);
    json_text(&w, "spec", d->spec->path);
    json_open_array(&w, "kernels");
    for (const design_part *part = d->parts.items; part < d->parts.items + d->parts.count; part++)
        for (int k = 0; k < part->kernels.count; k++) {
            json_open_object(&w, NULL);
            json_text(&w, "name", part->kernels.items[k]->name);
            json_text(&w, "function", part->kernels.items[k]->function);
            json_text(&w, "platform", part->platform);
            json_text(&w, "condition", *part->condition ? part->condition : NULL);
            graph_json_write(&w, part->kernels.items[k], given);
            traffic_json_write(&w, part, part->kernels.items[k], given);
            json_close(&w);
        }
    json_close(&w);
    json_close(&w);
    return text_format("%s\n", json_result(&w));
}
