#include "cli/commands.h"

#include "cli/measure.h"
#include "run/choices.h"
#include "run/tune.h"

/* Done before the search, which may be long. */
static void check_output(const call *c, const char *path)
{
    options_check_output(&c->request, path);
    for (int i = 0; i < c->assignments.count; i++) {
        const assignment *given = &c->assignments.items[i];
        if (format_names_file(given->value) && !files_is_stream(path) &&
            files_are_same(path, format_file(given->value).path))
            diag_fail(NULL, "%s is the input %s; write the output somewhere else", path,
                      given->name);
    }
    files_check_writable(path);
}

static const char *outcome(tune_result result)
{
    const char *start = timing_text(result.start_seconds);
    if (result.has_changed)
        return text_format("A call took %s, against %s at the start. Other designs timed: %d.",
                           timing_text(result.seconds), start, result.tried);
    if (result.tried)
        return text_format(
            "A call took %s, and nothing clearly beat that. Other designs timed: %d.", start,
            result.tried);
    return text_format("A call took %s. There was no other design to time.", start);
}

static void command_tune(const char *program, char **words)
{
    call c = {0};
    const char *seconds = NULL, *output = NULL, *ranks = NULL;
    const command_option options[] = {{"-o", .value = &output},
                                      {"--kernel", .value = &c.kernel_name},
                                      {"--seconds", .value = &seconds},
                                      {"--ranks", .value = &ranks},
                                      {0}};
    call_read_command_line(&c, program, words, options);
    c.request.ranks = options_ranks(ranks, NULL);
    double each = measure_seconds(seconds, 0.1);
    if (output && text_equal(output, "-"))
        output = NULL;
    if (output)
        check_output(&c, output);
    const char *inputs = measure_prepare(&c);
    tune_result result =
        tune_kernel(&(tune_job){&c.request, c.generator, c.kernel_index, c.arguments, each});

    text_buffer file = {0};
    text_add(&file, choices_comment(text_format("Tuned by dslgen for %s.", inputs)));
    text_add(&file, choices_comment(outcome(result)));
    text_add(&file, choices_text(result.platform));
    files_write(output, files_text(text_of(&file)));
}

const command tune_command = {
    "tune",
    "SPEC [PLATFORM] [NAME=VALUE...] [OPTION...]",
    "dslgen tune times the design choices that a platform can state, and prints\n"
    "the best platform. It takes what bench takes; --seconds defaults to 0.1.\n"
    "  -o FILE.exps     write the platform there instead\n",
    command_tune,
};
