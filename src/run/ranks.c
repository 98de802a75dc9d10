#include "run/ranks.h"

#include "run/files.h"
#include "sexpr/progress.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const char *beside(const char *program, const char *name)
{
    return text_format("%s/%s", files_directory_of(program), name);
}

/* The job */

/* Launchers report a rank's signal as a shell does. */
static void end_and_report(ranks_job *job, const char *advice)
{
    const char *log = beside(job->program, "ranks.log");
    process_result result = process_part(&job->launcher, job->launcher.is_silent);
    job->program = NULL;
    interruption_obey();
    if (job->launcher.is_silent)
        diag_fail(NULL, DRIVER_HANG);
    if (result.status > 128 && result.status < 128 + 32)
        result = (process_result){.signal = result.status - 128};
    toolchain_report_with("the compiled code", result, log, advice);
}

void ranks_finish(ranks_job *job)
{
    if (job->program)
        end_and_report(job, "");
}

void ranks_abandon(ranks_job *job)
{
    if (job->program)
        process_part(&job->launcher, job->is_busy);
    job->program = NULL;
}

/* Returns what stands before RANKS_DONE. */
static const char *await_ranks(ranks_job *job, int most_seconds, const char *advice)
{
    job->is_busy = true;
    const char *line = process_hear(&job->launcher, RANKS_DONE, most_seconds);
    interruption_obey();
    if (!line) {
        end_and_report(job, advice);
        diag_fail(NULL, "the ranks ended without an answer; their launcher must pass its standard "
                        "input to rank 0, and rank 0's output back");
    }
    job->is_busy = false;
    return line;
}

static void start(ranks_job *job, const toolchain *tools, const char *program)
{
    ranks_finish(job);
    progress_step("starting the ranks");
    job->launcher =
        toolchain_launch_ranks(tools, program, job->count, beside(program, "ranks.log"));
    job->program = program;
    const char *line = await_ranks(job, 0,
                                   "; check DSLGEN_LAUNCHER, and if the ranks are on other "
                                   "machines, set TMPDIR to a folder that they share");
    long found = strtol(strrchr(line, '=') ? strrchr(line, '=') + 1 : line, NULL, 10);
    if (found == job->count)
        return;
    ranks_abandon(job);
    diag_fail(NULL,
              "%s was to start %d ranks, but the program finds %ld; it and %s must belong to one "
              "MPI, so name such a pair in DSLGEN_LAUNCHER and %s",
              tools->launcher.words.items[0], job->count, found, tools->compiler.words.items[0],
              tools->compiler.variable);
}

/* The file */

static ranks_place place_of(const message *m, int index, const char *path, int64_t offset)
{
    const parameter *p =
        index < m->kernel->parameters.count ? &m->kernel->parameters.items[index] : NULL;
    const array_region *region = m->blocks[index].region;
    ranks_place place = {.offset = region ? region->offset : offset,
                         .element_bytes = p && p->rank ? element_bits(p->type) / 8
                                                       : (int64_t)m->blocks[index].size,
                         .is_array = p && (p->rank || p->role == PARAMETER_OUTPUT),
                         .is_swapped = region && region->is_swapped};
    place.kind = p ? *element_name(p->type) : 0;
    place.stored_kind = region ? *element_name(region->stored) : place.kind;
    place.stored_bytes = region ? element_bits(region->stored) / 8 : place.element_bytes;
    path = region ? region->path : path;
    if (snprintf(place.path, sizeof place.path, "%s", path) >= (int)sizeof place.path)
        diag_fail(NULL, "the path %s is too long", path);
    snprintf(place.name, sizeof place.name, "%s", p ? p->name : "the samples");
    return place;
}

/* Where the bytes of an argument start; or past the last one, the length of the file. */
static int64_t offset_of(const message *m, int index)
{
    size_t offset =
        sizeof(driver_heading) + sizeof(ranks_heading) +
        (size_t)message_heading(m).count * (sizeof(driver_record) + sizeof(ranks_place));
    for (int i = 0; i < index; i++)
        offset += m->blocks[i].region ? 0 : m->blocks[i].size;
    return (int64_t)offset;
}

/* An output that lies on an input comes back in that input's place. */
static void write_call(const message *m, int ranks, const char *path)
{
    FILE *stream = message_create_file(path);
    const driver_heading h = message_heading(m);
    const ranks_heading own = {m->settings.ranks ? m->settings.ranks : ranks,
                               !m->settings.is_on_rank_0, .is_checked = m->is_whole};
    fwrite(&h, sizeof h, 1, stream);
    fwrite(&own, sizeof own, 1, stream);
    for (int i = 0; i < h.count; i++) {
        const driver_record r = message_record(m, i);
        const ranks_place place = place_of(m, i, path, offset_of(m, r.host ? (int)r.host - 1 : i));
        fwrite(&r, sizeof r, 1, stream);
        fwrite(&place, sizeof place, 1, stream);
    }
    for (int i = 0; i < h.count; i++)
        if (!m->blocks[i].region)
            fwrite(m->blocks[i].bytes, 1, m->blocks[i].size, stream);
    message_close_file(stream, path);
}

static bool take(FILE *stream, void *data, size_t bytes)
{
    return fread(data, 1, bytes, stream) == bytes;
}

static bool read_blocks(const message *m, FILE *stream)
{
    const int count = (int)message_heading(m).count;
    bool complete = true;
    for (int i = 0; i < count && complete; i++) {
        driver_record r;
        ranks_place place;
        complete = take(stream, &r, sizeof r) && take(stream, &place, sizeof place);
        if (complete && r.has_count)
            message_set_count(m, i, place.count);
    }
    for (int i = 0; i < count && complete; i++)
        if (message_record(m, i).is_returned && !m->blocks[i].region)
            complete = fseeko(stream, offset_of(m, i), SEEK_SET) == 0 &&
                       take(stream, m->blocks[i].bytes, m->blocks[i].size);
    return complete;
}

static ranks_answer read_answer(const message *m, const char *path)
{
    ranks_heading own = {0};
    FILE *stream = fopen(path, "rb");
    bool complete = stream && fseeko(stream, sizeof(driver_heading), SEEK_SET) == 0 &&
                    take(stream, &own, sizeof own);
    bool has_blocks = own.answer.status == 0 || own.answer.status == DRIVER_INPUTS_INVALID;
    complete = complete && (!has_blocks || read_blocks(m, stream));
    if (stream)
        fclose(stream);
    if (!complete)
        diag_fail(NULL, "the compiled code ended without writing its outputs");
    if (has_blocks)
        message_check_counts(m, own.answer.lacks_capacity);
    return own.answer;
}

ranks_answer ranks_call(ranks_job *job, const toolchain *tools, const char *program,
                        const message *m)
{
    if (!job->program || !text_equal(job->program, program))
        start(job, tools, program);
    const char *path = beside(program, "call");
    write_call(m, job->count, path);
    progress_step("running the compiled code");
    process_tell(&job->launcher, "\n");
    await_ranks(job, m->settings.most_seconds, "");
    progress_step(NULL);
    return read_answer(m, path);
}
