#include "explain/report.h"

#include "explain/reporter.h"
#include "explain/sheet.h"

static void add_legend(reporter *r)
{
    text_vector sets = {0};
    FOR_ITEMS (set, r->kernel->sets)
        PUSH(sets, set->text);
    if (sets.count > 1 && r->kernel->passes.count)
        sheet_add_paragraph(&r->out, 0, 4,
                            text_format("Widths are for %s.", report_joined(&sets, "/")));
}

static void add_kernel(reporter *r, const design_part *part, bool has_others)
{
    text_buffer title = {0};
    text_add_format(&title, "%s for %s", r->kernel->function, part->platform);
    if (has_others)
        text_add_format(&title, ", %s%s", *part->condition ? "under #if " : "on any other machine",
                        part->condition);
    text_add(&r->out, r->out.length ? "\n\n" : "");
    sheet_add_paragraph(&r->out, 0, 4, text_of(&title));
    r->cuts = (term_table){0};
    report_add_stages(r);
    text_add(&r->out, r->kernel->passes.count ? "\n" : "");
    add_legend(r);
    report_add_passes(r, &r->kernel->passes, 0);
    report_add_graph(r);
    if (r->kernel->cluster)
        report_add_traffic(r, part);
    report_add_memory(r);
    if (!r->is_whole)
        report_add_aides(r, part);
    report_add_remarks(r);
}

const char *report_text(const design *d, const design_sizes *given, bool is_whole)
{
    reporter r = {.spec = d->spec, .given = given, .is_whole = is_whole};
    for (int at = 0; at < d->parts.count; at++)
        for (int k = 0; k < d->parts.items[at].kernels.count; k++) {
            r.kernel = d->parts.items[at].kernels.items[k];
            if (is_whole || !r.kernel->aide)
                add_kernel(&r, &d->parts.items[at], d->parts.count > 1);
        }
    return text_of(&r.out);
}
