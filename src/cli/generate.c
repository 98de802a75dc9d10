#include "cli/commands.h"

#include "cli/depfile.h"
#include "cli/options.h"
#include "run/files.h"
#include "sexpr/printer.h"

#include <stdio.h>
#include <string.h>

/* x.h for x.c or x.cu. NULL for standard output or another stream, which has no place beside it. */
static const char *header_path(const char *source)
{
    if (!source || files_is_stream(source))
        return NULL;
    if (text_ends_with(source, ".h"))
        options_fail("-o names the C file, as in -o x.c; x.h is written beside it");
    const char *dot = strrchr(source, '.');
    bool has_extension = dot && (text_equal(dot, ".c") || text_equal(dot, ".cu"));
    return text_format("%s.h", has_extension ? text_copy(source, (size_t)(dot - source)) : source);
}

typedef struct {
    bool is_wanted, has_empty_rules;
    const char *path;
    text_vector targets;
} depfile_options;

/* x.c.d, since x.d is what the C compiler writes for x.o. NULL if none is wanted. */
static const char *depfile_path(const depfile_options *d, const char *output)
{
    if (!d->is_wanted && !d->path) {
        if (d->has_empty_rules || d->targets.count)
            options_fail("%s needs -MD", d->has_empty_rules ? "-MP" : "-MT");
        return NULL;
    }
    if (!output || files_is_stream(output))
        options_fail("a dependency file needs an output file, as in -o x.c");
    return d->path ? d->path : text_format("%s.d", output);
}

static text_vector paths_of(const file_outputs *files)
{
    text_vector paths = {0};
    for (int i = 0; i < files->count; i++)
        if (files->items[i].path && !files_is_stream(files->items[i].path))
            PUSH(paths, files->items[i].path);
    return paths;
}

static void refuse_to_replace(text_vector inputs, text_vector outputs)
{
    for (int i = 0; i < outputs.count; i++)
        for (int k = 0; k < inputs.count; k++)
            if (files_are_same(outputs.items[i], inputs.items[k]))
                diag_fail(NULL, "%s is one of the inputs; write the output somewhere else",
                          outputs.items[i]);
}

static void command_generate(const char *program, char **words)
{
    generate_request request = {0};
    const char *output = NULL;
    const char *phase = NULL;
    depfile_options d = {0};
    const command_option options[] = {{"-o", .value = &output},
                                      {"--name", .value = &request.name},
                                      {"--dump", .value = &phase},
                                      {"--history", .flag = &request.keep_history},
                                      {"-MD", .flag = &d.is_wanted},
                                      {"-MF", .value = &d.path},
                                      {"-MT", .values = &d.targets},
                                      {"-MP", .flag = &d.has_empty_rules},
                                      {0}};
    text_vector operands = options_read(words, options, &request);
    if (operands.count > 2)
        options_fail("expected a spec and a platform, but %s follows them", operands.items[2]);
    request.platform = operands.count == 2 ? operands.items[1] : NULL;
    if (output && text_equal(output, "-"))
        output = NULL;
    const char *header = phase ? NULL : header_path(output);
    const char *depfile = depfile_path(&d, output);
    request.file_name = header ? output : NULL;

    options_complete(&request, program, operands.items[0]);
    if (output)
        options_check_output(&request, output);
    if (header)
        options_check_output(&request, header);

    generator *g = generator_new(&request);
    const char *text = phase ? print_pretty(generator_phase_result(g, phase)) : generator_source(g);
    file_outputs files = {0};
    files_add(&files, output, files_text(text));
    if (header)
        files_add(&files, header, files_text(generator_header(g)));
    text_vector inputs = generator_inputs(g);
    if (depfile) {
        text_vector targets = d.targets.count ? d.targets : paths_of(&files);
        files_add(&files, depfile, files_text(depfile_text(targets, inputs, d.has_empty_rules)));
    }
    refuse_to_replace(inputs, paths_of(&files));
    if (request.keep_history)
        fputs(generator_history(g), stderr);
    files_update_all(&files);
}

const command generate_command = {
    NULL,
    "SPEC [PLATFORM] [OPTION...]",
    "dslgen SPEC prints the C.\n"
    "  -o FILE.c        write FILE.c and FILE.h instead, where they would change\n"
    "  --name NAME      name the function; by default it is named after the spec\n"
    "  --dump PHASE     print the program as it stands after a phase, not the C\n"
    "  --history        list the rules that fired, on standard error\n"
    "  -MD              also write FILE.c.d, which tells make or ninja the inputs\n"
    "  -MF FILE         write that to FILE\n"
    "  -MT TARGET       name TARGET in it, not the outputs; may be repeated\n"
    "  -MP              add an empty rule for each input, so that one may be removed\n",
    command_generate,
};
