#include "explain/traffic_json.h"

#include "explain/report.h"

static void write_amount(json_writer *json, const char *key, amount a)
{
    json_open_object(json, key);
    if (a.certainty == AMOUNT_UNKNOWN || a.value == INT64_MAX)
        json_text(json, "value", NULL);
    else
        json_integer(json, "value", a.value);
    json_boolean(json, "exact", a.certainty == AMOUNT_EXACT && a.value < INT64_MAX);
    json_text(json, "depends_on", a.certainty ? a.depends_on : NULL);
    json_close(json);
}

static void write_name(json_writer *json, const char *key, const design_stage *stage)
{
    json_text(json, key, stage ? stage->name : NULL);
}

static const design_stage *first_state(const design_pass *iterate)
{
    return iterate && iterate->states.count ? iterate->states.items[0] : NULL;
}

static void write_arrays(json_writer *json, const design_kernel *kernel)
{
    json_open_array(json, "arrays");
    for (int at = 0; at < kernel->stages.count; at++) {
        const design_stage *stage = kernel->stages.items[at];
        if (!stage->extents->count || stage->home == HOME_INLINED || stage->home == HOME_RING)
            continue;
        json_open_object(json, NULL);
        write_name(json, "name", stage);
        if (stage->split_axis < 0)
            json_text(json, "axis", NULL);
        else
            json_integer(json, "axis", stage->split_axis);
        json_close(json);
    }
    json_close(json);
}

static void write_line(json_writer *json, const traffic_line *line)
{
    const design_transfer *t = line->transfer;
    json_open_object(json, NULL);
    json_text(json, "kind", t->kind);
    write_name(json, "array", t->subject);
    write_name(json, "for", t->reader);
    json_text(json, "text", report_transfer(t));
    json_text(json, "file", t->where ? t->where->file->path : NULL);
    if (t->where)
        json_integer(json, "line", design_line_of(t->where));
    else
        json_text(json, "line", NULL);
    write_name(json, "iterate", first_state(t->iterate));
    write_amount(json, "bytes", line->each.all);
    write_amount(json, "busiest", line->each.busiest);
    write_amount(json, "times", line->times);
    write_amount(json, "total", line->total);
    json_close(json);
}

static void write_loop(json_writer *json, const traffic_loop *loop)
{
    json_open_object(json, NULL);
    write_name(json, "iterate", first_state(loop->iterate));
    write_amount(json, "steps",
                 loop->steps ? amount_exact(loop->steps) : amount_unknown(loop->trips.depends_on));
    write_amount(json, "bytes", loop->each.all);
    write_amount(json, "busiest", loop->each.busiest);
    write_amount(json, "times", loop->trips);
    json_close(json);
}

static void write_reasons(json_writer *json, const design_kernel *kernel)
{
    json_open_array(json, "reasons");
    for (int at = 0; at < kernel->stages.count; at++)
        for (int k = 0; k < kernel->stages.items[at]->remarks.count; k++) {
            const design_remark *made = &kernel->stages.items[at]->remarks.items[k];
            if (!design_is_on_cluster(made))
                continue;
            json_open_object(json, NULL);
            write_name(json, "array", kernel->stages.items[at]);
            json_text(json, "verdict", made->verdict);
            json_text(json, "reason", made->reason);
            json_text(json, "advice", made->advice);
            if (made->where)
                json_integer(json, "line", design_line_of(made->where));
            else
                json_text(json, "line", NULL);
            json_close(json);
        }
    json_close(json);
}

void traffic_json_write(json_writer *json, const design_part *part, const design_kernel *kernel,
                        const design_sizes *given)
{
    if (!kernel->cluster) {
        json_text(json, "cluster", NULL);
        return;
    }
    traffic t = traffic_of(kernel, given);
    json_open_object(json, "cluster");
    json_integer(json, "ranks", kernel->cluster->ranks);
    write_arrays(json, kernel);
    write_reasons(json, kernel);
    json_open_array(json, "transfers");
    for (int k = 0; k < t.lines.count; k++)
        write_line(json, &t.lines.items[k]);
    json_close(json);
    json_open_array(json, "iterations");
    for (int k = 0; k < t.loops.count; k++)
        write_loop(json, &t.loops.items[k]);
    json_close(json);
    write_amount(json, "sent", t.sent.all);
    write_amount(json, "busiest", t.sent.busiest);
    write_amount(json, "checking", traffic_of_aides(part, kernel, given, false));
    write_amount(json, "preparing", traffic_of_aides(part, kernel, given, true));
    write_amount(json, "scattered", t.scattered);
    write_amount(json, "gathered", t.gathered);
    json_open_object(json, "memory");
    write_amount(json, "arguments", t.arguments);
    write_amount(json, "stages", t.stages);
    write_amount(json, "halos", t.buffers);
    json_close(json);
    json_open_array(json, "summary");
    text_vector summary = report_traffic_summary(part, kernel, given, &t);
    for (int k = 0; k < summary.count; k++)
        json_text(json, NULL, summary.items[k]);
    json_close(json);
    json_close(json);
}
