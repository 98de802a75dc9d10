#include "explain/page_design.h"

#include "explain/graph_json.h"
#include "explain/report.h"
#include "explain/traffic_json.h"

static void write_formula(const page_writer *w, const char *key, term *t)
{
    json_text(w->json, key, t ? design_formula(t) : NULL);
}

static void write_remarks(page_writer *w, const design_remarks *remarks)
{
    json_open_array(w->json, "remarks");
    for (int i = 0; i < remarks->count; i++) {
        const design_remark *remark = &remarks->items[i];
        json_open_object(w->json, NULL);
        json_text(w->json, "verdict", remark->verdict);
        json_text(w->json, "reason", remark->reason);
        json_text(w->json, "advice", remark->advice);
        page_place(w, "where", remark->where);
        json_close(w->json);
    }
    json_close(w->json);
}

/* Stages */

static void write_stage_numbers(const page_writer *w, const char *key, const design_stages *stages)
{
    json_open_array(w->json, key);
    for (int i = 0; i < stages->count; i++)
        json_integer(w->json, NULL, stages->items[i]->number);
    json_close(w->json);
}

static void write_stage(page_writer *w, const design_stage *stage)
{
    json_open_object(w->json, NULL);
    json_integer(w->json, "number", stage->number);
    json_text(w->json, "name", stage->name);
    json_boolean(w->json, "isNamed", stage->is_named);
    page_place(w, "where", stage->where);
    json_text(w->json, "source", stage->source);
    json_text(w->json, "kind", stage->kind);
    json_text(w->json, "type", stage->type);
    json_text(w->json, "shape", stage->shape);
    write_stage_numbers(w, "reads", &stage->reads);
    json_text(w->json, "home", design_home_name(stage->home));
    json_text(w->json, "place", stage->place);
    write_stage_numbers(w, "hosts", &stage->hosts);
    write_remarks(w, &stage->remarks);
    json_close(w->json);
}

/* Loops */

static void write_routines(const page_writer *w, const design_routines *routines)
{
    json_open_array(w->json, "routines");
    for (int i = 0; i < routines->count; i++) {
        const design_routine *routine = &routines->items[i];
        json_open_object(w->json, NULL);
        json_text(w->json, "name", routine->name);
        json_text(w->json, "target", routine->target);
        json_text(w->json, "comment", routine->comment);
        json_integer(w->json, "width", routine->width);
        json_text(w->json, "lanes", routine->lanes);
        json_close(w->json);
    }
    json_close(w->json);
}

static void write_constraints(const page_writer *w, const design_constraints *constraints)
{
    json_open_array(w->json, "constraints");
    for (int i = 0; i < constraints->count; i++) {
        json_open_object(w->json, NULL);
        json_text(w->json, "kind", constraints->items[i].kind);
        json_text(w->json, "text", constraints->items[i].text);
        json_close(w->json);
    }
    json_close(w->json);
}

static void write_axes(page_writer *w, const design_axes *axes)
{
    json_open_array(w->json, "axes");
    for (int i = 0; i < axes->count; i++) {
        const design_axis *axis = &axes->items[i];
        json_open_object(w->json, NULL);
        page_term(w, "index", axis->index);
        page_term(w, "first", axis->first);
        page_term(w, "end", axis->end);
        write_formula(w, "firstText", axis->first);
        write_formula(w, "endText", axis->end);
        json_close(w->json);
    }
    json_close(w->json);
}

static void write_component(page_writer *w, const design_component *component)
{
    json_open_object(w->json, NULL);
    json_text(w->json, "name", component->name);
    page_term(w, "general", component->general);
    page_term(w, "specialised", component->specialised);
    write_formula(w, "generalText", component->general);
    write_formula(w, "text", component->specialised);
    json_close(w->json);
}

static void write_partition(page_writer *w, const design_partition *partition)
{
    json_open_object(w->json, NULL);
    json_text(w->json, "name", partition->name);
    json_text(w->json, "kind", partition->kind);
    write_axes(w, &partition->axes);
    json_text(w->json, "condition", partition->condition);
    write_constraints(w, &partition->constraints);
    json_boolean(w->json, "hasClone", partition->has_clone);
    page_term(w, "body", partition->body);
    write_formula(w, "bodyText", partition->body);
    json_open_array(w->json, "components");
    for (int i = 0; i < partition->components.count; i++)
        write_component(w, &partition->components.items[i]);
    json_close(w->json);
    write_routines(w, &partition->routines);
    json_close(w->json);
}

static void write_pair(const page_writer *w, const char *key, const term *pair)
{
    json_open_array(w->json, key);
    FOR_ITEMS (side, pair)
        json_integer(w->json, NULL, side->integer);
    json_close(w->json);
}

static void write_tiling(page_writer *w, const design_tiling *tiling)
{
    json_open_object(w->json, "tiling");
    write_axes(w, &tiling->centre);
    json_text(w->json, "condition", tiling->condition);
    page_term(w, "body", tiling->body);
    write_formula(w, "bodyText", tiling->body);
    write_pair(w, "tile", tiling->tile);
    write_pair(w, "patch", tiling->patch);
    write_pair(w, "behind", tiling->behind);
    write_pair(w, "region", tiling->region);
    json_close(w->json);
}

static void write_loop(page_writer *w, const design_loop *loop)
{
    json_open_object(w->json, NULL);
    json_text(w->json, "name", loop->name);
    write_stage_numbers(w, "stages", &loop->stages);
    write_axes(w, &loop->axes);
    page_term(w, "body", loop->body);
    if (loop->tiling)
        write_tiling(w, loop->tiling);
    json_open_array(w->json, "partitions");
    for (int i = 0; i < loop->partitions.count; i++)
        write_partition(w, &loop->partitions.items[i]);
    json_close(w->json);
    write_remarks(w, &loop->remarks);
    json_close(w->json);
}

static void write_passes(page_writer *w, const char *key, const design_passes *passes)
{
    json_open_array(w->json, key);
    for (int i = 0; i < passes->count; i++) {
        const design_pass *p = passes->items[i];
        json_open_object(w->json, NULL);
        json_integer(w->json, "number", p->number);
        json_text(w->json, "method", p->method);
        json_boolean(w->json, "hasThreads", p->has_threads);
        json_open_array(w->json, "loops");
        for (int k = 0; k < p->loops.count; k++)
            write_loop(w, p->loops.items[k]);
        json_close(w->json);
        write_stage_numbers(w, "states", &p->states);
        write_passes(w, "steps", &p->steps);
        write_constraints(w, &p->constraints);
        write_routines(w, &p->routines);
        write_remarks(w, &p->remarks);
        json_close(w->json);
    }
    json_close(w->json);
}

void page_write_kernel(page_writer *w, const design_part *part, const design_kernel *kernel,
                       const design_sizes *sizes)
{
    json_open_object(w->json, NULL);
    json_text(w->json, "name", kernel->name);
    json_text(w->json, "function", kernel->function);
    json_boolean(w->json, "isOnDevice", kernel->is_on_device);
    json_text(w->json, "scratch", report_scratch(kernel, sizes));
    json_open_array(w->json, "stages");
    for (int i = 0; i < kernel->stages.count; i++)
        write_stage(w, kernel->stages.items[i]);
    json_close(w->json);
    write_remarks(w, &kernel->remarks);
    write_passes(w, "passes", &kernel->passes);
    json_open_object(w->json, "graph");
    graph_json_write(w->json, kernel, sizes);
    json_close(w->json);
    traffic_json_write(w->json, part, kernel, sizes);
    json_close(w->json);
}
