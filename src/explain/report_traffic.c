/* What the report says of a cluster: the messages, their bytes, and the memory of a rank. */
#include "explain/reporter.h"

#include "explain/report.h"
#include "explain/sheet.h"

enum { MOST_TRANSFERS = 16 };

const char *report_amount(amount a)
{
    if (a.certainty == AMOUNT_UNKNOWN)
        return "?";
    if (a.value == INT64_MAX)
        return "over 9e18";
    return text_format("%s%s", a.certainty == AMOUNT_AT_MOST ? "up to " : "",
                       report_number(a.value));
}

static const char *bytes_text(amount a)
{
    if (a.certainty != AMOUNT_UNKNOWN)
        return text_format("%s bytes%s%s", report_amount(a), a.certainty ? ", depending on " : "",
                           a.certainty ? a.depends_on : "");
    return a.value ? text_format("%s bytes, and more that depend on %s", report_number(a.value),
                                 a.depends_on)
                   : text_format("bytes that depend on %s", a.depends_on);
}

static const char *shared_text(traffic_bytes b)
{
    if (!b.all.value || b.busiest.certainty == AMOUNT_UNKNOWN)
        return bytes_text(b.all);
    return text_format("%s; the busiest rank sends %s", bytes_text(b.all),
                       report_amount(b.busiest));
}

const char *report_transfer(const design_transfer *t)
{
    bool names_reader = t->reader && t->reader != t->subject;
    return text_format("%s%s%s%s", t->text, names_reader ? ", for " : "",
                       names_reader ? t->reader->name : "", t->plan && t->iterate ? ", once" : "");
}

static const char *loop_text(const traffic_loop *loop)
{
    const design_stages *states = &loop->iterate->states;
    const char *name =
        states->count ? text_format("the iterate on %s", states->items[0]->name) : "an iterate";
    bool has_sweeps = loop->steps > 1 || (!loop->steps && *loop->iterate->method);
    const char *trip = loop->steps > 1 ? text_format("Every %s steps", report_number(loop->steps))
                       : has_sweeps    ? "Each pass"
                                       : "Each step";
    const char *trips = loop->trips.certainty == AMOUNT_UNKNOWN
                            ? text_format("How often depends on %s", loop->trips.depends_on)
                            : text_format("That happens %s time%s", report_amount(loop->trips),
                                          loop->trips.value == 1 ? "" : "s");
    return text_format("%s of %s: %s. %s.", trip, name, shared_text(loop->each), trips);
}

static void add_aides(text_vector *lines, const design_part *part, const design_kernel *kernel,
                      const design_sizes *given)
{
    for (int is_preparing = 0; is_preparing < 2; is_preparing++) {
        amount sent = traffic_of_aides(part, kernel, given, is_preparing);
        if (!amount_is_none(sent))
            PUSH(*lines, text_format("%s sends besides: %s.",
                                     is_preparing ? "Preparing" : "Checking", bytes_text(sent)));
    }
}

text_vector report_traffic_summary(const design_part *part, const design_kernel *kernel,
                                   const design_sizes *given, const traffic *t)
{
    text_vector lines = {0};
    for (const traffic_line *l = t->lines.items; l < t->lines.items + t->lines.count; l++)
        if (l->unit && l->transfer->subject)
            PUSH(lines, text_format("For %s, about %s bytes go for each unit of %s.",
                                    l->transfer->subject->name, report_number(l->rate), l->unit));
    bool lacks_all = t->missing.count && !given->count;
    for (int k = 0; k < t->loops.count && !lacks_all; k++)
        PUSH(lines, loop_text(&t->loops.items[k]));
    if (!lacks_all || t->sent.all.certainty != AMOUNT_UNKNOWN)
        PUSH(lines, text_format("Sent in a call: %s.", shared_text(t->sent)));
    if (!lacks_all)
        add_aides(&lines, part, kernel, given);
    if (!lacks_all && !kernel->aide)
        PUSH(lines, text_format("%s also scatters %s bytes from rank 0 and gathers %s; %s_local "
                                "does neither.",
                                kernel->function, report_amount(t->scattered),
                                report_amount(t->gathered), kernel->function));
    amount memory = amount_sum(amount_sum(t->arguments, t->stages), t->buffers);
    if (!lacks_all)
        PUSH(lines, text_format("Memory of a rank with one thread: %s%s. Arguments take %s, "
                                "stages %s and halos %s.",
                                memory.value ? "about " : "", bytes_text(memory),
                                report_amount(t->arguments), report_amount(t->stages),
                                report_amount(t->buffers)));
    if (t->missing.count)
        PUSH(lines, text_format("For the bytes, give %s=... and --ranks.",
                                report_joined(&t->missing, "=... ")));
    return lines;
}

static void add_table(reporter *r, const traffic *t)
{
    bool has_numbers = false;
    for (const traffic_line *l = t->lines.items; l < t->lines.items + t->lines.count; l++)
        has_numbers |=
            l->each.all.certainty != AMOUNT_UNKNOWN && (r->given->count || !t->missing.count);
    sheet_table table = {0};
    SHEET_ROW(table, "Line", "Sent", "How", has_numbers ? "Bytes" : "", has_numbers ? "Times" : "",
              has_numbers ? "In all" : "");
    for (int at = 0; at < t->lines.count; at++) {
        const traffic_line *l = &t->lines.items[at];
        const source_position *where = l->transfer->where;
        const char *gap = report_gap(r, at, t->lines.count, MOST_TRANSFERS, "transfers");
        if (gap)
            SHEET_ROW(table, gap);
        if (report_is_left_out(r, at, t->lines.count, MOST_TRANSFERS))
            continue;
        SHEET_ROW(table,
                  !where                   ? ""
                  : where->file == r->spec ? text_format("%d", design_line_of(where))
                                           : report_place(where),
                  l->transfer->subject ? l->transfer->subject->name : "",
                  report_transfer(l->transfer), has_numbers ? report_amount(l->each.all) : "",
                  has_numbers ? report_amount(l->times) : "",
                  has_numbers ? report_amount(l->total) : "");
    }
    sheet_add_table(&r->out, 0, &table, true);
}

void report_add_traffic(reporter *r, const design_part *part)
{
    int ranks = r->kernel->cluster->ranks;
    traffic t = traffic_of(r->kernel, r->given);
    text_add_format(&r->out, "\nOn %s rank%s\n", report_number(ranks), ranks == 1 ? "" : "s");
    if (t.lines.count)
        add_table(r, &t);
    text_vector summary = report_traffic_summary(part, r->kernel, r->given, &t);
    for (int k = 0; k < summary.count; k++)
        sheet_add_paragraph(&r->out, 0, 4, summary.items[k]);
}
