#include "cli/commands.h"

#include "cli/options.h"
#include "run/compare.h"
#include "run/files.h"

#include <stdlib.h>
#include <string.h>

enum { LONGEST_SEED = 18 };

typedef struct {
    const driver_code *code;
    uint64_t seed;
} job;

static uint64_t read_seed(const char *text)
{
    if (text && (text[strspn(text, "0123456789")] || strlen(text) > LONGEST_SEED))
        options_fail("--seed takes a whole number of up to %d digits, not %s", LONGEST_SEED, text);
    return text ? strtoull(text, NULL, 10) : 0;
}

static const char *verdict(comparison result)
{
    if (result.difference)
        return result.difference;
    const char *left_out =
        result.too_long
            ? text_format("; %d more would take the evaluator too long", result.too_long)
            : "";
    if (result.calls)
        return text_format("%d calls agree%s", result.calls, left_out);
    return result.too_long ? "not checked: every input would take the evaluator too long"
                           : "not checked: no small input that was drawn meets the facts";
}

static void check_kernels(const driver *d, void *context)
{
    const job *j = context;
    int count = 0, failed = 0;
    for (const driver_code *code = j->code; code; code = code->next) {
        comparison result = compare_kernel(d, code->kernel, count++, j->seed);
        failed += result.difference || !result.calls;
        files_write(NULL, files_text(text_format("%s: %s\n", code->kernel->name, verdict(result))));
    }
    if (failed)
        diag_fail(NULL, "the check failed for %d of %d kernel%s", failed, count,
                  count == 1 ? "" : "s");
}

void command_check(const char *program, char **words)
{
    generate_request request = {0};
    const char *seed = NULL;
    text_vector operands =
        options_read(words, (command_option[]){{"--seed", .value = &seed}, {0}}, &request);
    if (operands.count > 2)
        options_fail("expected a spec and a platform, but %s follows them", operands.items[2]);
    request.platform = operands.count == 2 ? operands.items[1] : NULL;
    job j = {.seed = read_seed(seed)};
    options_complete(&request, program, operands.items[0]);

    generator *g = generator_new(&request);
    int count = generator_kernel_count(g);
    driver_code *codes = NEW_ARRAY(driver_code, count);
    for (int k = 0; k < count; k++) {
        codes[k] = driver_code_of(g, k);
        codes[k].next = k + 1 < count ? &codes[k + 1] : NULL;
    }
    j.code = codes;
    driver_with(codes, check_kernels, &j);
}
