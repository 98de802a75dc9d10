#include "frameworks/generate.h"

#include "apc/instructions.h"
#include "apc/passes.h"
#include "apc/skeletal.h"
#include "cluster/helpers.h"
#include "cluster/passes.h"
#include "frameworks/c_text.h"
#include "frameworks/debug.h"
#include "frameworks/directives.h"
#include "frameworks/emit.h"
#include "frameworks/entry.h"
#include "frameworks/file.h"
#include "frameworks/schedule.h"
#include "frameworks/select.h"
#include "frameworks/skeleton.h"
#include "grid/passes.h"
#include "infer/backchain.h"
#include "infer/formula.h"
#include "infer/queries.h"
#include "infer/waist.h"
#include "pe/partial.h"
#include "sexpr/printer.h"
#include "spec/calls.h"
#include "spec/check.h"
#include "spec/checks.h"
#include "spec/compounds.h"
#include "spec/handles.h"
#include "spec/limits.h"
#include "spec/meaning.h"
#include "spec/operator.h"
#include "spec/platform.h"
#include "spec/shown.h"
#include "spec/source.h"
#include "transform/audit.h"
#include "transform/locate.h"
#include "transform/pack.h"
#include "transform/phase.h"
#include "transform/watch.h"

#include <string.h>

struct generator {
    engine *engine;
    term *statements, *platform, *checked, *function_names;
    const char *spec_name;
    const source_file *platform_file;
    generate_request request;
    engine *runner; /* see generator_runner */
    engine_vector designs;
    c_files files;
    provenance *notes; /* or NULL */
    line_vector lines;
};

static const pass framework_passes[] = {
    {"mark-statements", debug_mark_statements},
    {"schedule-tasks", schedule_tasks},
    {"frame-kernels", entry_frame_kernels},
    {"frame-device-kernels", entry_frame_device_kernels},
    {"frame-cluster-kernels", entry_frame_cluster_kernels},
    {"select-operations", select_operations},
    {"emit-c", emit_c},
    {0},
};

engine *generator_engine(const char *home, text_vector directories)
{
    engine *e = engine_new();
    const declarer *const declarers[] = {
        backchain_declarers, operator_declarers, platform_declarers, instruction_declarers,
        skeleton_declarers,  name_declarers,     formula_declarers};
    const helper *const helpers[] = {infer_helpers,    pe_helpers,     meaning_helpers,
                                     compound_helpers, apc_helpers,    skeletal_helpers,
                                     c_text_helpers,   cluster_helpers};
    const pass *const passes[] = {pe_passes,   spec_passes,    apc_passes,
                                  grid_passes, cluster_passes, framework_passes};
    for (size_t i = 0; i < sizeof declarers / sizeof *declarers; i++)
        engine_add_declarers(e, declarers[i]);
    for (size_t i = 0; i < sizeof helpers / sizeof *helpers; i++)
        engine_add_helpers(e, helpers[i]);
    for (size_t i = 0; i < sizeof passes / sizeof *passes; i++)
        engine_add_passes(e, passes[i]);
    e->facts = facts_new(e);
    for (int i = 0; i < directories.count; i++)
        terms_add(&e->directories, term_string(directories.items[i]));
    e->shipped = text_format("%s/packs", home);
    e->complete_calls = calls_complete;
    pack_load(e, source_read(text_format("%s/packs/core/core.pack", home), NULL));
    namer_end_core(e);
    return e;
}

static const source_file *platform_file(const generate_request *request)
{
    const char *name = request->platform ? request->platform : "native";
    bool is_path = strchr(name, '/') || (request->platform && locate_is_file(name));
    const char *shipped = text_format("%s/platforms/%s%s", request->home, name,
                                      text_ends_with(name, ".exps") ? "" : ".exps");
    if (request->platform_text)
        return source_from_text(is_path ? name : shipped, request->platform_text);
    if (!is_path && !locate_is_file(shipped))
        diag_fail(NULL, "%s is neither a file nor one of the platforms in %s/platforms", name,
                  request->home);
    return source_read(is_path ? name : shipped, NULL);
}

static const char *base_name(const char *path)
{
    return strrchr(path, '/') ? strrchr(path, '/') + 1 : path;
}

static const char *without_extension(const char *name)
{
    const char *dot = strrchr(name, '.');
    return dot && dot > name ? text_copy(name, (size_t)(dot - name)) : name;
}

/* Or one for a part of it. */
static bool has_parameter(const term *program, const char *name)
{
    FOR_OPERANDS (kernel, program)
        FOR_OPERANDS (parameter, kernel->items[KERNEL_PARAMETERS])
            if (text_equal(parameter->items[1]->text, name) ||
                text_starts_with(parameter->items[1]->text, text_format("%s ", name)))
                return true;
    return false;
}

static void check_request(const generator *g, const generate_request *request)
{
    if (request->name && g->checked->count > 2)
        diag_fail(NULL, "--name cannot name the %d kernels of %s", g->checked->count - 1,
                  request->spec->path);
    if (request->name && !text_equal(request->name, generator_function_name(g, 0)))
        diag_fail(NULL, "--name: \"%s\" cannot name a C function; %s could", request->name,
                  generator_function_name(g, 0));
    for (int i = 0; i < request->kept.count; i++)
        if (!has_parameter(g->checked, request->kept.items[i]))
            diag_fail(NULL, "%s has no value called %s", request->spec->path,
                      request->kept.items[i]);
}

static bool has_directives(engine *e)
{
    return backchain_holds(e, LIST(term_symbol("line-directives")));
}

/* Budgets. On an ordinary machine the first lasts under 2 seconds, and both fit in 1 GB. */

static const int64_t checking_work = 600000000, design_work = 2400000000;

typedef struct {
    generator *generator;
    const char *phase;
    int kernel;
    const signature *signature;
    term *program;
} task;

_Noreturn static void refuse(void *context)
{
    const generator *g = ((const task *)context)->generator;
    const engine *e = g->engine;
    const source_position start = {g->request.spec, 0};
    const source_position *where = engine_origin(e, NULL);
    if (!where && g->statements)
        where = term_last(g->statements)->origin;
    if (!where)
        where = &start;
    if (!e->current_phase)
        diag_fail(where, "reading this takes more work than the limit allows");
    diag_fail(where,
              "this spec is too large: in the phase %s, it takes more work than the limit allows; "
              "say what repeats with iterate or forall, or divide it among files",
              e->current_phase->name->text);
}

static void load_and_check(void *context)
{
    generator *g = ((task *)context)->generator;
    const generate_request *request = &g->request;
    engine *e = g->engine;
    g->statements = spec_read(e, request->spec);
    limits_check_statements(g->statements);
    g->platform_file = platform_file(request);
    if (request->ranks)
        backchain_assert(e, LIST(term_symbol("ranks-given")));
    g->platform = platform_attempt(e, g->platform_file);
    pack_check_calls(e);
    audit_rules(e, false);
    calls_check_meanings(e, false);
    if (!g->notes && (request->keep_history || has_directives(e)))
        g->notes = provenance_new();
    if (g->notes)
        provenance_follow(g->notes, e, g->statements);
    for (int i = 0; i < request->disabled.count; i++)
        engine_disable(e, request->disabled.items[i]);
    e->watch = request->watch;
    watch_start(e);
    watch_lap(e->watch, "load", "reading the packs, the spec and the platform");
    limits_check_program(e, phases_run(e, g->statements, "expand"));
    g->checked = phases_run(e, g->statements, phase_of_reference(e));
    g->function_names = emit_kernel_names(namer_new(e, NULL), g->checked);
    check_request(g, request);
}

/* `notes` are those of the file that this makes a part of, or NULL. */
static generator *new_generator(const generate_request *request, provenance *notes)
{
    generator *g = NEW(generator);
    watch_lap(request->watch, NULL, NULL);
    engine *e = g->engine =
        request->core ? request->core : generator_engine(request->home, request->directories);
    g->request = *request;
    g->request.core = NULL;
    g->spec_name = base_name(request->spec->path);
    e->kernel_name = without_extension(g->spec_name);
    e->chosen_name = request->name;
    e->warns_of_overflow = request->warn_overflow;
    e->keeps_history = request->keep_history;
    for (int i = 0; i < request->kept.count; i++)
        terms_add(&e->kept_names, term_symbol(request->kept.items[i]));
    g->notes = notes;
    budget_run(checking_work, load_and_check, refuse, &(task){.generator = g});
    return g;
}

generator *generator_new(const generate_request *request)
{
    return new_generator(request, NULL);
}

int generator_ranks(const generator *g)
{
    enum { USUAL_RANKS = 2 };
    if (g->request.ranks)
        return g->request.ranks;
    return backchain_holds(g->engine, LIST(term_symbol("has-cluster"))) ? USUAL_RANKS : 0;
}

term *generator_platform(const generator *g)
{
    return g->platform;
}

engine *generator_loaded(const generator *g)
{
    return g->engine;
}

int generator_kernel_count(const generator *g)
{
    return g->checked->count - 1;
}

static void find_signature(void *context)
{
    task *t = context;
    generator *g = t->generator;
    term *checked = g->checked->items[t->kernel + 1];
    g->engine->facts = facts_of_kernel(g->engine, checked);
    term *body = shown_remove(meaning_open(g->engine, checked->items[KERNEL_BODY]));
    signature *s = signature_of(g->engine, term_with(checked, KERNEL_BODY, body));
    s->prepared = handles_inputs(s->kernel);
    s->checks = checks_in(body);
    t->signature = s;
}

const signature *generator_signature(generator *g, int kernel)
{
    task t = {g, .kernel = kernel};
    budget_run(design_work, find_signature, refuse, &t);
    return t.signature;
}

const char *generator_function_name(const generator *g, int kernel)
{
    return g->function_names->items[kernel]->text;
}

static void run_phases(void *context)
{
    task *t = context;
    t->program = phases_run(t->generator->engine, t->generator->statements, t->phase);
}

term *generator_phase_result(generator *g, const char *phase_name)
{
    task t = {g, .phase = phase_name};
    budget_run(design_work, run_phases, refuse, &t);
    return t.program;
}

static c_files whole_files(generator *g, const char *title)
{
    engine *e = g->engine;
    PUSH(g->designs, e);
    const term *syntax =
        generator_phase_result(g, e->phases.items[e->phases.count - 1]->name->text);
    c_files files = file_assemble(e, syntax, title, generator_function_name(g, 0));
    watch_lap(e->watch, "print", "the C and its supports");
    return files;
}

static int cross_compiler_count(engine *e)
{
    term *command = term_variable("command", VARIABLE_UNKNOWN, NULL);
    term *package = term_variable("package", VARIABLE_UNKNOWN, NULL);
    return backchain_all(e, QUESTION("compiler", command, package))->count;
}

/* Each architecture gets a design of its own. */
static c_files files_in_parts(generator *g, const term *parts, const char *title)
{
    c_files all = {0};
    FOR_ITEMS (part, parts) {
        generate_request request = g->request;
        request.platform_text = print_term(part->items[1]);
        request.warn_overflow = false;
        generator *own = new_generator(&request, g->notes);
        if (!g->runner || cross_compiler_count(own->engine) < cross_compiler_count(g->runner))
            g->runner = own->engine;
        file_add_part(g->engine, &all, whole_files(own, title), part->items[0]);
        PUSH(g->designs, own->engine);
    }
    return all;
}

static void read_notes(generator *g)
{
    c_files *files = &g->files;
    files->source = provenance_read(g->notes, files->source, &g->lines);
    files->header = provenance_read(g->notes, files->header, &(line_vector){0});
    if (!has_directives(g->engine))
        return;
    const char *name = g->request.file_name;
    if (!name)
        name = CALL(g->engine, "file-name", term_string(without_extension(g->spec_name)))->text;
    files->source = directives_add(files->source, &g->lines, name);
}

static void make_files(void *context)
{
    generator *g = ((task *)context)->generator;
    const char *title =
        CALL(g->engine, "file-comment", term_string(g->spec_name), g->platform)->text;
    const term *parts = platform_parts(g->engine, g->platform);
    g->files = parts->count ? files_in_parts(g, parts, title) : whole_files(g, title);
    if (g->notes)
        read_notes(g);
}

static const c_files *files_of(generator *g)
{
    if (!g->files.source)
        budget_run(design_work, make_files, refuse, &(task){.generator = g});
    return &g->files;
}

engine *generator_runner(generator *g)
{
    files_of(g);
    return g->runner ? g->runner : g->engine;
}

engine_vector generator_designs(generator *g)
{
    files_of(g);
    return g->designs;
}

term *generator_parts(generator *g)
{
    term *parts = platform_parts(g->engine, g->platform);
    return parts->count ? parts : LIST(LIST(term_string(""), g->platform));
}

const char *generator_source(generator *g)
{
    return files_of(g)->source;
}

const char *generator_header(generator *g)
{
    return files_of(g)->header;
}

line_vector generator_lines(generator *g)
{
    files_of(g);
    return g->lines;
}

text_vector generator_link_flags(generator *g)
{
    text_vector flags = {0};
    FOR_ITEMS (flag, files_of(g)->link_flags)
        PUSH(flags, flag->text);
    return flags;
}

text_vector generator_inputs(const generator *g)
{
    term_vector paths = {0};
    terms_add(&paths, term_string(g->request.spec->path));
    terms_add_new(&paths, term_string(g->platform_file->path));
    FOR_ITEMS (path, locate_inputs(g->engine))
        terms_add_new(&paths, path);
    for (int i = 0; i < g->designs.count; i++)
        FOR_ITEMS (path, locate_inputs(g->designs.items[i]))
            terms_add_new(&paths, path);
    text_vector inputs = {0};
    FOR_ITEMS (path, terms_list(&paths))
        PUSH(inputs, path->text);
    return inputs;
}

const char *generator_history(const generator *g)
{
    return rules_history(g->engine);
}
