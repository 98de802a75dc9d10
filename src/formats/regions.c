#include "formats/regions.h"

#include "cluster/blocks.h"
#include "formats/numbered.h"
#include "formats/samples.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

enum { USUAL_HEADER_BYTES = 512, MOST_HEADER_BYTES = 1 << 20 };

/* NULL if nothing stands in the way. Nodes are stored as a graph's ids, not as their numbers. */
static const char *obstacle_in(const transfer *t)
{
    if (t->file.is_gzipped)
        return "it is compressed";
    if (files_is_stream(t->file.path))
        return "it is a stream";
    if (t->declared->indexes && t->structures.count)
        return "its values refer to another file";
    return NULL;
}

/* An array that is not split is whole on every rank in any case. */
static void note_obstacle(transfer *t, const char *obstacle)
{
    if (blocks_axis(t->declared->variable) >= 0)
        codec_note(t, "as %s, dslgen holds all of it, and not just each rank its block", obstacle);
}

static bool may_stay(transfer *t)
{
    if (!t->file.format->decode_header || !t->declared->rank || t->declared->structure)
        return false;
    const char *obstacle = obstacle_in(t);
    if (obstacle)
        note_obstacle(t, obstacle);
    return !obstacle;
}

/* Reading */

static file_content start_of_file(const char *path, size_t most, size_t *length)
{
    char *bytes = memory_allocate_bytes(most + 1);
    struct stat status = {0};
    int descriptor = open(path, O_RDONLY);
    ssize_t count =
        descriptor >= 0 && fstat(descriptor, &status) == 0 ? read(descriptor, bytes, most) : -1;
    int error = errno;
    if (descriptor >= 0)
        close(descriptor);
    if (count < 0)
        files_fail_to_read(path, error);
    *length = (size_t)status.st_size;
    return (file_content){bytes, (size_t)count};
}

array *regions_of_input(transfer *t)
{
    if (!may_stay(t))
        return NULL;
    const file_format *format = t->file.format;
    size_t length = 0;
    file_content start = start_of_file(t->file.path, USUAL_HEADER_BYTES, &length);
    if (format->recognises && !format->recognises(start)) {
        note_obstacle(t, "it is not what its name says");
        return NULL;
    }
    transfer tried = *t;
    tried.changes = (text_buffer){0};
    array_region *region = NEW(array_region);
    array *found = format->decode_header(&tried, start, length, region);
    if (!found && (size_t)region->offset > start.length && region->offset <= MOST_HEADER_BYTES)
        found = format->decode_header(
            &tried, start_of_file(t->file.path, (size_t)region->offset, &length), length, region);
    if (!found) {
        note_obstacle(t, "no type of dslgen's is stored as its values are");
        return NULL;
    }
    if (tried.changes.length)
        codec_note(t, "%s", text_of(&tried.changes));
    region->path = files_absolute(t->file.path);
    region->stored = found->type;
    found->region = region;
    return found;
}

/* Writing */

bool regions_suit_output(transfer *t)
{
    if (numbered_is_pattern(t->file.path) || !may_stay(t))
        return false;
    if (t->declared->notation == NOTATION_DECIMAL)
        note_obstacle(t, "its decimals are checked for overflow");
    return t->declared->notation != NOTATION_DECIMAL;
}

static file_content header_of(const transfer *t, const array *output, size_t least_length)
{
    const file_format *format = t->file.format;
    return format->encode_header ? format->encode_header(output, least_length) : files_text("");
}

/* The header of an output whose first extent is `?` gets room for any count. */
void regions_reserve(const transfer *t, array *output)
{
    array largest = *output;
    if (t->declared->capacity)
        largest.extents[0] = LARGEST_EXTENT;
    array_region *region = NEW(array_region);
    region->offset = (int64_t)header_of(t, &largest, 0).length;
    region->is_swapped = (codec_setting(t, "big-endian") != NULL) != samples_host_is_big_endian();
    region->path = files_reserve(t->file.path);
    region->stored = output->type;
    output->region = region;
}

file_output regions_output(const transfer *t, const array *output)
{
    const array_region *region = output->region;
    return (file_output){t->file.path, header_of(t, output, (size_t)region->offset), region->path,
                         region->offset + (int64_t)array_bytes(output)};
}
