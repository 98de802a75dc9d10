#include "cli/commands.h"

#include "cli/backdrops.h"
#include "cli/call.h"
#include "eval/evaluate.h"
#include "formats/fit.h"
#include "formats/numbered.h"
#include "formats/regions.h"
#include "run/bind.h"
#include "run/driver.h"
#include "run/notation.h"
#include "run/process.h"
#include "sexpr/progress.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

static void load_kernel(void *context)
{
    call_load_kernel(context);
}

/* Only the generator knows the intermediates, so it is asked again, with one more to keep. */
static void keep_intermediate(call *c, const assignment *given)
{
    const signature *before = c->kernel;
    if (!format_names_file(given->value))
        call_refuse_name(before, given->name);
    backdrops_refuse_saving(c, given->name);
    PUSH(c->request.kept, given->name);
    const char *error = diag_catch(load_kernel, c);
    if (error && !strstr(error, "has no value called") &&
        !call_nearest_parameter(before, given->name).best)
        diag_rethrow(error);
    if (error || call_find(c->kernel, given->name) < 0)
        call_refuse_name(before, given->name);
}

/* Outputs */

/* A record with a field of several axes is no table. Like such an array, it is only ever saved. */
static bool is_printed_record(const signature *kernel, const parameter *p)
{
    if (!p->record || p->structure)
        return false;
    for (int i = 0; i < kernel->parameters.count; i++) {
        const parameter *field = &kernel->parameters.items[i];
        if (field->record && text_equal(field->record, p->record) && notation_rank(field) > 1)
            return false;
    }
    return true;
}

/* A run must leave something: a file or a printed line. */
static void check_output_paths(void *context)
{
    const call *c = context;
    const char *first_unsaved = NULL;
    bool has_result = false;
    for (int i = 0; i < c->kernel->parameters.count; i++) {
        const parameter *p = &c->kernel->parameters.items[i];
        if (p->role != PARAMETER_OUTPUT)
            continue;
        const char *value = call_value_for(c, p);
        has_result |= value || is_printed_record(c->kernel, p) ||
                      notation_rank(p) <= (p->notation != NOTATION_PLAIN);
        if (value) {
            options_check_output(&c->request, format_file(value).path);
            files_check_writable(format_file(value).path);
        } else if (!first_unsaved) {
            first_unsaved = p->record ? p->record : p->name;
        }
    }
    if (first_unsaved && !has_result)
        diag_fail(NULL, "the output %s has no file; give it as %s=FILE", first_unsaved,
                  first_unsaved);
}

static void bind_inputs(void *context)
{
    call *c = context;
    call_read_inputs(c);
    bind_shapes(c->kernel, c->arguments);
}

static void check_numbered(const call *c, int index, const transfer *t)
{
    transfer row = numbered_transfer(t, 0);
    if (!call_value_given(c, t->declared->name) && !t->file.format->encode_fields)
        codec_fail(t, "numbered files take one field each, as in %s=%s", t->declared->name,
                   t->file.path);
    fit_check_output(&row, numbered_row(c->arguments[index], 0));
}

/* An output gets a region of a file if the ranks can write it there, and otherwise memory. */
static void make_room(call *c, int index)
{
    const parameter *p = &c->kernel->parameters.items[index];
    if (c->uses_regions && p->role == PARAMETER_OUTPUT && call_value_given(c, p->name)) {
        transfer t = call_transfer(c, p);
        if (regions_suit_output(&t))
            regions_reserve(&t, c->arguments[index]);
        call_warn_of_changes(&t);
    }
    if (!c->arguments[index]->region)
        c->arguments[index] = bind_new_array(c->kernel, c->arguments, index);
}

/* Done before the run, which may be long. A mistake in the inputs hides none in the outputs. */
static void prepare_inputs(call *c)
{
    const char *in_inputs = diag_catch(bind_inputs, c);
    const char *in_outputs = diag_catch(check_output_paths, c);
    if (in_inputs || in_outputs)
        diag_rethrow(text_format("%s%s", in_inputs ? in_inputs : "", in_outputs ? in_outputs : ""));
}

static void prepare_outputs(call *c)
{
    for (int i = 0; i < c->kernel->parameters.count; i++)
        if (!c->arguments[i]->data && !c->arguments[i]->region)
            make_room(c, i);
    for (int i = 0; i < c->kernel->parameters.count; i++) {
        const parameter *p = &c->kernel->parameters.items[i];
        const char *value = p->role == PARAMETER_OUTPUT ? call_value_for(c, p) : NULL;
        if (!value)
            continue;
        transfer t = call_transfer(c, p);
        format_require_library(&t);
        if (numbered_is_pattern(t.file.path))
            check_numbered(c, i, &t);
        else if (call_table_at(c, i, value).count)
            table_require_fit(&t, call_table_at(c, i, value));
        else if (call_value_given(c, p->name) && !p->capacity) /* whose shape is not yet known */
            fit_check_output(&t, c->arguments[i]);
    }
}

static void warn_of_overflow(const parameter *p, const array *result)
{
    int64_t count = 0;
    for (int64_t i = 0; i < result->count && p->notation == NOTATION_DECIMAL; i++)
        count += notation_is_beyond(p, array_get(result, i).integer);
    if (count)
        diag_warn(NULL,
                  "%s is infinite in %" PRId64 " of %" PRId64 " values: too large for %s, divided "
                  "by zero, or the extreme of nothing",
                  p->name, count, result->count, notation_type_name(p));
}

typedef struct {
    file_outputs files;
    VECTOR(file_fields) shared; /* those of each file that takes several arrays, until all are in */
} saver;

static void save_array(saver *s, transfer *t, const array *values)
{
    if (!t->file.format->encode_fields) {
        files_add(&s->files, t->file.path, format_write_output(t, values));
        return;
    }
    int at = 0;
    while (at < s->shared.count &&
           (!text_equal(s->shared.items[at].items->transfer.file.path, t->file.path) ||
            s->shared.items[at].items->transfer.file.format != t->file.format))
        at++;
    if (at == s->shared.count)
        PUSH(s->shared, (file_fields){0});
    PUSH(s->shared.items[at], ((file_field){*t, values}));
}

/* One warning stands for all the files. */
static void save_rows(saver *s, transfer *t, const array *values)
{
    if (!values->extents[0])
        codec_note(t, "it has no rows, so no file is written");
    for (int64_t k = 0; k < values->extents[0]; k++) {
        transfer row = numbered_transfer(t, k);
        save_array(s, &row, numbered_row(values, k));
        t->changes = t->changes.length ? t->changes : row.changes;
    }
}

static void add_file(saver *s, call *c, int index, const char *value)
{
    const parameter *p = &c->kernel->parameters.items[index];
    transfer t = call_transfer(c, p);
    t.backdrop = backdrop_of_file(c, t.file.path);
    table columns = call_table_at(c, index, value);
    const structure *whole = structure_output_at(c->kernel, c->arguments, index);
    if (c->arguments[index]->region)
        PUSH(s->files, regions_output(&t, c->arguments[index]));
    else if (numbered_is_pattern(t.file.path))
        save_rows(s, &t, c->arguments[index]);
    else if (whole && call_value_given(c, p->record))
        files_add(&s->files, t.file.path, format_encode_structure(&t, whole));
    else if (columns.count)
        files_add(&s->files, t.file.path, format_encode_table(&t, columns));
    else if (call_value_given(c, p->name) || t.file.format->encode_fields)
        save_array(s, &t, c->arguments[index]);
    call_warn_of_changes(&t);
}

static bool has_saved_field(const call *c, table t)
{
    for (int i = 0; i < t.count; i++)
        if (call_value_for(c, &t.fields[i]))
            return true;
    return false;
}

/* A table that is printed alone is plain CSV. Among other outputs it comes last, under its name. */
static const char *printed_outputs(const call *c)
{
    text_buffer text = {0};
    VECTOR(table) tables = {0};
    for (int i = 0; i < c->kernel->parameters.count; i++) {
        const parameter *p = &c->kernel->parameters.items[i];
        if (p->role != PARAMETER_OUTPUT || call_value_for(c, p) ||
            (p->record && !is_printed_record(c->kernel, p)))
            continue;
        table columns = call_table_at(c, i, NULL);
        if (columns.count && !has_saved_field(c, columns))
            PUSH(tables, columns);
        else if (!p->record && notation_rank(p) == 0)
            text_add_format(&text, "%s=%s\n", p->name, call_literal(c, i));
    }
    for (int k = 0; k < tables.count; k++) {
        const table *t = &tables.items[k];
        if (text.length || tables.count > 1)
            text_add_format(&text, "%s%s:\n", text.length ? "\n" : "", table_name(*t));
        transfer printing = {format_file("csv:standard output"), t->fields, .is_writing = true};
        text_add(&text,
                 table_write(&printing, structures_table_to_write(&c->structures, *t)).bytes);
    }
    return text_of(&text);
}

static void write_outputs(call *c)
{
    saver s = {0};
    for (int i = 0; i < c->kernel->parameters.count; i++) {
        const parameter *p = &c->kernel->parameters.items[i];
        if (p->role != PARAMETER_OUTPUT)
            continue;
        warn_of_overflow(p, c->arguments[i]);
        if (call_value_for(c, p))
            add_file(&s, c, i, call_value_for(c, p));
    }
    for (int i = 0; i < s.shared.count; i++)
        files_add(&s.files, s.shared.items[i].items->transfer.file.path,
                  format_encode_fields(&s.shared.items[i]));
    const char *printed = printed_outputs(c);
    if (*printed)
        files_add(&s.files, NULL, files_text(printed));
    files_write_all(&s.files);
}

typedef struct {
    call *call;
    bool tells_bytes;
} job;

static void call_kernel(const driver *d, void *context)
{
    const job *j = context;
    driver_call(d, 0, j->call->arguments);
    if (j->tells_bytes) {
        progress_erase();
        fprintf(stderr, "bytes sent: %" PRId64 "\n", driver_bytes_sent(d));
    }
}

static void run_compiled(void *context)
{
    call *c = ((job *)context)->call;
    prepare_outputs(c);
    driver_code code = driver_code_of(c->generator, c->kernel_index);
    driver_with(&code, call_kernel, context);
    write_outputs(c);
}

static void remove_reserved_files(void *context)
{
    const call *c = ((job *)context)->call;
    for (int i = 0; i < c->kernel->parameters.count; i++)
        if (c->kernel->parameters.items[i].role == PARAMETER_OUTPUT && c->arguments[i]->region)
            unlink(c->arguments[i]->region->path);
}

static void command_run(const char *program, char **words)
{
    call c = {0};
    bool use_reference = false, tells_bytes = false;
    const char *ranks = NULL;
    const command_option options[] = {{"--kernel", .value = &c.kernel_name},
                                      {"--reference", .flag = &use_reference},
                                      {"--ranks", .value = &ranks},
                                      {"--bytes-sent", .flag = &tells_bytes},
                                      {0}};
    call_read_command_line(&c, program, words, options);
    c.request.ranks = options_ranks(ranks, NULL);
    if (use_reference && (ranks || tells_bytes))
        options_fail("--reference is one process, so it cannot go with %s",
                     ranks ? "--ranks" : "--bytes-sent");
    call_load_kernel(&c);
    if (tells_bytes && !generator_ranks(c.generator))
        options_fail("--bytes-sent needs a cluster; add --ranks N");
    for (int i = 0; i < c.assignments.count; i++)
        if (call_find(c.kernel, c.assignments.items[i].name) < 0)
            keep_intermediate(&c, &c.assignments.items[i]);
    backdrops_keep(&c);

    c.uses_regions = !use_reference && generator_ranks(c.generator);
    prepare_inputs(&c);
    job j = {&c, tells_bytes};
    if (use_reference) {
        prepare_outputs(&c);
        evaluate_kernel(c.kernel, c.arguments);
        write_outputs(&c);
    } else if (c.uses_regions) {
        process_protect(run_compiled, remove_reserved_files, &j);
    } else {
        run_compiled(&j);
    }
}

const command run_command = {
    "run",
    "SPEC [PLATFORM] NAME=VALUE... [OPTION...]",
    "dslgen run compiles the C and calls it, and prints the scalars and tables\n"
    "that are given no file.\n"
    "  NAME=FILE        an input, an output, or an intermediate to save: PNG, JPEG,\n"
    "                   TIFF, Netpbm, .npy, CSV, WAV or .raw, perhaps with .gz. The\n"
    "                   format and its settings may go in front: png:/dev/stdout,\n"
    "                   csv,header:a.txt, wav,rate=8000:b.wav, tif,page=2:a.tif\n"
    "                   A table is CSV or TPC-H's .tbl. Some columns of either may be\n"
    "                   chosen: a.csv:1-4, a.csv:age,height, or a.csv:-class\n"
    "                   A mesh is Gmsh's .msh. Outputs that name one .vtk or .vtu file\n"
    "                   are saved there together, as fields on the mesh.\n"
    "                   frames=heat-%04d.png writes a file for each row of an output.\n"
    "  NAME=VALUE       an input such as 1.5, 1995-03-15, BUILDING or\n"
    "                   \"[[1 2] [3 4]]\", or a size\n"
    "  --kernel NAME    pick one of several kernels\n"
    "  --ranks N        run on N ranks of MPI, adding (Cluster MPI) to the platform\n"
    "                   if need be; the default for a platform that has it is 2\n"
    "  --bytes-sent     print how many bytes of arrays the ranks sent each other\n"
    "  --reference      use the reference evaluator, which needs no compiler\n",
    command_run,
};
