#include "batch.h"

#include "program.h"
#include "run/files.h"
#include "samples.h"
#include "sexpr/printer.h"

#include <string.h>

/* What runner.c exits with. */
enum { BAD_INPUT = 2, NO_SUCH_PROCESSOR = 77 };

static const char *path_of(const batch *b, const char *name)
{
    return text_format("%s/%s", b->directory, name);
}

static const char *path_macro(const batch *b, const char *macro, const char *name)
{
    return text_format("-D%s=%s", macro, print_term(term_string(path_of(b, name))));
}

batch batch_build(const examination *x, const char *runner, const char *directory)
{
    batch b = {toolchain_of(x->engine), directory};
    files_write(path_of(&b, "instances.c"), files_text(program_text(x)));
    text_vector arguments = {0};
    PUSH(arguments, path_macro(&b, "INPUT", "trials"));
    PUSH(arguments, path_macro(&b, "OUTPUT", "results"));
    PUSH(arguments, path_of(&b, "instances.c"));
    PUSH(arguments, runner);
    PUSH(arguments, "-lm");
    toolchain_compile(&b.tools, arguments, path_of(&b, "runner.exe"), path_of(&b, "log"));
    return b;
}

const buffer *batch_written(const trial *t)
{
    const buffer *found = t->buffers.items;
    while (!found->wanted.count)
        found++;
    return found;
}

static int length_of(const buffer *b)
{
    return b->given.count * size_of(b->given.type);
}

static void add_number(text_buffer *out, int number)
{
    for (int shift = 0; shift < 32; shift += 8)
        text_add_char(out, (char)((uint32_t)number >> shift));
}

static void add_series(text_buffer *out, const examination *x, const series *s)
{
    term_vector variables = {0};
    samples_add_variables(&variables, x->instances.items[s->instance].operation);
    for (int i = 0; i < s->trials.count; i++) {
        const trial *t = s->trials.items[i];
        add_number(out, s->instance);
        add_number(out, t->buffers.count);
        for (int k = 0; k < t->buffers.count; k++) {
            const buffer *b = trial_buffer(t, k < variables.count ? variables.items[k] : NULL);
            add_number(out, length_of(b));
            add_number(out, b->origin * size_of(b->given.type));
            add_number(out, (int)b->fenced);
            add_number(out, b->wanted.count > 0);
            text_add_bytes(out, (const char *)b->given.bytes, (size_t)length_of(b));
        }
    }
}

/* Hands out the results from series `next` on. Returns the first that they do not cover. */
static int share_results(series_vector all, int next, file_content results)
{
    for (size_t used = 0; next < all.count; next++) {
        series *s = &all.items[next];
        size_t start = used;
        for (int i = 0; i < s->trials.count; i++)
            used += (size_t)length_of(batch_written(s->trials.items[i]));
        if (used > results.length)
            break;
        s->results = (const uint8_t *)results.bytes + start;
    }
    return next;
}

bool batch_run(const batch *b, const examination *x, series_vector all)
{
    const char *log = path_of(b, "log");
    int next = 0;
    do {
        text_buffer trials = {0};
        for (int i = next; i < all.count; i++)
            add_series(&trials, x, &all.items[i]);
        files_write(path_of(b, "trials"), (file_content){text_of(&trials), trials.length});
        files_write(path_of(b, "results"), files_text(""));
        process_result result = toolchain_launch(&b->tools, path_of(b, "runner.exe"), log);
        if (result.status == NO_SUCH_PROCESSOR)
            return false;
        next = share_results(all, next, files_read(path_of(b, "results")));
        if (next == all.count || result.status == BAD_INPUT)
            toolchain_report("the compiled code", result, log);
        if (next < all.count)
            all.items[next++].ending = text_format(
                "%s\n%s",
                result.signal ? strsignal(result.signal) : text_format("status %d", result.status),
                (const char *)files_read(log).bytes);
    } while (next < all.count);
    return true;
}
