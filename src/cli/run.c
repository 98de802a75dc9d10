#include "cli/commands.h"

#include "cli/call.h"
#include "eval/evaluate.h"
#include "formats/fit.h"
#include "run/bind.h"
#include "run/driver.h"
#include "run/literal.h"

#include <string.h>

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
    PUSH(c->request.kept, given->name);
    const char *error = diag_catch(load_kernel, c);
    if (error && !strstr(error, "has no value called") &&
        !call_nearest_parameter(before, given->name).best)
        diag_rethrow(error);
    if (error || bind_find(c->kernel, given->name) < 0)
        call_refuse_name(before, given->name);
}

/* Outputs */

/* A run must leave something: a file or a printed line. */
static void check_output_paths(void *context)
{
    const call *c = context;
    const char *first_unsaved = NULL;
    bool has_result = false;
    for (int i = 0; i < c->kernel->parameters.count; i++) {
        const parameter *p = &c->kernel->parameters.items[i];
        const char *value = call_value_given(c, p->name);
        if (p->role != PARAMETER_OUTPUT)
            continue;
        has_result |= value || p->rank == 0;
        if (value) {
            options_check_output(&c->request, format_file(value).path);
            files_check_writable(format_file(value).path);
        } else if (!first_unsaved) {
            first_unsaved = p->name;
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
    bind_arguments(c->kernel, c->arguments);
}

/* Done before the run, which may be long. A mistake in the inputs hides none in the outputs. */
static void prepare_arguments(call *c)
{
    const char *in_inputs = diag_catch(bind_inputs, c);
    const char *in_outputs = diag_catch(check_output_paths, c);
    if (in_inputs || in_outputs)
        diag_rethrow(text_format("%s%s", in_inputs ? in_inputs : "", in_outputs ? in_outputs : ""));
    for (int i = 0; i < c->kernel->parameters.count; i++) {
        const parameter *p = &c->kernel->parameters.items[i];
        if (p->role == PARAMETER_OUTPUT && call_value_given(c, p->name)) {
            transfer t = call_transfer(c, p);
            format_require_library(&t);
            fit_check_output(&t, c->arguments[i]);
        }
    }
}

static void add_file(file_outputs *files, transfer t, const array *result)
{
    files_add(files, t.file.path, format_encode(&t, fit_output(&t, result)));
    call_warn_of_changes(&t);
}

static void write_outputs(call *c)
{
    file_outputs files = {0};
    text_buffer lines = {0};
    for (int i = 0; i < c->kernel->parameters.count; i++) {
        const parameter *p = &c->kernel->parameters.items[i];
        const char *value = call_value_given(c, p->name);
        if (p->role == PARAMETER_OUTPUT && value)
            add_file(&files, call_transfer(c, p), c->arguments[i]);
        else if (p->role == PARAMETER_OUTPUT && p->rank == 0)
            text_add_format(&lines, "%s=%s\n", p->name, literal_of_element(c->arguments[i], 0));
    }
    if (lines.length)
        files_add(&files, NULL, files_text(text_of(&lines)));
    files_write_all(&files);
}

static void command_run(const char *program, char **words)
{
    call c = {0};
    bool use_reference = false;
    const command_option options[] = {
        {"--kernel", .value = &c.kernel_name}, {"--reference", .flag = &use_reference}, {0}};
    call_read_command_line(&c, program, words, options);
    call_load_kernel(&c);
    for (int i = 0; i < c.assignments.count; i++)
        if (bind_find(c.kernel, c.assignments.items[i].name) < 0)
            keep_intermediate(&c, &c.assignments.items[i]);

    prepare_arguments(&c);
    if (use_reference) {
        evaluate_kernel(c.kernel, c.arguments);
    } else {
        driver_code code = driver_code_of(c.generator, c.kernel_index);
        driver_call_once(&code, c.arguments);
    }
    write_outputs(&c);
}

const command run_command = {
    "run",
    "SPEC [PLATFORM] NAME=VALUE... [OPTION...]",
    "dslgen run compiles the C and calls it, and prints the scalar outputs.\n"
    "  NAME=FILE        an input, an output, or an intermediate to save: PNG, JPEG,\n"
    "                   TIFF, Netpbm, .npy, CSV, WAV or .raw, perhaps with .gz. The\n"
    "                   format and its settings may go in front: png:/dev/stdout,\n"
    "                   csv,header:a.txt, wav,rate=8000:b.wav, tif,page=2:a.tif\n"
    "  NAME=VALUE       an input such as 1.5 or \"[[1 2] [3 4]]\", or a size\n"
    "  --kernel NAME    pick one of several kernels\n"
    "  --reference      use the reference evaluator, which needs no compiler\n",
    command_run,
};
