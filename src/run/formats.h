/* Arrays in files. To add a format, define a file_format and list it in formats.c. */
#ifndef DSLGEN_RUN_FORMATS_H
#define DSLGEN_RUN_FORMATS_H

#include "eval/array.h"
#include "run/files.h"

/* A picture is u8 or u16, and (rows columns) if it is grey, else (rows columns channels): grey and
   alpha, RGB, or RGB and alpha. Samples keep the values that the file gives them, whatever its
   depth or gamma. Other formats hold any array. `path` is for messages. */
typedef struct {
    const char *extension; /* in lower case, without the dot */
    bool is_picture;
    array *(*decode)(const char *path, file_content content);
    file_content (*encode)(const char *path, const array *values);
} file_format;

extern const file_format format_npy, format_png;

typedef struct {
    const char *path;
    const file_format *format;
} array_file;

/* A file is named by a path with a known extension, in any letter case, or with the format in
   front, as in png:/dev/stdout. A stream with neither is .npy. */
bool format_names_file(const char *text);

/* Fails, listing the formats, if `text` does not name a file. */
array_file format_file(const char *text);

array *format_read(array_file file);

#endif
