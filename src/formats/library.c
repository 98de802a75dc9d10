#include "formats/library.h"

#include <dlfcn.h>
#include <stdio.h>
#include <string.h>

static _Noreturn void fail_to_load(const transfer *t)
{
    codec_fail(t, "%s did not load (%s); on Debian or Ubuntu, install %s", t->file.format->library,
               dlerror(), t->file.format->package);
}

void *library_open(const transfer *t, const char *path)
{
    void *library = dlopen(path, RTLD_LAZY);
    const char *slash = strrchr(path, '/');
    if (!library && slash)
        library = dlopen(slash + 1, RTLD_LAZY);
    if (!library)
        fail_to_load(t);
    return library;
}

void library_find(const transfer *t, void *library, const char *name, void *function)
{
    void *address = dlsym(library, name);
    if (!address)
        fail_to_load(t);
    memcpy(function, &address, sizeof address);
}

size_t memory_file_read(memory_file *file, void *bytes, size_t length)
{
    size_t left = file->position < file->content.length ? file->content.length - file->position : 0;
    if (length > left) {
        file->was_overrun = true;
        length = left;
    }
    if (length)
        memcpy(bytes, (const char *)file->content.bytes + file->position, length);
    file->position += length;
    return length;
}

void memory_file_write(memory_file *file, const void *bytes, size_t length)
{
    text_buffer *written = &file->written;
    while (written->length < file->position)
        text_add_char(written, '\0');
    size_t inside = written->length - file->position;
    inside = inside < length ? inside : length;
    text_add_bytes(written, (const char *)bytes + inside, length - inside);
    memcpy(written->bytes + file->position, bytes, inside);
    file->position += length;
    file->content = (file_content){written->bytes, written->length};
}

uint64_t memory_file_seek(memory_file *file, uint64_t offset, int whence)
{
    uint64_t from = whence == SEEK_CUR   ? file->position
                    : whence == SEEK_END ? file->content.length
                                         : 0;
    return file->position = from + offset;
}
