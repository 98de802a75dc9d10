#include "cli/commands.h"

#include "cli/options.h"
#include "eval/evaluate.h"
#include "run/bind.h"
#include "run/driver.h"
#include "run/fit.h"
#include "run/literal.h"

#include <string.h>

typedef struct {
    const char *name, *value;
} assignment;

typedef struct {
    generate_request request;
    const char *kernel_name;
    bool use_reference;
    VECTOR(assignment) assignments;

    generator *generator;
    int kernel_index;
    const signature *kernel;
    array **arguments;
} job;

/* The command line */

static const char *value_given(const job *j, const char *name)
{
    for (int i = 0; i < j->assignments.count; i++)
        if (text_equal(j->assignments.items[i].name, name))
            return j->assignments.items[i].value;
    return NULL;
}

static void add_assignment(job *j, const char *text)
{
    const char *equals = strchr(text, '=');
    if (!equals || equals == text || !equals[1])
        options_fail("expected NAME=VALUE, but found %s", text);
    assignment given = {text_copy(text, (size_t)(equals - text)), equals + 1};
    if (value_given(j, given.name))
        options_fail("%s is given twice", given.name);
    PUSH(j->assignments, given);
}

static void read_command_line(job *j, const char *program, char **words)
{
    const command_option options[] = {
        {"--kernel", .value = &j->kernel_name}, {"--reference", .flag = &j->use_reference}, {0}};
    text_vector operands = options_read(words, options, &j->request);
    int next = 1;
    if (next < operands.count && !strchr(operands.items[next], '='))
        j->request.platform = operands.items[next++];
    while (next < operands.count)
        add_assignment(j, operands.items[next++]);
    options_complete(&j->request, program, operands.items[0]);
}

/* The kernel */

static int choose_kernel(const job *j)
{
    int count = generator_kernel_count(j->generator);
    if (count == 1 && !j->kernel_name)
        return 0;
    text_buffer names = {0};
    for (int i = 0; i < count; i++) {
        const char *name = generator_signature(j->generator, i)->name;
        if (j->kernel_name && text_equal(name, j->kernel_name))
            return i;
        text_add_format(&names, "%s%s", i ? ", " : "", name);
    }
    const char *spec = j->request.spec->path;
    if (j->kernel_name)
        diag_fail(NULL, "%s has no kernel %s; it has %s", spec, j->kernel_name, text_of(&names));
    diag_fail(NULL, "%s has the kernels %s; pick one with --kernel", spec, text_of(&names));
}

static void load_kernel(void *context)
{
    job *j = context;
    j->generator = generator_new(&j->request);
    j->kernel_index = choose_kernel(j);
    j->kernel = generator_signature(j->generator, j->kernel_index);
}

static text_speller nearest_parameter(const signature *kernel, const char *name)
{
    text_speller speller = {.wanted = name};
    for (int i = 0; i < kernel->parameters.count; i++)
        text_offer(&speller, kernel->parameters.items[i].name);
    return speller;
}

static _Noreturn void refuse_name(const signature *kernel, const char *name)
{
    text_buffer names = {0};
    for (int i = 0; i < kernel->parameters.count; i++)
        text_add_format(&names, "%s%s", i ? ", " : "", kernel->parameters.items[i].name);
    text_speller speller = nearest_parameter(kernel, name);
    diag_fail(NULL, "%s is not among the parameters of %s (%s)%s", name, kernel->name,
              text_of(&names), text_hint(&speller));
}

/* Only the generator knows the intermediates, so it is asked again, with one more to keep. */
static void keep_intermediate(job *j, const assignment *given)
{
    const signature *before = j->kernel;
    if (!format_names_file(given->value))
        refuse_name(before, given->name);
    PUSH(j->request.kept, given->name);
    const char *error = diag_catch(load_kernel, j);
    if (error && !nearest_parameter(before, given->name).best)
        diag_rethrow(error);
    if (error || bind_find(j->kernel, given->name) < 0)
        refuse_name(before, given->name);
}

/* Inputs */

static void warn_of_changes(const parameter *p, array_file file, const text_buffer *changes)
{
    if (changes->length)
        diag_warn(NULL, "%s=%s: %s", p->name, file.path, text_of(changes));
}

static array *read_input(const parameter *p, const char *value)
{
    if (p->role == PARAMETER_SIZE)
        return literal_read(p, value);
    bool looks_inline = p->rank == 0 || value[strspn(value, " \t\n")] == '[';
    if (looks_inline && !format_names_file(value))
        return literal_read(p, value);
    array_file file = format_file(value);
    text_buffer changes = {0};
    array *fitted = fit_input(format_read(file), file, p, &changes);
    warn_of_changes(p, file, &changes);
    return fitted;
}

static void read_inputs(job *j)
{
    j->arguments = NEW_ARRAY(array *, j->kernel->parameters.count);
    for (int i = 0; i < j->kernel->parameters.count; i++) {
        const parameter *p = &j->kernel->parameters.items[i];
        const char *value = value_given(j, p->name);
        if (value && p->role != PARAMETER_OUTPUT)
            j->arguments[i] = read_input(p, value);
    }
}

/* Outputs */

/* Done before the run, which may be long. A run must leave something: a file or a printed line. */
static void check_outputs(const job *j)
{
    const char *first_unsaved = NULL;
    bool has_result = false;
    for (int i = 0; i < j->kernel->parameters.count; i++) {
        const parameter *p = &j->kernel->parameters.items[i];
        const char *value = value_given(j, p->name);
        if (p->role != PARAMETER_OUTPUT)
            continue;
        has_result |= value || p->rank == 0;
        if (value) {
            array_file file = format_file(value);
            options_check_output(&j->request, file.path);
            fit_check_output(j->arguments[i], file, p);
        } else if (!first_unsaved) {
            first_unsaved = p->name;
        }
    }
    if (first_unsaved && !has_result)
        diag_fail(NULL, "the output %s has no file; give it as %s=FILE", first_unsaved,
                  first_unsaved);
}

static void add_file(file_outputs *files, const parameter *p, array *result, array_file file)
{
    text_buffer changes = {0};
    const array *fitted = fit_output(result, file, p, &changes);
    warn_of_changes(p, file, &changes);
    files_add(files, file.path, file.format->encode(file.path, fitted));
}

static void write_outputs(const job *j)
{
    file_outputs files = {0};
    text_buffer lines = {0};
    for (int i = 0; i < j->kernel->parameters.count; i++) {
        const parameter *p = &j->kernel->parameters.items[i];
        const char *value = value_given(j, p->name);
        if (p->role == PARAMETER_OUTPUT && value)
            add_file(&files, p, j->arguments[i], format_file(value));
        else if (p->role == PARAMETER_OUTPUT && p->rank == 0)
            text_add_format(&lines, "%s=%s\n", p->name, literal_of_element(j->arguments[i], 0));
    }
    if (lines.length)
        files_add(&files, NULL, files_text(text_of(&lines)));
    files_write_all(&files);
}

void command_run(const char *program, char **words)
{
    job j = {0};
    read_command_line(&j, program, words);
    load_kernel(&j);
    for (int i = 0; i < j.assignments.count; i++)
        if (bind_find(j.kernel, j.assignments.items[i].name) < 0)
            keep_intermediate(&j, &j.assignments.items[i]);

    read_inputs(&j);
    bind_arguments(j.kernel, j.arguments);
    check_outputs(&j);
    if (j.use_reference) {
        evaluate_kernel(j.kernel, j.arguments);
    } else {
        driver_code code = driver_code_of(j.generator, j.kernel_index);
        driver_call_once(&code, j.arguments);
    }
    write_outputs(&j);
}
