#include "run/cache.h"

#include "run/digest.h"

#include <dirent.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { LARGEST_ENTRY = CACHE_MOST_BYTES / 4 };

/* The folder */

static const char *wanted_folder(void)
{
    const char *own = getenv("DSLGEN_CACHE");
    const char *shared = getenv("XDG_CACHE_HOME");
    const char *home = getenv("HOME");
    if (own && *own)
        return text_equal(own, "off") ? NULL : text_format("%s/kernels", own);
    if (shared && *shared == '/')
        return text_format("%s/dslgen/kernels", shared);
    return home && *home == '/' ? text_format("%s/.cache/dslgen/kernels", home) : NULL;
}

/* Under sudo, root must not leave folders in a user's home that the user cannot write to. */
static void make_folders(const char *path)
{
    const char *parent = files_directory_of(path);
    struct stat status;
    if (stat(parent, &status) != 0 && !text_equal(parent, path))
        make_folders(parent);
    if (stat(parent, &status) == 0 && (geteuid() != 0 || status.st_uid == 0))
        mkdir(path, S_IRWXU);
}

static bool is_only_ours(const struct stat *status)
{
    return status->st_uid == geteuid() && !(status->st_mode & (S_IWGRP | S_IWOTH));
}

const char *cache_folder(void)
{
    const char *folder = wanted_folder();
    if (!folder)
        return NULL;
    make_folders(folder);
    struct stat status;
    bool is_safe = lstat(folder, &status) == 0 && S_ISDIR(status.st_mode) && is_only_ours(&status);
    return is_safe ? folder : NULL;
}

/* Entries. Each is its seal and then its content. */

static const char *seal_of(const char *key, file_content content)
{
    return digest_of(files_text(text_format("%s%s", key, digest_of(content))));
}

/* The open file is what is examined, so nobody can swap it afterwards. */
static file_content read_entry(int descriptor, const char *key)
{
    struct stat status;
    if (fstat(descriptor, &status) != 0 || !S_ISREG(status.st_mode) || !is_only_ours(&status) ||
        status.st_size < DIGEST_LENGTH || status.st_size > LARGEST_ENTRY)
        return (file_content){0};
    size_t length = (size_t)status.st_size;
    char *bytes = memory_allocate_bytes(length);
    file_content content = {bytes + DIGEST_LENGTH, length - DIGEST_LENGTH};
    bool is_sound = read(descriptor, bytes, length) == status.st_size &&
                    memcmp(bytes, seal_of(key, content), DIGEST_LENGTH) == 0;
    return is_sound ? content : (file_content){0};
}

file_content cache_fetch(const char *folder, const char *key)
{
    int descriptor = open(text_format("%s/%s", folder, key), O_RDONLY | O_NOFOLLOW | O_NONBLOCK);
    if (descriptor < 0)
        return (file_content){0};
    file_content content = read_entry(descriptor, key);
    if (content.bytes)
        futimens(descriptor, NULL); /* its time is that of its last use */
    close(descriptor);
    return content;
}

/* Making room */

typedef struct {
    const char *path;
    off_t bytes;
    time_t last_use;
} entry;

typedef VECTOR(entry) entry_vector;

/* These include what a run that was killed left half written, and no file of anyone else's. */
static entry_vector entries_of(const char *folder)
{
    entry_vector entries = {0};
    DIR *listing = opendir(folder);
    if (!listing)
        return entries;
    for (const struct dirent *file; (file = readdir(listing));) {
        const char *path = text_format("%s/%s", folder, file->d_name);
        struct stat status;
        if (strspn(file->d_name, "0123456789abcdef") == DIGEST_LENGTH && lstat(path, &status) == 0)
            PUSH(entries, ((entry){path, status.st_size, status.st_mtime}));
    }
    closedir(listing);
    return entries;
}

static int newest_first(const void *a, const void *b)
{
    time_t first = ((const entry *)a)->last_use, second = ((const entry *)b)->last_use;
    return (first < second) - (first > second);
}

static void make_room(const char *folder, off_t bytes)
{
    entry_vector entries = entries_of(folder);
    if (entries.count)
        qsort(entries.items, (size_t)entries.count, sizeof(entry), newest_first);
    for (int i = 0; i < entries.count; i++) {
        bytes += entries.items[i].bytes;
        if (bytes > CACHE_MOST_BYTES)
            unlink(entries.items[i].path);
    }
}

void cache_store(const char *folder, const char *key, file_content content)
{
    if (content.length > LARGEST_ENTRY - DIGEST_LENGTH)
        return;
    make_room(folder, (off_t)(DIGEST_LENGTH + content.length));
    const char *path = text_format("%s/%s", folder, key);
    char *temporary = (char *)text_format("%s.XXXXXX", path);
    int descriptor = mkstemp(temporary);
    if (descriptor < 0)
        return;
    bool is_whole = write(descriptor, seal_of(key, content), DIGEST_LENGTH) == DIGEST_LENGTH &&
                    write(descriptor, content.bytes, content.length) == (ssize_t)content.length;
    if (close(descriptor) != 0 || !is_whole || rename(temporary, path) != 0)
        unlink(temporary);
}
