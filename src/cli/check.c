#include "cli/commands.h"

#include "cli/call.h"
#include "run/bind.h"
#include "run/compare.h"
#include "run/files.h"

typedef struct {
    driver_code *code;
    int fewest_ranks; /* or 0 */
    uint64_t seed;
    compare_effort effort;
    array **arguments; /* that the command line gives, or NULL to draw them */
} job;

static bool is_wholly_vague(comparison result)
{
    return result.tally.vague && result.tally.vague == result.tally.elements;
}

static const char *vague_share(judge_tally tally)
{
    if (!judge_has_many_vague(tally))
        return "";
    return text_format("; %d%% of the elements could not be judged, as regrouping may change them",
                       (int)(tally.vague * 100 / tally.elements));
}

static const char *verdict(comparison result)
{
    if (result.difference)
        return result.difference;
    const char *left_out =
        result.too_long
            ? text_format("; %d more would take the evaluator too long", result.too_long)
            : "";
    if (is_wholly_vague(result))
        return "not checked: regrouping may change every element; (Float Strict) forbids it";
    if (result.calls)
        return text_format("%d calls agree%s%s", result.calls, left_out, vague_share(result.tally));
    return result.too_long ? "not checked: every input would take the evaluator too long"
                           : "not checked: no small input that was drawn meets the facts and "
                             "conditions";
}

static void check_kernels(const driver *d, void *context)
{
    const job *j = context;
    int count = 0, failed = 0;
    driver_try_out(d);
    for (const driver_code *code = j->code; code; code = code->next) {
        comparison result = j->arguments
                                ? compare_given(d, code->kernel, j->arguments)
                                : compare_kernel(d, code->kernel, count, j->seed, j->effort);
        if (j->effort != COMPARE_FULLY && !result.calls && result.too_long)
            result = compare_kernel(d, code->kernel, count, j->seed, COMPARE_FULLY);
        count++;
        failed += result.difference || !result.calls || is_wholly_vague(result);
        files_write(NULL, files_text(text_format("%s: %s\n", code->kernel->name, verdict(result))));
    }
    if (failed)
        diag_fail(NULL, "the check failed for %d of %d kernel%s", failed, count,
                  count == 1 ? "" : "s");
}

/* With no number given, every one up to the first that leaves a rank between two others. */
static void start(job *j)
{
    enum { USUAL_MOST_RANKS = 3 };
    if (j->code->ranks && !j->fewest_ranks)
        j->code->ranks = USUAL_MOST_RANKS;
    if (j->code->ranks)
        j->code->fewest_ranks = j->fewest_ranks ? j->fewest_ranks : 1;
    driver_with(j->code, check_kernels, j);
}

static void command_check(const char *program, char **words)
{
    call c = {0};
    const char *seed = NULL, *ranks = NULL;
    bool is_quick = false;
    const command_option options[] = {{"--seed", .value = &seed},
                                      {"--quick", .flag = &is_quick},
                                      {"--ranks", .value = &ranks},
                                      {"--kernel", .value = &c.kernel_name},
                                      {0}};
    call_read_command_line(&c, program, words, options);
    job j = {.seed = options_seed(seed), .effort = is_quick ? COMPARE_QUICKLY : COMPARE_FULLY};
    c.request.ranks = options_ranks(ranks, &j.fewest_ranks);
    if (!c.kernel_name && !c.assignments.count) {
        j.code = driver_code_of_all(generator_new(&c.request));
        start(&j);
        return;
    }
    if (seed && c.assignments.count)
        options_fail("--seed draws inputs, so it cannot go with NAME=VALUE");
    call_load_kernel(&c);
    if (c.assignments.count) {
        call_refuse_outputs(&c);
        call_read_inputs(&c);
        bind_arguments(c.kernel, c.arguments);
        j.arguments = c.arguments;
    }
    driver_code code = driver_code_of(c.generator, c.kernel_index);
    j.code = &code;
    start(&j);
}

const command check_command = {
    "check",
    "SPEC [PLATFORM] [NAME=VALUE...] [OPTION...]",
    "dslgen check compares the compiled C with the reference evaluator on awkward\n"
    "sizes, strides and values, and prints the smallest input that differs.\n"
    "  --seed N         draw other inputs; the default is 0\n"
    "  --quick          leave out the inputs that take the evaluator longest,\n"
    "                   and on a cluster most of the widths\n"
    "  --ranks N        on N ranks of MPI, or on each number in a range; the default\n"
    "                   for a platform with a cluster is 1-3\n"
    "  NAME=VALUE       compare on these inputs instead, given as for run\n"
    "  --kernel NAME    check only one of several kernels\n",
    command_check,
};
