/* For libraries that are loaded on first use. libtiff and libsndfile each bring several more, and
   linking them would slow the start of every command. */
#ifndef DSLGEN_FORMATS_LIBRARY_H
#define DSLGEN_FORMATS_LIBRARY_H

#include "formats/codec.h"

/* Opens the library of the file's format: at `path`, or else by its last part wherever the system
   finds that. Fails, naming the package, if there is none. */
void *library_open(const transfer *t, const char *path);

/* Stores the address of a function in the pointer at `function`. */
void library_find(const transfer *t, void *library, const char *name, void *function);

/* Declares a field that points to the function of its name. */
#define LIBRARY_FIELD(name) __typeof__(name) *name;

/* A file in memory, for a library that reads, writes and seeks through calls to us. */
typedef struct {
    file_content content;
    text_buffer written; /* where `content` is, once anything is written */
    uint64_t position;
    bool was_overrun; /* a read went past the end */
} memory_file;

size_t memory_file_read(memory_file *file, void *bytes, size_t length);
void memory_file_write(memory_file *file, const void *bytes, size_t length);

/* As lseek. A negative offset is given modulo 2^64. */
uint64_t memory_file_seek(memory_file *file, uint64_t offset, int whence);

#endif
