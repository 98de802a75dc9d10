#include "run/formats.h"

#include <string.h>

static const file_format *const formats[] = {&format_npy, &format_png};
enum { FORMAT_COUNT = sizeof formats / sizeof *formats };

static array_file find_file(const char *text)
{
    const char *lower = text_lower(text);
    for (int i = 0; i < FORMAT_COUNT; i++)
        if (text_starts_with(lower, text_format("%s:", formats[i]->extension)))
            return (array_file){text + strlen(formats[i]->extension) + 1, formats[i]};
    for (int i = 0; i < FORMAT_COUNT; i++)
        if (text_ends_with(lower, text_format(".%s", formats[i]->extension)))
            return (array_file){text, formats[i]};
    return (array_file){text, files_is_stream(text) ? &format_npy : NULL};
}

bool format_names_file(const char *text)
{
    return find_file(text).format != NULL;
}

array_file format_file(const char *text)
{
    array_file file = find_file(text);
    if (file.format)
        return file;
    text_buffer known = {0};
    for (int i = 0; i < FORMAT_COUNT; i++) {
        text_add(&known, i == 0 ? "" : i < FORMAT_COUNT - 1 ? ", " : " or ");
        text_add_format(&known, ".%s", formats[i]->extension);
    }
    diag_fail(NULL, "cannot tell the format of \"%s\": a file's name must end in %s", text,
              text_of(&known));
}

array *format_read(array_file file)
{
    return file.format->decode(file.path, files_read(file.path));
}
