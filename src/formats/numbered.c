#include "formats/numbered.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    const char *start, *end; /* NULL if there is none */
    int digits;
} placeholder;

static placeholder placeholder_in(const char *path)
{
    const char *slash = strrchr(path, '/');
    for (const char *at = slash ? slash : path; (at = strchr(at, '%')); at++) {
        size_t length = at[1] == '0' ? strspn(at + 1, "0123456789") : 0;
        const char *letter = at + 1 + length;
        if (length <= 3 && *letter == 'd' && !isalpha((unsigned char)letter[1]))
            return (placeholder){at, letter + 1, length ? (int)strtol(at + 1, NULL, 10) : 0};
    }
    return (placeholder){0};
}

bool numbered_is_pattern(const char *path)
{
    return placeholder_in(path).start != NULL;
}

transfer numbered_transfer(const transfer *whole, int64_t row)
{
    const parameter *declared = whole->declared;
    if (declared->rank <= (declared->notation == NOTATION_TEXT) || declared->structure)
        codec_fail(whole, "the name asks for a file for each row, but %s has no rows",
                   declared->name);
    parameter *part = NEW(parameter);
    *part = *declared;
    part->capacity = part->count = NULL;
    part->rank--;
    for (int axis = 0; axis < part->rank; axis++)
        part->extents[axis] = declared->extents[axis + 1];

    const char *path = whole->file.path;
    placeholder p = placeholder_in(path);
    transfer t = *whole;
    t.declared = part;
    t.changes = (text_buffer){0};
    t.file.path =
        text_format("%.*s%0*" PRId64 "%s", (int)(p.start - path), path, p.digits, row, p.end);
    return t;
}

array *numbered_row(const array *whole, int64_t row)
{
    array *part = NEW(array);
    *part = (array){.type = whole->type, .rank = whole->rank - 1, .count = 1, .data = whole->data};
    for (int axis = 0; axis < part->rank; axis++) {
        part->extents[axis] = whole->extents[axis + 1];
        part->count *= part->extents[axis];
    }
    if (row < whole->extents[0] && part->count)
        part->data = (char *)whole->data + (size_t)row * array_bytes(part);
    return part;
}
