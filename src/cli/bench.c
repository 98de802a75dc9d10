#include "cli/commands.h"

#include "cli/measure.h"
#include "infer/backchain.h"
#include "run/driver.h"
#include "run/notation.h"
#include "sexpr/progress.h"

/* The rows take turns, so that a slow spell falls on each. */
enum { ROUNDS = 4, MOST_ROWS = 3 };

typedef struct {
    const char *name; /* NULL for no row */
    driver_settings settings;
    timing_samples samples;
} row;

typedef struct {
    const call *call;
    double seconds;
    row rows[MOST_ROWS];
} job;

static void time_kernel(const driver *d, void *context)
{
    job *j = context;
    progress_task("timing %s", j->call->kernel->name);
    driver_try_out(d);
    for (int round = 0; round < ROUNDS; round++)
        for (row *r = j->rows; r < j->rows + MOST_ROWS && r->name; r++)
            driver_time(d, j->call->arguments, r->settings, j->seconds / ROUNDS, &r->samples);
}

/* A text counts as one, and what is not read as none. */
static int64_t elements_of(const call *c, int index)
{
    const parameter *p = &c->kernel->parameters.items[index];
    int64_t bytes_each = p->notation == NOTATION_TEXT ? notation_text_length(p) : 1;
    return p->unread ? 0 : c->arguments[index]->count / bytes_each;
}

/* Of equals, an output. */
static int largest_array(const call *c)
{
    int largest = 0;
    for (int i = 1; i < c->kernel->parameters.count; i++) {
        const parameter *p = c->kernel->parameters.items;
        int64_t excess = elements_of(c, i) - elements_of(c, largest);
        if (excess > 0 ||
            (excess == 0 && p[i].role == PARAMETER_OUTPUT && p[largest].role != p[i].role))
            largest = i;
    }
    return largest;
}

static void add_row(text_buffer *table, const char *name, const timing_samples *samples,
                    int64_t elements)
{
    double median = timing_quantile(samples, 0.5);
    const char *spread = text_format("%s to %s", timing_text(timing_quantile(samples, 0.25)),
                                     timing_text(timing_quantile(samples, 0.75)));
    text_add_format(table, "%-9s%-10s%-21s%s\n", name, timing_text(median), spread,
                    elements ? timing_text(median / (double)elements) : "-");
}

static void command_bench(const char *program, char **words)
{
    call c = {0};
    const char *seconds = NULL, *ranks = NULL;
    const command_option options[] = {{"--kernel", .value = &c.kernel_name},
                                      {"--seconds", .value = &seconds},
                                      {"--ranks", .value = &ranks},
                                      {0}};
    call_read_command_line(&c, program, words, options);
    c.request.ranks = options_ranks(ranks, NULL);
    job j = {.call = &c, .seconds = measure_seconds(seconds, 1)};
    const char *inputs = measure_prepare(&c);
    term *any_library = LIST(term_symbol("threads"), term_variable("?", VARIABLE_UNKNOWN, NULL));
    driver_code code = driver_code_of(c.generator, c.kernel_index);
    if (driver_has_device(&code)) {
        j.rows[0] = (row){.name = "device", .settings.is_on_device = true};
        j.rows[1] = (row){.name = "host"};
    } else {
        j.rows[0] = (row){.name = "1", .settings.threads = 1};
        if (backchain_holds(c.kernel->engine, QUESTION("platform", any_library)))
            j.rows[1] = (row){.name = "all"};
    }
    if (c.kernel->prepared)
        j.rows[j.rows[1].name ? 2 : 1] = (row){.name = "prepare", .settings.handle = HANDLE_ONLY};

    driver_with(&code, time_kernel, &j);

    int largest = largest_array(&c);
    text_buffer table = {0};
    text_add_format(&table, "%s\n%-9s%-10s%-21sfor each element of %s\n", inputs,
                    driver_has_device(&code) ? "arrays" : "threads", "median", "middle half",
                    c.kernel->parameters.items[largest].name);
    for (const row *r = j.rows; r < j.rows + MOST_ROWS && r->name; r++)
        add_row(&table, r->name, &r->samples, elements_of(&c, largest));
    files_write(NULL, files_text(text_of(&table)));
}

const command bench_command = {
    "bench",
    "SPEC [PLATFORM] [NAME=VALUE...] [OPTION...]",
    "dslgen bench times the compiled C, on one thread and on all. Calls get a\n"
    "prepared handle if the kernel has one, and making that is timed apart.\n"
    "  NAME=VALUE       an input or a size, as for run; the others are made up\n"
    "  --kernel NAME    pick one of several kernels\n"
    "  --ranks N        as for run; each rank has its blocks before the timing\n"
    "  --seconds S      time each for this long; the default is 1\n",
    command_bench,
};
