#include "cli/commands.h"

#include "cli/call.h"
#include "explain/graph_json.h"
#include "explain/page.h"
#include "explain/report.h"
#include "infer/scalar.h"
#include "run/bind.h"
#include "run/files.h"

#include <stdlib.h>

static bool is_capacity(const signature *kernel, const char *name)
{
    for (int i = 0; i < kernel->parameters.count; i++) {
        const term *capacity = kernel->parameters.items[i].capacity;
        if (capacity && text_equal(capacity->text, name))
            return call_find(kernel, name) < 0;
    }
    return false;
}

/* Removes the assignments to capacities, which the commands that run a kernel choose themselves. */
static design_sizes take_capacities(call *c)
{
    design_sizes sizes = {0};
    int others = 0;
    for (int at = 0; at < c->assignments.count; at++) {
        assignment given = c->assignments.items[at];
        if (!is_capacity(c->kernel, given.name)) {
            c->assignments.items[others++] = given;
            continue;
        }
        char *end;
        long long rows = strtoll(given.value, &end, 10);
        if (end == given.value || *end || rows < 0 || rows > LARGEST_EXTENT)
            diag_fail(NULL, "%s takes a number of rows, not %s", given.name, given.value);
        PUSH(sizes, ((design_size){given.name, term_integer(rows)}));
    }
    c->assignments.count = others;
    return sizes;
}

/* The sizes and scalar inputs that the command line gives, or that the arrays on it settle. */
static design_sizes sizes_given(call *c)
{
    design_sizes sizes = take_capacities(c);
    call_refuse_outputs(c);
    call_read_inputs(c);
    bind_sizes(c->kernel, c->arguments);
    bool has_all = true;
    for (int i = 0; i < c->kernel->parameters.count; i++) {
        const parameter *p = &c->kernel->parameters.items[i];
        if (p->rank || p->role == PARAMETER_OUTPUT)
            continue;
        has_all &= c->arguments[i] != NULL;
        word type = element_is_float(p->type) ? p->type : W_I64;
        if (c->arguments[i])
            PUSH(sizes, ((design_size){p->name, scalar_term(array_get(c->arguments[i], 0), type)}));
    }
    if (has_all)
        bind_check_facts(c->kernel, c->arguments);
    return sizes;
}

static bool names_page(const char *path)
{
    return text_ends_with(text_lower(path), ".html") || text_ends_with(text_lower(path), ".htm");
}

static void command_explain(const char *program, char **words)
{
    call c = {.request.keep_history = true};
    const char *output = NULL, *ranks = NULL;
    bool is_whole = false;
    const command_option options[] = {{"-o", .value = &output},
                                      {"--kernel", .value = &c.kernel_name},
                                      {"--name", .value = &c.request.name},
                                      {"--all", .flag = &is_whole},
                                      {"--ranks", .value = &ranks},
                                      {0}};
    call_read_command_line(&c, program, words, options);
    c.request.ranks = options_ranks(ranks, NULL);
    if (output && text_equal(output, "-"))
        output = NULL;
    if (output)
        options_check_output(&c.request, output);
    bool is_page = output && names_page(output);
    if (is_page)
        page_prepare(&c.request);

    /* Values belong to one kernel. */
    bool is_of_one = c.kernel_name || c.assignments.count;
    if (is_of_one)
        call_load_kernel(&c);
    else
        c.generator = generator_new(&c.request);
    design_sizes sizes = c.assignments.count ? sizes_given(&c) : (design_sizes){0};
    const design *d = design_of(c.generator, c.request.spec, is_of_one ? c.kernel_index : -1);
    files_write(output, files_text(is_page ? page_text(c.generator, d, &sizes, c.request.home)
                                   : output && text_ends_with(text_lower(output), ".json")
                                       ? graph_json_text(d, &sizes)
                                       : report_text(d, &sizes, is_whole)));
}

const command explain_command = {
    "explain",
    "SPEC [PLATFORM] [NAME=VALUE...] [OPTION...]",
    "dslgen explain reports the design: where each stage is stored, the partitions,\n"
    "the lanes, the scratch memory, and why something was not fused or vectorised.\n"
    "With sizes, such as m=480 n=640, it gives bounds and bytes as numbers too.\n"
    "  -o FILE.html     write a page instead, with pictures, the rules and the C\n"
    "  -o FILE.json     write the execution graph: the passes, and which run together\n"
    "  -o FILE          write the report to FILE\n"
    "  --all            leave nothing out of long lists\n"
    "  --ranks N        explain it on a cluster of N ranks, with the bytes they send\n"
    "  --kernel NAME    explain only this one of the spec's kernels\n"
    "  --name NAME      name the function, as when generating\n",
    command_explain,
};
