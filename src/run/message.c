#include "run/message.h"

#include "run/toolchain.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

driver_heading message_heading(const message *m)
{
    if (!m->kernel)
        return (driver_heading){.kernel = -1};
    return (driver_heading){.count = m->kernel->parameters.count + (m->nanoseconds > 0),
                            .kernel = m->settings.kernel,
                            .threads = m->settings.threads,
                            .slice_size = m->settings.slice_size,
                            .most_seconds = m->settings.most_seconds,
                            .nanoseconds = m->nanoseconds,
                            .on_device = m->settings.is_on_device,
                            .handle = m->kernel->prepared ? m->settings.handle : HANDLE_NONE,
                            .scratch = m->settings.has_scratch};
}

driver_record message_record(const message *m, int index)
{
    const driver_block *block = &m->blocks[index];
    bool is_samples = index == m->kernel->parameters.count;
    bool is_output = is_samples || m->kernel->parameters.items[index].role == PARAMETER_OUTPUT;
    bool is_needed = !is_output && !m->kernel->parameters.items[index].unread;
    driver_record r = {.is_sent = m->is_whole || is_needed,
                       .is_returned = m->nanoseconds ? is_samples : m->is_whole || is_output,
                       .guard = block->guard,
                       .host = block->host,
                       .bytes = (int64_t)block->size,
                       .first = (int64_t)block->first,
                       .has_count = !is_samples && m->kernel->parameters.items[index].ends_capacity,
                       .capacity = block->capacity};
    memcpy(r.strides, block->strides, sizeof r.strides);
    return r;
}

/* Counts */

void message_set_count(const message *m, int index, int64_t count)
{
    const parameter *p = m->kernel->parameters.items;
    for (int i = 0; i <= index; i++)
        if (m->blocks[i].count && p[i].capacity == p[index].capacity)
            *m->blocks[i].count = count;
}

bool message_lacks_capacity(const message *m)
{
    for (int i = 0; m->kernel && i < m->kernel->parameters.count; i++)
        if (m->blocks[i].count && *m->blocks[i].count > m->blocks[i].capacity)
            return true;
    return false;
}

void message_check_counts(const message *m, bool says_no_capacity)
{
    if (says_no_capacity != message_lacks_capacity(m))
        diag_fail(NULL, "the compiled code's counts do not agree with its returning %s",
                  says_no_capacity ? "DSLGEN_NO_CAPACITY" : "DSLGEN_OK");
}

/* Files */

static _Noreturn void fail_to_write(const char *path)
{
    const char *cause = strerror(errno);
    diag_fail(NULL, "cannot write %s: %s%s", path, cause, toolchain_advice(cause));
}

FILE *message_create_file(const char *path)
{
    FILE *stream = fopen(path, "wb");
    if (!stream)
        fail_to_write(path);
    return stream;
}

void message_close_file(FILE *stream, const char *path)
{
    bool failed = ferror(stream);
    if (fclose(stream) != 0 || failed)
        fail_to_write(path);
}

void message_send(const message *m, const char *path)
{
    FILE *stream = message_create_file(path);
    driver_heading h = message_heading(m);
    fwrite(&h, sizeof h, 1, stream);
    for (int i = 0; i < h.count; i++) {
        driver_record r = message_record(m, i);
        fwrite(&r, sizeof r, 1, stream);
        if (r.is_sent)
            fwrite(m->blocks[i].bytes, 1, m->blocks[i].size, stream);
    }
    message_close_file(stream, path);
}

static bool receive_count(const message *m, int index, FILE *stream, bool *says_no_capacity)
{
    int64_t report[2];
    if (fread(report, sizeof report, 1, stream) != 1)
        return false;
    message_set_count(m, index, report[0]);
    *says_no_capacity = report[1];
    return true;
}

void message_receive(const message *m, const char *path)
{
    FILE *stream = fopen(path, "rb");
    bool complete = stream != NULL, says_no_capacity = false;
    for (int i = 0; i < message_heading(m).count && complete; i++) {
        driver_record r = message_record(m, i);
        size_t bytes = r.is_returned ? m->blocks[i].size : 0;
        complete = fread(m->blocks[i].bytes, 1, bytes, stream) == bytes &&
                   (!r.has_count || receive_count(m, i, stream, &says_no_capacity));
    }
    if (stream)
        fclose(stream);
    unlink(path); /* so that no later call can take these for its own */
    if (!complete)
        diag_fail(NULL, "the compiled code ended without writing its outputs");
    message_check_counts(m, says_no_capacity);
}
