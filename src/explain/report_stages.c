/* The report's table of stages. */
#include "explain/reporter.h"

#include "explain/sheet.h"
#include "infer/waist.h"

#include <string.h>

static const char *text_in_spec(const reporter *r, const design_stage *stage)
{
    if (!stage->where || stage->home == HOME_INPUT)
        return "";
    const char *place = stage->where->file == r->spec
                            ? text_format("%d", design_line_of(stage->where))
                            : report_place(stage->where);
    return text_format("%s: %s", place, stage->source);
}

static const char *place_of(const reporter *r, const design_stage *stage)
{
    enum { LONGEST = 28 };
    if (!r->is_whole && stage->hosts.count > 1 && strlen(stage->place) > LONGEST &&
        text_starts_with(stage->place, "inlined"))
        return text_format("inlined into %d stages", stage->hosts.count);
    int64_t bytes = 0;
    if (r->given->count && stage->bytes &&
        design_evaluate(r->kernel, r->given, 1, stage->bytes, &bytes))
        return text_format("%s (%s bytes)", stage->place, report_number(bytes));
    return stage->place;
}

const char *report_type(const reporter *r, const design_stage *stage)
{
    enum { LONGEST = 24 };
    bool is_long = !r->is_whole && strlen(stage->shape) > LONGEST;
    text_buffer text = {0};
    text_add(&text, stage->type);
    if (!is_long)
        return *stage->shape ? text_format("%s %s", stage->type, stage->shape) : stage->type;
    for (int k = 0; k < stage->extents->count; k++) {
        term *extent = design_settled(r->kernel, r->given, 1, stage->extents->items[k]);
        text_add_format(&text, " %s%s", k ? "" : "(",
                        extent->count ? "..." : design_formula(extent));
    }
    return text_format("%s)", text_of(&text));
}

/* The parts of an expression are stages too, but have nothing to tell while they are inlined. A
   number with no name is listed if something else in the report may name it. */
static bool is_listed(const reporter *r, const design_stage *stage)
{
    if (stage->is_named || stage->home == HOME_INLINED)
        return stage->is_named;
    if (stage->extents->count || r->is_whole || table_get(&r->kernel->scalars, stage->variable))
        return true;
    for (int at = 0; at < r->kernel->stages.count; at++)
        if (waist_mentions(r->kernel->stages.items[at]->extents, stage->variable))
            return true;
    return stage->loop && stage->loop->stages.items[0] == stage;
}

static bool differ_only_in_name(const sheet_row *a, const sheet_row *b)
{
    for (int k = 1; a->cells[k]; k++)
        if (!text_equal(a->cells[k], b->cells[k]))
            return false;
    return true;
}

/* Three or more that one piece of text gives, as an iterate's sweeps are, take one row. */
static sheet_table with_runs_joined(const reporter *r, const sheet_table *rows)
{
    sheet_table fewer = {0};
    for (int at = 0, end = 1; at < rows->count; at = end++) {
        sheet_row row = rows->items[at];
        while (end < rows->count && differ_only_in_name(&row, &rows->items[end]))
            end++;
        if (r->is_whole || end - at < 3 || !*row.cells[3])
            end = at + 1;
        else
            row.cells[0] = text_format("%s to %s", row.cells[0], rows->items[end - 1].cells[0]);
        PUSH(fewer, row);
    }
    return fewer;
}

void report_add_stages(reporter *r)
{
    sheet_table rows = {0}, table = {0};
    for (int at = 0; at < r->kernel->stages.count; at++) {
        const design_stage *s = r->kernel->stages.items[at];
        if (is_listed(r, s))
            SHEET_ROW(rows, s->name, report_type(r, s), place_of(r, s), text_in_spec(r, s));
    }
    rows = with_runs_joined(r, &rows);
    SHEET_ROW(table, "Stage", "Type", "Where", "Line");
    for (int at = 0; at < rows.count; at++) {
        const char *gap = report_gap(r, at, rows.count, MOST_STAGES, "stages");
        if (gap)
            SHEET_ROW(table, gap);
        if (!report_is_left_out(r, at, rows.count, MOST_STAGES))
            PUSH(table, rows.items[at]);
    }
    text_add(&r->out, "\n");
    sheet_add_table(&r->out, 0, &table, r->is_whole);
}
