#include "cli/commands.h"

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

static void command_generate(const char *program, char **words)
{
    generate_request request = {0};
    const char *output = NULL;
    const char *phase = NULL;
    const command_option options[] = {{"-o", .value = &output},
                                      {"--name", .value = &request.name},
                                      {"--dump", .value = &phase},
                                      {"--history", .flag = &request.keep_history},
                                      {0}};
    text_vector operands = options_read(words, options, &request);
    if (operands.count > 2)
        options_fail("expected a spec and a platform, but %s follows them", operands.items[2]);
    request.platform = operands.count == 2 ? operands.items[1] : NULL;
    if (output && text_equal(output, "-"))
        output = NULL;
    const char *header = phase ? NULL : header_path(output);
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
    if (request.keep_history)
        fputs(generator_history(g), stderr);
    files_write_all(&files);
}

const command generate_command = {
    NULL,
    "SPEC [PLATFORM] [OPTION...]",
    "dslgen SPEC prints the C.\n"
    "  -o FILE.c        write FILE.c and FILE.h instead\n"
    "  --name NAME      name the function; by default it is named after the spec\n"
    "  --dump PHASE     print the program as it stands after a phase, not the C\n"
    "  --history        list the rules that fired, on standard error\n",
    command_generate,
};
