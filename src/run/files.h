/* Whole files, read into memory and written all or nothing. */
#ifndef DSLGEN_RUN_FILES_H
#define DSLGEN_RUN_FILES_H

#include "sexpr/diag.h"
#include "sexpr/memory.h"

#include <stdint.h>

typedef struct {
    const void *bytes;
    size_t length;
} file_content;

file_content files_text(const char *text);

/* With what to do about that errno, such as the name that was probably meant. */
_Noreturn void files_fail_to_read(const char *path, int error);

/* A zero byte follows the content, so text can be used as it is. */
file_content files_read(const char *path);

typedef struct {
    const char *path; /* NULL for standard output */
    file_content content;

    /* Or from files_reserve, with all but the content, which goes at its start; and its length. */
    const char *reserved;
    int64_t length;
} file_output;

typedef VECTOR(file_output) file_outputs;

/* Makes an empty temporary file beside `path`, for other programs to fill, and gives its absolute
   path. The caller removes it unless files_write_all has renamed it. */
const char *files_reserve(const char *path);

void files_add(file_outputs *outputs, const char *path, file_content content);

/* Writes each file under a temporary name, and renames them once all are written, so that an error
   leaves existing files as they were. Streams cannot be taken back: they are written directly,
   just before the renaming. Symbolic links are followed and permissions are kept. */
void files_write_all(const file_outputs *outputs);

/* The same, but a file that already has its content is left alone, and so keeps its timestamp. */
void files_update_all(const file_outputs *outputs);

void files_write(const char *path, file_content content);

/* Fails as writing to `path` would, as far as that can be told beforehand. */
void files_check_writable(const char *path);

/* Whether the disk that holds `path` has next to no room. */
bool files_is_disk_full(const char *path);

/* Whether `path` is a device, a pipe or a name for an open descriptor, such as /dev/stdout. */
bool files_is_stream(const char *path);

/* Whether both paths lead to one file, which need not exist yet. */
bool files_are_same(const char *a, const char *b);

/* Of a file that exists. */
const char *files_absolute(const char *path);

/* The path less its last part; "." if it has only one. */
const char *files_directory_of(const char *path);

/* A new private directory in `parent`, or if that is NULL in $TMPDIR or /tmp. */
const char *files_make_directory(const char *parent);

/* Removes a directory and what is in it, as far as it can. */
void files_remove_directory(const char *path);

#endif
