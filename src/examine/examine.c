#include "examine/examine.h"

#include "examine/algebra.h"
#include "examine/examples.h"
#include "examine/golden.h"
#include "examine/settings.h"
#include "run/files.h"

#include <stdlib.h>
#include <string.h>

enum { LINE_WIDTH = 100, FEW_RULES = 50 };

static const char *counted(int count, const char *one, const char *many)
{
    return text_format("%d %s", count, count == 1 ? one : many);
}

static const char *heading_of(const standing *s)
{
    return text_format("  %s: %s", ledger_place(s->rule->form->origin), s->rule->name->text);
}

static void summarise_rules(text_buffer *out, const ledger *l, bool is_verbose)
{
    int held = 0, instances = 0, real_cases = 0;
    text_buffer details = {0};
    for (int i = 0; i < l->standings.count; i++) {
        const standing *s = l->standings.items[i];
        if (!s->is_algebraic || s->is_wrong)
            continue;
        held += s->instances > 0;
        instances += s->instances;
        real_cases += s->real_cases;
        if (!s->instances)
            text_add_format(&details, "%s was not tried: %s\n", heading_of(s),
                            s->why_not_tried
                                ? s->why_not_tried
                                : "it applied to no instance; add an :example or a spec");
        else if (is_verbose)
            text_add_format(&details, "%s holds on %d, %d from specs\n", heading_of(s),
                            s->instances, s->real_cases);
    }
    text_add_format(out, "Algebra: %s on %s, %d from specs.\n%s",
                    counted(held, "rule holds", "rules hold"), counted(instances, "term", "terms"),
                    real_cases, text_of(&details));
}

static void summarise_specs(text_buffer *out, const golden_tally *tally)
{
    text_add_format(out, "Specs: %d generated, %s with the evaluator, %s.\n%s", tally->generated,
                    counted(tally->agreed, "agrees", "agree"),
                    counted(tally->matched, "golden file matches", "golden files match"),
                    text_of(&tally->notes));
}

/* Instructions and the cases of functions are many, and few specs need them all. */
static bool is_minor(const rule *r)
{
    return r->flavour == RULE_FUNCTION || (r->flavour == RULE_GENERAL && !r->phases.count);
}

typedef struct {
    text_buffer text;
    const char *file;
    size_t line_start;
    term_vector names; /* on this file's lines */
} listing;

/* "file: name:line name:line ...", with what a `for` repeats under one name given once. */
static void list_rule(listing *list, const rule *r)
{
    const char *place = ledger_place(r->form->origin);
    place = text_copy(place, (size_t)(strrchr(place, ':') - place));
    const char *line = strrchr(place, ':');
    const char *file = text_copy(place, (size_t)(line - place));
    const char *entry = text_format(" %s%s", r->name->text, line);
    bool is_new_file = !list->file || !text_equal(file, list->file);
    if (is_new_file)
        list->names.count = 0;
    if (!terms_add_new(&list->names, term_string(entry)))
        return;
    if (is_new_file || list->text.length - list->line_start + strlen(entry) > LINE_WIDTH) {
        list->line_start = list->text.length;
        text_add(&list->text, is_new_file ? text_format("\n  %s:", file) : "\n   ");
    }
    list->file = file;
    text_add(&list->text, entry);
}

static void summarise_idle(text_buffer *out, const ledger *l, bool is_verbose)
{
    listing list = {0};
    int listed = 0, minor = 0;
    for (int i = 0; i < l->standings.count; i++) {
        const standing *s = l->standings.items[i];
        if (ledger_has_fired(s))
            continue;
        bool is_listed = is_verbose || !is_minor(s->rule) || l->standings.count <= FEW_RULES;
        listed += is_listed;
        minor += !is_listed;
        if (is_listed)
            list_rule(&list, s->rule);
    }
    text_add_format(out, "Never fired: %d of %s.%s\n", listed + minor,
                    counted(l->standings.count, "rule", "rules"), text_of(&list.text));
    if (minor)
        text_add_format(out,
                        "  -v lists the %d that are instructions, features or cases of functions\n",
                        minor);
}

/* So that the pack's specs and platforms can name it as its users' would. -I would also let any
   file there take the place of a shipped one. */
static void put_on_path(const char *folder)
{
    const char *others = getenv("DSLGEN_PATH");
    setenv("DSLGEN_PATH", text_format("%s:%s", ledger_short_path(folder), others ? others : ""), 1);
}

int examine_pack(const examination *x)
{
    ledger *l = ledger_new(&x->request, x->pack);
    if (!settings_shipped_name(&x->request, l->files.items[0]))
        put_on_path(l->folder);
    settings_add(l, &x->request, golden_platforms(l), x->platforms);

    int examples = examples_run(l, x->seed);
    algebra_try_instances(l, x->seed);
    golden_job job = {l, x->request, x->seed, x->updates, {0}};
    golden_run_folder(&job);
    for (int i = 0; i < x->specs.count; i++)
        for (int k = 0; k == 0 || k < x->platforms.count; k++)
            golden_exercise(&job, x->specs.items[i],
                            x->platforms.count ? x->platforms.items[k] : "c");

    text_buffer out = {0};
    text_add_format(&out, "Examples: %s.\n", counted(examples, "holds", "hold"));
    summarise_rules(&out, l, x->is_verbose);
    summarise_specs(&out, &job.tally);
    summarise_idle(&out, l, x->is_verbose);
    files_write(NULL, files_text(text_of(&out)));
    return l->failures;
}
