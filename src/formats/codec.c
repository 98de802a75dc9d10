#include "formats/codec.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* Where compression has no bound, any file may come to this size, and a larger one to this ratio.
 */
enum { ALWAYS_BELIEVED_BYTES = 256 << 20, BELIEVED_RATIO = 4096 };

/* Messages */

_Noreturn void codec_fail(const transfer *t, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const char *reason = text_vformat(format, arguments);
    va_end(arguments);
    diag_fail(NULL, "cannot %s %s: %s", t->is_writing ? "write" : "read", t->file.path, reason);
}

_Noreturn void codec_fail_at(const transfer *t, file_content content, size_t offset,
                             const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const char *reason = text_vformat(format, arguments);
    va_end(arguments);
    const char *text = content.bytes;
    size_t line = 1;
    for (size_t at = 0; at < offset && at + 1 < content.length; at++)
        line += text[at] == '\n' || (text[at] == '\r' && text[at + 1] != '\n');
    diag_rethrow(text_format("%s:%zu: error: %s\n", t->file.path, line, reason));
}

_Noreturn void codec_fail_cut_short(const transfer *t)
{
    codec_fail(t, "the file is cut short");
}

_Noreturn void codec_fail_absent(const transfer *t, const char *library, const char *package)
{
    codec_fail(t,
               "this dslgen was built without %s; install that (on Debian or Ubuntu, %s), then "
               "configure and build dslgen again",
               library, package);
}

void codec_note(transfer *t, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const char *change = text_vformat(format, arguments);
    va_end(arguments);
    if (!strstr(text_of(&t->changes), change))
        text_add_format(&t->changes, "%s%s", t->changes.length ? "; " : "", change);
}

/* Settings */

const char *codec_setting(const transfer *t, const char *name)
{
    for (const char *at = t->file.settings; (at = strchr(at, ','));) {
        size_t length = strcspn(++at, ",=");
        if (length == strlen(name) && text_starts_with(at, name)) {
            at += length + (at[length] == '=');
            return text_copy(at, strcspn(at, ","));
        }
    }
    return NULL;
}

int64_t codec_number(const transfer *t, const char *name, int64_t low, int64_t high,
                     int64_t otherwise)
{
    const char *text = codec_setting(t, name);
    if (!text)
        return otherwise;
    char *end;
    long long number = strtoll(text, &end, 10);
    if (end == text || *end || number < low || number > high)
        codec_fail(t, "%s must be a whole number from %" PRId64 " to %" PRId64 ", not \"%s\"", name,
                   low, high, text);
    return number;
}

const char *codec_spelled_with(const transfer *t, const char *setting)
{
    const char *extensions = t->file.format->extensions;
    return text_format("%.*s%s,%s:%s", (int)strcspn(extensions, " "), extensions, t->file.settings,
                       setting, t->file.path);
}

/* Bytes and sizes */

bool codec_has_bytes(file_content content, size_t offset, const char *bytes)
{
    size_t length = strlen(bytes);
    return content.length >= offset + length &&
           memcmp((const char *)content.bytes + offset, bytes, length) == 0;
}

void codec_admit(const transfer *t, const char *what, double bytes, size_t stored, int best_ratio)
{
    if (best_ratio != UNBOUNDED_RATIO && bytes > (double)stored * best_ratio)
        codec_fail(t, "the file is too short for %s: it is cut short or damaged", what);
    if (bytes > ALWAYS_BELIEVED_BYTES && bytes > (double)stored * BELIEVED_RATIO)
        codec_fail(t, "it claims %s in %zu bytes, which is past the limit of %d to 1%s", what,
                   stored, BELIEVED_RATIO,
                   t->file.format->layout == LAYOUT_PICTURE
                       ? "; if that is true, save it with another compression"
                       : "");
}

void codec_require_memory(const transfer *t, double bytes)
{
    double memory = (double)sysconf(_SC_PHYS_PAGES) * (double)sysconf(_SC_PAGESIZE);
    if (memory > 0 && bytes > memory)
        codec_fail(t, "it needs %.1f GB of memory, and this machine has %.1f", bytes / 1e9,
                   memory / 1e9);
}

array *codec_new_array(const transfer *t, word type, int rank, const int64_t *extents)
{
    double bytes = element_bits(type) / 8.0;
    for (int axis = 0; axis < rank; axis++)
        bytes *= (double)extents[axis];
    codec_require_memory(t, bytes);
    return array_new(type, rank, extents);
}

array *codec_reshaped(const array *a, int rank, const int64_t *extents)
{
    array *reshaped = NEW(array);
    *reshaped = (array){.type = a->type, .rank = rank, .count = a->count, .data = a->data};
    reshaped->region = a->region;
    for (int axis = 0; axis < rank; axis++)
        reshaped->extents[axis] = extents[axis];
    return reshaped;
}
