#include "cli/commands.h"

#include "cli/measure.h"
#include "infer/backchain.h"
#include "run/driver.h"

/* One thread and all of them take turns, so that a slow spell falls on both. */
enum { ROUNDS = 4 };

typedef struct {
    const call *call;
    double seconds;
    bool has_threads;
    timing_samples alone, together;
} job;

static void time_kernel(const driver *d, void *context)
{
    job *j = context;
    driver_try_out(d);
    for (int round = 0; round < ROUNDS; round++) {
        driver_time(d, j->call->arguments, 1, j->seconds / ROUNDS, &j->alone);
        if (j->has_threads)
            driver_time(d, j->call->arguments, 0, j->seconds / ROUNDS, &j->together);
    }
}

/* Of equals, an output. */
static int largest_array(const call *c)
{
    int largest = 0;
    for (int i = 1; i < c->kernel->parameters.count; i++) {
        const parameter *p = c->kernel->parameters.items;
        int64_t excess = c->arguments[i]->count - c->arguments[largest]->count;
        if (excess > 0 ||
            (excess == 0 && p[i].role == PARAMETER_OUTPUT && p[largest].role != p[i].role))
            largest = i;
    }
    return largest;
}

static void add_row(text_buffer *table, const char *threads, const timing_samples *samples,
                    int64_t elements)
{
    double median = timing_quantile(samples, 0.5);
    const char *spread = text_format("%s to %s", timing_text(timing_quantile(samples, 0.25)),
                                     timing_text(timing_quantile(samples, 0.75)));
    text_add_format(table, "%-9s%-10s%-21s%s\n", threads, timing_text(median), spread,
                    elements ? timing_text(median / (double)elements) : "-");
}

void command_bench(const char *program, char **words)
{
    call c = {0};
    const char *seconds = NULL;
    const command_option options[] = {
        {"--kernel", .value = &c.kernel_name}, {"--seconds", .value = &seconds}, {0}};
    call_read_command_line(&c, program, words, options);
    job j = {.call = &c, .seconds = measure_seconds(seconds, 1)};
    const char *inputs = measure_prepare(&c);
    term *any_library = LIST(term_symbol("threads"), term_variable("?", VARIABLE_UNKNOWN, NULL));
    j.has_threads = backchain_holds(c.kernel->engine, QUESTION("platform", any_library));
    driver_code code = driver_code_of(c.generator, c.kernel_index);

    driver_with(&code, time_kernel, &j);

    int largest = largest_array(&c);
    text_buffer table = {0};
    text_add_format(&table, "%s\n%-9s%-10s%-21sfor each element of %s\n", inputs, "threads",
                    "median", "middle half", c.kernel->parameters.items[largest].name);
    add_row(&table, "1", &j.alone, c.arguments[largest]->count);
    if (j.has_threads)
        add_row(&table, "all", &j.together, c.arguments[largest]->count);
    files_write(NULL, files_text(text_of(&table)));
}
