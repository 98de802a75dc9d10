#include "explain/report.h"

#include "explain/graph_text.h"
#include "explain/sheet.h"
#include "infer/element.h"
#include "infer/types.h"
#include "infer/waist.h"

#include <inttypes.h>
#include <string.h>

/* The most of each that a short report lists. */
enum { MOST_STAGES = 24, MOST_PASSES = 10, MOST_LOOPS = 6, MOST_REMARKS = 16, MOST_NAMES = 4 };

typedef struct {
    text_buffer out;
    const source_file *spec;
    const design_sizes *given;
    bool is_whole;
    const design_kernel *kernel;
    term_table cuts; /* the text of a loop's partitions -> the name of the first to have them */
} reporter;

/* Pieces of text */

static bool is_left_out(const reporter *r, int at, int count, int most)
{
    return !r->is_whole && count > most + 1 && at >= most - most / 2 && at < count - most / 2;
}

/* What stands in the place of the first item that is left out; NULL for any other. */
static const char *gap_text(const reporter *r, int at, int count, int most, const char *items)
{
    bool is_first = is_left_out(r, at, count, most) && !is_left_out(r, at - 1, count, most);
    return is_first ? text_format("... %d more %s; --all lists them", count - most, items) : NULL;
}

static const char *listed(const reporter *r, const text_vector *names)
{
    text_buffer text = {0};
    int shown = r->is_whole || names->count <= MOST_NAMES ? names->count : MOST_NAMES - 1;
    for (int k = 0; k < shown; k++)
        text_add_format(&text, "%s%s", k ? ", " : "", names->items[k]);
    if (shown < names->count)
        text_add_format(&text, " and %d more", names->count - shown);
    return text_of(&text);
}

static const char *names_of(const reporter *r, const design_stages *stages)
{
    text_vector names = {0};
    for (int k = 0; k < stages->count; k++)
        PUSH(names, stages->items[k]->name);
    return listed(r, &names);
}

static const char *with_commas(int64_t number)
{
    return number < 1000 ? text_format("%" PRId64, number)
                         : text_format("%s,%03d", with_commas(number / 1000), (int)(number % 1000));
}

static const char *file_and_line(const source_position *where)
{
    const char *slash = strrchr(where->file->path, '/');
    return text_format("%s:%d", slash ? slash + 1 : where->file->path, design_line_of(where));
}

static bool evaluate(const reporter *r, int threads, term *t, int64_t *value)
{
    return design_evaluate(r->kernel, r->given, threads, t, value);
}

/* Stages */

static const char *text_in_spec(const reporter *r, const design_stage *stage)
{
    if (!stage->where || stage->home == HOME_INPUT)
        return "";
    const char *place = stage->where->file == r->spec
                            ? text_format("%d", design_line_of(stage->where))
                            : file_and_line(stage->where);
    return text_format("%s: %s", place, stage->source);
}

static const char *place_of(const reporter *r, const design_stage *stage)
{
    enum { LONGEST = 28 };
    if (!r->is_whole && stage->hosts.count > 1 && strlen(stage->place) > LONGEST &&
        text_starts_with(stage->place, "inlined"))
        return text_format("inlined into %d stages", stage->hosts.count);
    int64_t bytes = 0;
    if (r->given->count && stage->bytes && evaluate(r, 1, stage->bytes, &bytes))
        return text_format("%s (%s bytes)", stage->place, with_commas(bytes));
    return stage->place;
}

static const char *type_of_stage(const reporter *r, const design_stage *stage)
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

static void add_stages(reporter *r)
{
    sheet_table rows = {0}, table = {0};
    for (int at = 0; at < r->kernel->stages.count; at++) {
        const design_stage *s = r->kernel->stages.items[at];
        if (is_listed(r, s))
            SHEET_ROW(rows, s->name, type_of_stage(r, s), place_of(r, s), text_in_spec(r, s));
    }
    rows = with_runs_joined(r, &rows);
    SHEET_ROW(table, "Stage", "Type", "Where", "Line");
    for (int at = 0; at < rows.count; at++) {
        const char *gap = gap_text(r, at, rows.count, MOST_STAGES, "stages");
        if (gap)
            SHEET_ROW(table, gap);
        if (!is_left_out(r, at, rows.count, MOST_STAGES))
            PUSH(table, rows.items[at]);
    }
    text_add(&r->out, "\n");
    sheet_add_table(&r->out, 0, &table, r->is_whole);
}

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

static const char *joined(const text_vector *phrases, const char *joint)
{
    text_buffer text = {0};
    for (int k = 0; k < phrases->count; k++)
        text_add_format(&text, "%s%s", k ? joint : "", phrases->items[k]);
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
        text_format("%s%s%s", title, phrases.count ? joint : "", joined(&phrases, "; ")));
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
        const char *text = joined(&phrases, "");
        if (!at || r->is_whole || !text_equal(text, runs.items[runs.count - 1].text))
            PUSH(runs, ((run){.first = loop, .text = text}));
        for (int k = 0; k < loop->stages.count; k++)
            PUSH(runs.items[runs.count - 1].stages, loop->stages.items[k]);
    }
    for (int at = 0; at < runs.count; at++) {
        const char *gap = gap_text(r, at, runs.count, MOST_LOOPS, "kinds of loop");
        if (gap)
            sheet_add_paragraph(&r->out, indent, indent, gap);
        if (!is_left_out(r, at, runs.count, MOST_LOOPS))
            add_loop(r, runs.items[at].first, indent, names_of(r, &runs.items[at].stages), ": ");
    }
}

/* Passes */

static const char *title_of(const reporter *r, const design_pass *pass)
{
    const char *joint = *pass->method ? ": " : "";
    if (!pass->loops.count)
        return text_format("Iterate on %s%s%s", names_of(r, &pass->states), joint, pass->method);
    const design_stages *filled = &pass->loops.items[pass->loops.count - 1]->stages;
    const design_stage *first = filled->items[0];
    bool is_plain = !*first->kind || text_equal(first->kind, "map") ||
                    first->loop != pass->loops.items[pass->loops.count - 1];
    return text_format("%s %d fills %s%s%s%s", r->kernel->is_on_device ? "Launch" : "Pass",
                       pass->number,
                       first->is_named || first->extents->count ? names_of(r, filled) : first->name,
                       is_plain ? "" : text_format(", a %s", first->kind), joint, pass->method);
}

static void add_tiles(reporter *r, const design_pass *pass, int indent)
{
    design_stages shared = {0};
    for (int at = 0; at + 1 < pass->loops.count; at++)
        for (int k = 0; k < pass->loops.items[at]->stages.count; k++)
            PUSH(shared, pass->loops.items[at]->stages.items[k]);
    if (shared.count)
        sheet_add_paragraph(&r->out, indent, indent + 4,
                            text_format("in shared memory, with halos: %s", names_of(r, &shared)));
}

static void add_passes(reporter *r, const design_passes *passes, int indent)
{
    enum { DEEPEST = 40 };
    int inside = indent < DEEPEST ? indent + 2 : indent;
    for (int at = 0; at < passes->count; at++) {
        const design_pass *pass = passes->items[at];
        const char *gap = gap_text(r, at, passes->count, MOST_PASSES, "passes");
        if (gap)
            sheet_add_paragraph(&r->out, indent, indent, gap);
        if (is_left_out(r, at, passes->count, MOST_PASSES))
            continue;
        if (pass->loops.count == 1) {
            add_loop(r, pass->loops.items[0], indent, title_of(r, pass),
                     *pass->method ? "; " : ": ");
            continue;
        }
        sheet_add_paragraph(&r->out, indent, indent + 4, title_of(r, pass));
        (r->kernel->is_on_device ? add_tiles : add_loops)(r, pass, inside);
        add_passes(r, &pass->steps, inside);
    }
}

/* A single pass needs no picture. */
static void add_graph(reporter *r)
{
    enum { MOST_NODES = 16 };
    sheet_table rows = graph_text_rows(r->kernel, r->given), table = {0};
    if (rows.count < 2)
        return;
    SHEET_ROW(table, "Graph", r->kernel->is_on_device ? "Launch" : "Pass", "Pattern", "Runs",
              "Needs");
    for (int at = 0; at < rows.count; at++) {
        const char *gap = gap_text(r, at, rows.count, MOST_NODES, "passes");
        if (gap)
            SHEET_ROW(table, gap);
        if (!is_left_out(r, at, rows.count, MOST_NODES))
            PUSH(table, rows.items[at]);
    }
    text_add(&r->out, "\n");
    sheet_add_table(&r->out, 0, &table, false);
}

/* Memory */

/* So many bytes, times the extents that are not numbers. */
typedef struct {
    term *extents;
    double bytes;
    const design_stage *room;
} share;

typedef VECTOR(share) shares;

static share share_of(const reporter *r, const design_stage *stage)
{
    share s = {.bytes = element_bits(type_element(stage->variable->type)->word) / 8.0,
               .room = stage->room};
    term_vector extents = {0};
    FOR_ITEMS (extent, stage->ring_rows
                           ? term_with(stage->extents, 0, term_integer(stage->ring_rows))
                           : stage->extents) {
        if (extent->kind == TERM_INTEGER)
            s.bytes *= (double)extent->integer;
        else
            terms_add(&extents, extent);
    }
    if (waist_mentions(stage->bytes, r->kernel->threads))
        terms_add(&extents, r->kernel->threads);
    s.extents = terms_list(&extents);
    return s;
}

/* Stages that take a room by turns need only as much as the largest. */
static void add_share(shares *all, share s, bool is_by_rooms)
{
    for (int k = 0; k < all->count; k++) {
        share *alike = &all->items[k];
        if (alike->extents == s.extents && (!is_by_rooms || alike->room == s.room)) {
            alike->bytes = !is_by_rooms             ? alike->bytes + s.bytes
                           : s.bytes > alike->bytes ? s.bytes
                                                    : alike->bytes;
            return;
        }
    }
    PUSH(*all, s);
}

static const char *rough_bytes(const reporter *r)
{
    shares rooms = {0}, sum = {0};
    for (int at = 0; at < r->kernel->stages.count; at++)
        if (r->kernel->stages.items[at]->room)
            add_share(&rooms, share_of(r, r->kernel->stages.items[at]), true);
    for (int at = 0; at < rooms.count; at++)
        add_share(&sum, rooms.items[at], false);
    text_buffer text = {0};
    for (int at = 0; at < sum.count; at++) {
        if (!r->is_whole && at == MOST_NAMES + 2)
            return text_format("%s + ...", text_of(&text));
        term *product = term_symbol(text_format("%.0f", sum.items[at].bytes));
        FOR_ITEMS (extent, sum.items[at].extents)
            product = term_is_symbol(product, "1") ? extent : FORM(W_MUL, product, extent);
        text_add_format(&text, "%s%s", at ? " + " : "", design_formula(product));
    }
    return text_of(&text);
}

static const char *scratch_text(const reporter *r)
{
    enum { MANY = 65 };
    int64_t one = 0, many = 0;
    term *bytes = r->kernel->scratch_bytes;
    if (!evaluate(r, 1, bytes, &one) || !evaluate(r, MANY, bytes, &many))
        return text_format("about %s bytes", rough_bytes(r));
    if (one == many)
        return one ? text_format("%s bytes", with_commas(one)) : "none";
    return text_format("%s bytes with one thread, and %s for each further one", with_commas(one),
                       with_commas((many - one + MANY - 2) / (MANY - 1)));
}

const char *report_scratch(const design_kernel *kernel, const design_sizes *given)
{
    return scratch_text(&(reporter){.given = given, .kernel = kernel});
}

static void add_memory(reporter *r)
{
    design_stages late = {0};
    for (int at = 0; at < r->kernel->stages.count; at++)
        if (r->kernel->stages.items[at]->bytes && !r->kernel->stages.items[at]->room)
            PUSH(late, r->kernel->stages.items[at]);
    text_add(&r->out, "\n");
    sheet_add_paragraph(
        &r->out, 0, 4,
        text_format("%s: %s%s", r->kernel->is_on_device ? "Scratch on the device" : "Scratch",
                    scratch_text(r),
                    late.count ? text_format(", and more for %s once the data has been read",
                                             names_of(r, &late))
                               : ""));
}

/* Remarks */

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
static void add_remarks(reporter *r)
{
    findings all = {0};
    add_findings(&all, &r->kernel->remarks, NULL);
    for (int at = 0; at < r->kernel->stages.count; at++)
        add_findings(&all, &r->kernel->stages.items[at]->remarks,
                     r->kernel->stages.items[at]->name);
    add_pass_findings(&all, &r->kernel->passes);
    sort_by_line(&all);
    term_table advised = {0};
    text_add(&r->out, all.count ? "\n" : "");
    for (int at = 0; at < all.count; at++) {
        const char *gap = gap_text(r, at, all.count, MOST_REMARKS, "remarks");
        if (gap)
            sheet_add_paragraph(&r->out, 0, 0, gap);
        if (is_left_out(r, at, all.count, MOST_REMARKS))
            continue;
        const finding *f = &all.items[at];
        bool advises = f->remark.advice && table_visit(&advised, term_string(f->remark.advice));
        text_buffer text = {0};
        if (f->remark.where)
            text_add_format(&text, "%s: ", file_and_line(f->remark.where));
        if (f->subjects.count)
            text_add_format(&text, "%s: ", listed(r, &f->subjects));
        text_add_format(&text, "%s: %s.", f->remark.verdict, f->remark.reason);
        if (advises)
            text_add_format(&text, " %s", f->remark.advice);
        sheet_add_paragraph(&r->out, 0, 4, text_of(&text));
    }
}

static void add_legend(reporter *r)
{
    text_vector sets = {0};
    FOR_ITEMS (set, r->kernel->sets)
        PUSH(sets, set->text);
    if (sets.count > 1 && r->kernel->passes.count)
        sheet_add_paragraph(&r->out, 0, 4, text_format("Widths are for %s.", joined(&sets, "/")));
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
    add_stages(r);
    text_add(&r->out, r->kernel->passes.count ? "\n" : "");
    add_legend(r);
    add_passes(r, &r->kernel->passes, 0);
    add_graph(r);
    add_memory(r);
    add_remarks(r);
}

const char *report_text(const design *d, const design_sizes *given, bool is_whole)
{
    reporter r = {.spec = d->spec, .given = given, .is_whole = is_whole};
    for (int at = 0; at < d->parts.count; at++)
        for (int k = 0; k < d->parts.items[at].kernels.count; k++) {
            r.kernel = d->parts.items[at].kernels.items[k];
            add_kernel(&r, &d->parts.items[at], d->parts.count > 1);
        }
    return text_of(&r.out);
}
