/* The report's remarks: why the design is as it is. */
#include "explain/reporter.h"

#include "explain/sheet.h"

/* One remark, and all that it is made of. */
typedef struct {
    design_remark remark;
    text_vector subjects;
} finding;

typedef VECTOR(finding) findings;

static void add_findings(findings *all, const design_remarks *remarks, const char *subject)
{
    for (int k = 0; k < remarks->count; k++) {
        const design_remark *made = &remarks->items[k];
        int at = 0;
        while (at < all->count && (!text_equal(all->items[at].remark.reason, made->reason) ||
                                   !text_equal(all->items[at].remark.verdict, made->verdict)))
            at++;
        if (at == all->count)
            PUSH(*all, ((finding){.remark = *made}));
        if (subject)
            PUSH(all->items[at].subjects, subject);
    }
}

static void add_pass_findings(findings *all, const design_passes *passes)
{
    for (int at = 0; at < passes->count; at++) {
        const design_pass *pass = passes->items[at];
        const design_stages *stages =
            pass->loops.count ? &pass->loops.items[pass->loops.count - 1]->stages : &pass->states;
        add_findings(all, &pass->remarks, stages->count ? stages->items[0]->name : NULL);
        for (int k = 0; k < pass->loops.count; k++)
            add_findings(all, &pass->loops.items[k]->remarks,
                         pass->loops.items[k]->stages.items[0]->name);
        add_pass_findings(all, &pass->steps);
    }
}

static int line_of_finding(const finding *f)
{
    return f->remark.where ? design_line_of(f->remark.where) : 0;
}

/* Those of one line keep their order. */
static void sort_by_line(findings *all)
{
    for (int at = 1; at < all->count; at++) {
        finding moving = all->items[at];
        int line = line_of_finding(&moving), to = at;
        for (; to && line_of_finding(&all->items[to - 1]) > line; to--)
            all->items[to] = all->items[to - 1];
        all->items[to] = moving;
    }
}

/* Advice is given once. */
static void add_list(reporter *r, findings all)
{
    term_table advised = {0};
    text_add(&r->out, all.count ? "\n" : "");
    for (int at = 0; at < all.count; at++) {
        const char *gap = report_gap(r, at, all.count, MOST_REMARKS, "remarks");
        if (gap)
            sheet_add_paragraph(&r->out, 0, 0, gap);
        const finding *f = &all.items[at];
        if (report_is_left_out(r, at, all.count, MOST_REMARKS))
            continue;
        bool advises = f->remark.advice && table_visit(&advised, term_string(f->remark.advice));
        text_buffer text = {0};
        if (f->remark.where)
            text_add_format(&text, "%s: ", report_place(f->remark.where));
        if (f->subjects.count)
            text_add_format(&text, "%s: ", report_listed(r, &f->subjects));
        text_add_format(&text, "%s: %s.", f->remark.verdict, f->remark.reason);
        if (advises)
            text_add_format(&text, " %s", f->remark.advice);
        sheet_add_paragraph(&r->out, 0, 4, text_of(&text));
    }
}

/* Those on a cluster come first, so that a short report keeps them. */
void report_add_remarks(reporter *r)
{
    findings all = {0}, on_cluster = {0}, others = {0};
    add_findings(&all, &r->kernel->remarks, NULL);
    for (int at = 0; at < r->kernel->stages.count; at++)
        add_findings(&all, &r->kernel->stages.items[at]->remarks,
                     r->kernel->stages.items[at]->name);
    add_pass_findings(&all, &r->kernel->passes);
    sort_by_line(&all);
    for (int at = 0; at < all.count; at++)
        if (design_is_on_cluster(&all.items[at].remark))
            PUSH(on_cluster, all.items[at]);
        else
            PUSH(others, all.items[at]);
    add_list(r, on_cluster);
    add_list(r, others);
}
