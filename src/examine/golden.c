#include "examine/golden.h"

#include "examine/algebra.h"
#include "examine/settings.h"
#include "infer/backchain.h"
#include "run/compare.h"
#include "run/files.h"
#include "run/process.h"
#include "sexpr/progress.h"
#include "transform/locate.h"

#include <string.h>

static const char *folder_of(const ledger *l)
{
    return ledger_short_path(text_format("%s/tests", l->folder));
}

text_vector golden_platforms(const ledger *l)
{
    return ledger_list(folder_of(l), ".exps");
}

/* Differences */

typedef struct {
    const char *path, *text;
    const char *directory, *difference;
} diff_job;

static void run_diff(void *context)
{
    diff_job *j = context;
    const char *fresh = text_format("%s/fresh", j->directory);
    const char *log = text_format("%s/log", j->directory);
    files_write(fresh, files_text(j->text));
    const char *words[] = {"diff", "-a",        "-u", "-L",    j->path,
                           "-L",   "generated", "--", j->path, fresh};
    text_vector command = {words, sizeof words / sizeof *words, 0};
    process_result result = process_run(&command, (text_vector){0}, log);
    j->difference = result.start_error
                        ? text_format("  cannot start diff: %s\n", strerror(result.start_error))
                        : files_read(log).bytes;
}

static void remove_directory(void *context)
{
    files_remove_directory(((diff_job *)context)->directory);
}

static const char *unified_diff(const char *path, const char *text)
{
    diff_job j = {path, text, files_make_directory(NULL), NULL};
    process_protect(run_diff, remove_directory, &j);
    return j.difference;
}

/* One spec */

typedef struct {
    golden_job *job;
    const char *spec, *platform;
    const char *stem; /* of its golden files; NULL if it has none */
    generator *generator;
    const driver_code *code;
    bool is_wrong, is_checked;
} spec_run;

static bool holds_text(const char *path, const char *text)
{
    file_content old = locate_is_file(path) ? files_read(path) : (file_content){0};
    return old.bytes && old.length == strlen(text) && memcmp(old.bytes, text, old.length) == 0;
}

static void compare_file(const spec_run *r, const char *path, const char *text,
                         file_outputs *changed)
{
    golden_job *job = r->job;
    if (holds_text(path, text))
        job->tally.matched++;
    else if (job->updates)
        files_add(changed, path, files_text(text));
    else if (!locate_is_file(path))
        ledger_fail(job->ledger, "%s: there is no golden file %s; --update writes it", r->spec,
                    path);
    else
        ledger_fail(job->ledger, "%s: the output has changed; --update accepts it:\n%s", r->spec,
                    unified_diff(path, text));
}

static const char *source_ending(engine *e)
{
    const term *name = backchain_which(e, LIST(term_symbol("source-name")));
    return name && name->kind == TERM_STRING && strrchr(name->text, '.') ? strrchr(name->text, '.')
                                                                         : ".c";
}

static void compare_files(const spec_run *r)
{
    generator *g = r->generator;
    file_outputs changed = {0};
    const char *header = text_format("%s.h", r->stem);
    compare_file(r, text_format("%s%s", r->stem, source_ending(generator_runner(g))),
                 generator_source(g), &changed);
    if (locate_is_file(header))
        compare_file(r, header, generator_header(g), &changed);
    if (r->is_wrong)
        return;
    files_write_all(&changed);
    r->job->tally.updated += changed.count;
    for (int i = 0; i < changed.count; i++)
        text_add_format(&r->job->tally.notes, "  %s is written\n", changed.items[i].path);
}

static void check_kernels(const driver *d, void *context)
{
    spec_run *r = context;
    int number = 0;
    r->is_checked = true;
    for (const driver_code *code = r->code; code; code = code->next) {
        comparison result =
            compare_kernel(d, code->kernel, number++, r->job->seed, COMPARE_BRIEFLY);
        r->is_wrong |= result.difference != NULL;
        r->is_checked &= result.calls > 0;
        if (result.difference)
            ledger_fail(r->job->ledger, "%s: the code for %s differs from the evaluator:\n  %s",
                        r->spec, code->kernel->name, result.difference);
    }
}

static void check_code(spec_run *r)
{
    golden_tally *tally = &r->job->tally;
    const char *why_not = settings_why_not_run(generator_runner(r->generator));
    if (!why_not) {
        r->code = driver_code_of_all(r->generator);
        driver_with(r->code, check_kernels, r);
        why_not = r->is_checked || r->is_wrong
                      ? NULL
                      : "no input that was drawn is valid and small enough";
    }
    if (why_not)
        text_add_format(&tally->notes, "  %s was not run: %s\n", r->spec, why_not);
    tally->agreed += !why_not && !r->is_wrong;
}

static bool uses_pack(const ledger *l, engine_vector engines)
{
    for (int k = 0; k < engines.count; k++)
        for (int i = 0; i < l->files.count; i++)
            if (ledger_is_loaded(engines.items[k], l->files.items[i]))
                return true;
    return false;
}

static void count_firings(ledger *l, const engine *e)
{
    for (int i = 0; i < e->rules.count; i++) {
        standing *s = ledger_standing(l, e->rules.items[i]);
        if (s)
            s->firings += *e->rules.items[i]->firings;
    }
}

static void run_spec(void *context)
{
    spec_run *r = context;
    golden_job *job = r->job;
    generate_request request = job->request;
    request.spec = source_read(r->spec, NULL);
    request.platform = r->platform;
    request.keep_history = true;
    r->generator = generator_new(&request);
    engine_vector engines = generator_designs(r->generator);
    if (!uses_pack(job->ledger, engines)) {
        text_add_format(&job->tally.notes,
                        "  %s is left out: neither it nor its platform uses the pack\n", r->spec);
        return;
    }
    job->tally.generated++;
    for (int k = 0; k < engines.count; k++) {
        count_firings(job->ledger, engines.items[k]);
        algebra_try_history(job->ledger, engines.items[k], job->seed);
    }
    if (r->stem) {
        check_code(r);
        compare_files(r);
    }
}

static void run_or_report(spec_run r)
{
    progress_task("testing %s", r.spec);
    const char *error = diag_catch(run_spec, &r);
    if (error)
        ledger_fail(r.job->ledger, "%s fails on %s:\n%s", r.spec, r.platform, error);
}

void golden_run_folder(golden_job *job)
{
    text_vector specs = ledger_list(folder_of(job->ledger), ".ins");
    for (int i = 0; i < specs.count; i++) {
        const char *stem = text_copy(specs.items[i], strlen(specs.items[i]) - strlen(".ins"));
        const char *platform = text_format("%s.exps", stem);
        if (!locate_is_file(platform))
            platform = text_format("%s/platforms/c.exps", job->request.home);
        run_or_report((spec_run){job, specs.items[i], platform, .stem = stem});
    }
}

void golden_exercise(golden_job *job, const char *spec, const char *platform)
{
    run_or_report((spec_run){job, spec, platform, .stem = NULL});
}
