/* The report's passes, with their loops, and the graph of them. */
#include "explain/reporter.h"

#include "explain/graph_text.h"
#include "explain/sheet.h"

#include <string.h>

/* Loops */

static bool is_empty(const reporter *r, design_axes axes)
{
    for (int k = 0; k < axes.count; k++) {
        const term *first = design_settled(r->kernel, r->given, 1, axes.items[k].first);
        const term *end = design_settled(r->kernel, r->given, 1, axes.items[k].end);
        if (first->kind == TERM_INTEGER && end->kind == TERM_INTEGER &&
            first->integer >= end->integer)
            return true;
    }
    return false;
}

/* A partition's bounds take it for granted that its loop has elements. */
static const char *bounds_of(const reporter *r, const design_loop *loop, const design_partition *p)
{
    if (r->given->count && (is_empty(r, loop->axes) || is_empty(r, p->axes)))
        return "empty";
    text_buffer text = {0};
    for (int k = 0; r->given->count && k < p->axes.count; k++) {
        term *first = design_settled(r->kernel, r->given, 1, p->axes.items[k].first);
        term *end = design_settled(r->kernel, r->given, 1, p->axes.items[k].end);
        text_add_format(&text, "%s%s:%s", k ? ", " : "[", design_formula(first),
                        design_formula(end));
    }
    return text.length ? text_format("%s]", text_of(&text)) : "";
}

static const char *treatment_of(const design_partition *p)
{
    text_buffer text = {0};
    text_add(&text, p->has_clone ? "" : "general");
    for (int k = 0; k < p->constraints.count; k++)
        if (!strstr(text_of(&text), p->constraints.items[k].kind))
            text_add_format(&text, "%s%s", text.length ? ", " : "", p->constraints.items[k].kind);
    return text_of(&text);
}

static const design_routine *routine_for(const design_partition *p, const char *target)
{
    for (int k = p->routines.count - 1; k >= 0; k--)
        if (text_equal(p->routines.items[k].target, target))
            return &p->routines.items[k];
    return NULL;
}

/* "lanes of i16 f32, 16/8 at a time with avx2/sse2", and so on for each choice of lanes. The sets
   go without saying if they are all that the platform has. */
static const char *lanes_text(const reporter *r, const design_partition *p)
{
    text_buffer text = {0};
    term_table done = {0};
    FOR_ITEMS (first, r->kernel->sets) {
        const design_routine *model = routine_for(p, first->text);
        if (!model || !table_visit(&done, term_string(model->lanes)))
            continue;
        text_buffer widths = {0}, sets = {0};
        int count = 0;
        FOR_ITEMS (set, r->kernel->sets) {
            const design_routine *routine = routine_for(p, set->text);
            if (!routine || !text_equal(routine->lanes, model->lanes))
                continue;
            text_add_format(&widths, "%s%d", count ? "/" : "", routine->width);
            text_add_format(&sets, "%s%s", count++ ? "/" : " with ", set->text);
        }
        text_add_format(&text, "%s%s%s at a time%s", text.length ? "; " : "",
                        *model->lanes ? text_format("lanes of %s, ", model->lanes) : "",
                        text_of(&widths), count < r->kernel->sets->count ? text_of(&sets) : "");
    }
    return text_of(&text);
}

/* Those of the main partitions, which are named if they differ. */
static text_vector lanes_of_loop(const reporter *r, const design_loop *loop)
{
    text_vector plain = {0}, named = {0};
    bool are_alike = true;
    for (int k = 0; k < loop->partitions.count; k++) {
        const design_partition *p = &loop->partitions.items[k];
        const char *text = p->is_main ? lanes_text(r, p) : "";
        if (!*text)
            continue;
        if (!plain.count)
            PUSH(plain, text);
        are_alike &= text_equal(text, plain.items[0]);
        PUSH(named, text_format("the %s has %s", p->name, text));
    }
    return are_alike ? plain : named;
}

static const char *partitions_text(const reporter *r, const design_loop *loop, int indent)
{
    sheet_table table = {0};
    for (int k = 0; k < loop->partitions.count; k++) {
        const design_partition *p = &loop->partitions.items[k];
        if (*p->condition)
            SHEET_ROW(table, p->name, p->condition, bounds_of(r, loop, p), treatment_of(p));
    }
    text_buffer text = {0};
    sheet_add_table(&text, indent, &table, true);
    return text_of(&text);
}

/* What there is to say follows `title`, after `joint`. Partitions are listed only once. */
static void add_loop(reporter *r, const design_loop *loop, int indent, const char *title,
                     const char *joint)
{
    text_vector phrases = lanes_of_loop(r, loop);
    const char *table = partitions_text(r, loop, indent + 2);
    term *key = term_string(partitions_text(r, loop, 0));
    const design_loop *like = *table && !r->is_whole ? table_get(&r->cuts, key) : NULL;
    if (like)
        PUSH(phrases, text_format("partitions as for %s", like->stages.items[0]->name));
    else
        table_put(&r->cuts, key, (void *)loop);
    sheet_add_paragraph(
        &r->out, indent, indent + 4,
        text_format("%s%s%s", title, phrases.count ? joint : "", report_joined(&phrases, "; ")));
    text_add(&r->out, like ? "" : table);
}

/* Neighbouring loops of which there is the same to say. */
typedef struct {
    const design_loop *first;
    const char *text;
    design_stages stages;
} run;

static void add_loops(reporter *r, const design_pass *pass, int indent)
{
    VECTOR(run) runs = {0};
    for (int at = 0; at < pass->loops.count; at++) {
        const design_loop *loop = pass->loops.items[at];
        text_vector phrases = lanes_of_loop(r, loop);
        PUSH(phrases, partitions_text(r, loop, 0));
        const char *text = report_joined(&phrases, "");
        if (!at || r->is_whole || !text_equal(text, runs.items[runs.count - 1].text))
            PUSH(runs, ((run){.first = loop, .text = text}));
        for (int k = 0; k < loop->stages.count; k++)
            PUSH(runs.items[runs.count - 1].stages, loop->stages.items[k]);
    }
    for (int at = 0; at < runs.count; at++) {
        const char *gap = report_gap(r, at, runs.count, MOST_LOOPS, "kinds of loop");
        if (gap)
            sheet_add_paragraph(&r->out, indent, indent, gap);
        if (!report_is_left_out(r, at, runs.count, MOST_LOOPS))
            add_loop(r, runs.items[at].first, indent, report_names(r, &runs.items[at].stages),
                     ": ");
    }
}

/* Passes */

static const char *title_of(const reporter *r, const design_pass *pass)
{
    const char *joint = *pass->method ? ": " : "";
    if (!pass->loops.count)
        return text_format("Iterate on %s%s%s", report_names(r, &pass->states), joint,
                           pass->method);
    const design_stages *filled = &pass->loops.items[pass->loops.count - 1]->stages;
    const design_stage *first = filled->items[0];
    bool is_plain = !*first->kind || text_equal(first->kind, "map") ||
                    first->loop != pass->loops.items[pass->loops.count - 1];
    return text_format(
        "%s %d fills %s%s%s%s", r->kernel->is_on_device ? "Launch" : "Pass", pass->number,
        first->is_named || first->extents->count ? report_names(r, filled) : first->name,
        is_plain ? "" : text_format(", a %s", first->kind), joint, pass->method);
}

static void add_tiles(reporter *r, const design_pass *pass, int indent)
{
    design_stages shared = {0};
    for (int at = 0; at + 1 < pass->loops.count; at++)
        for (int k = 0; k < pass->loops.items[at]->stages.count; k++)
            PUSH(shared, pass->loops.items[at]->stages.items[k]);
    if (shared.count)
        sheet_add_paragraph(
            &r->out, indent, indent + 4,
            text_format("in shared memory, with halos: %s", report_names(r, &shared)));
}

void report_add_passes(reporter *r, const design_passes *passes, int indent)
{
    enum { DEEPEST = 40 };
    int inside = indent < DEEPEST ? indent + 2 : indent;
    int most = indent ? MOST_PASSES - 4 : MOST_PASSES;
    for (int at = 0; at < passes->count; at++) {
        const design_pass *pass = passes->items[at];
        const char *gap = report_gap(r, at, passes->count, most, "passes");
        if (gap)
            sheet_add_paragraph(&r->out, indent, indent, gap);
        if (report_is_left_out(r, at, passes->count, most))
            continue;
        if (pass->loops.count == 1) {
            add_loop(r, pass->loops.items[0], indent, title_of(r, pass),
                     *pass->method ? "; " : ": ");
            continue;
        }
        sheet_add_paragraph(&r->out, indent, indent + 4, title_of(r, pass));
        (r->kernel->is_on_device ? add_tiles : add_loops)(r, pass, inside);
        report_add_passes(r, &pass->steps, inside);
    }
}

/* A single pass needs no picture. */
void report_add_graph(reporter *r)
{
    enum { MOST_NODES = 12 };
    sheet_table rows = graph_text_rows(r->kernel, r->given), table = {0};
    if (rows.count < 2)
        return;
    SHEET_ROW(table, "Graph", r->kernel->is_on_device ? "Launch" : "Pass", "Pattern", "Runs",
              "Needs");
    for (int at = 0; at < rows.count; at++) {
        const char *gap = report_gap(r, at, rows.count, MOST_NODES, "passes");
        if (gap)
            SHEET_ROW(table, gap);
        if (!report_is_left_out(r, at, rows.count, MOST_NODES))
            PUSH(table, rows.items[at]);
    }
    text_add(&r->out, "\n");
    sheet_add_table(&r->out, 0, &table, false);
}
