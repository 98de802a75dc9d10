#include "run/files.h"

#include "run/process.h"
#include "sexpr/progress.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <unistd.h>

enum { LONGEST_CHAIN_OF_LINKS = 40, OPEN_DIRECTORIES = 16, NEXT_TO_NO_BYTES = 1 << 20 };

/* Paths */

static const char *last_part(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

const char *files_directory_of(const char *path)
{
    size_t length = (size_t)(last_part(path) - path);
    return length ? text_copy(path, length > 1 ? length - 1 : 1) : ".";
}

/* Unlike realpath, this also follows a link to a file that does not exist yet. */
static const char *follow_links(const char *path)
{
    for (int i = 0; i < LONGEST_CHAIN_OF_LINKS; i++) {
        char link[PATH_MAX];
        ssize_t length = readlink(path, link, sizeof link);
        if (length <= 0)
            break;
        const char *target = text_copy(link, (size_t)length);
        path = *target == '/' ? target : text_format("%s/%s", files_directory_of(path), target);
    }
    return path;
}

static bool exist_as_one(const char *a, const char *b)
{
    struct stat first, second;
    return stat(a, &first) == 0 && stat(b, &second) == 0 && first.st_dev == second.st_dev &&
           first.st_ino == second.st_ino;
}

bool files_are_same(const char *a, const char *b)
{
    if (exist_as_one(a, b))
        return true;
    a = follow_links(a);
    b = follow_links(b);
    return text_equal(last_part(a), last_part(b)) &&
           exist_as_one(files_directory_of(a), files_directory_of(b));
}

const char *files_absolute(const char *path)
{
    char absolute[PATH_MAX];
    return realpath(path, absolute) ? text_copy(absolute, strlen(absolute)) : path;
}

bool files_is_stream(const char *path)
{
    /* These look regular when the shell has redirected them to a file. */
    if (text_equal(path, "/dev/stdout") || text_equal(path, "/dev/stderr") ||
        text_starts_with(path, "/dev/fd/") || text_starts_with(path, "/proc/self/fd/"))
        return true;
    struct stat status;
    return stat(path, &status) == 0 && !S_ISREG(status.st_mode) && !S_ISDIR(status.st_mode);
}

bool files_is_disk_full(const char *path)
{
    struct statvfs disk;
    return statvfs(path, &disk) == 0 && disk.f_blocks &&
           disk.f_bavail * disk.f_frsize < NEXT_TO_NO_BYTES;
}

/* Messages */

static const char *nearest_name_hint(const char *path)
{
    text_speller speller = {.wanted = last_part(path)};
    struct dirent **files;
    int count = scandir(files_directory_of(path), &files, NULL, alphasort);
    for (int i = 0; i < count; i++) {
        if (files[i]->d_name[0] != '.')
            text_offer(&speller, text_format("%s", files[i]->d_name));
        free(files[i]);
    }
    if (count >= 0)
        free(files);
    return text_hint(&speller);
}

/* What to do about an error with a file, if the system's own words leave that open. */
static const char *advice_on(const char *path, int error, bool is_writing)
{
    const char *folder = files_directory_of(path);
    switch (error) {
    case ENOENT:
        if (text_starts_with(path, "~/"))
            return "; the shell has not expanded the ~, so write $HOME";
        if (access(folder, F_OK) != 0)
            return text_format("; there is no folder %s%s", folder,
                               is_writing ? ", so make it first" : "");
        return is_writing ? "" : nearest_name_hint(path);
    case EISDIR: return "; name a file in it";
    case EACCES:
    case EROFS:
        if (!is_writing)
            return "; check its permissions";
        return access(folder, W_OK) == 0
                   ? "; the file is read-only, so change that or name another"
                   : text_format("; the folder %s is read-only, so choose another", folder);
    case EDQUOT:
    case ENOSPC: return "; free some space, or write to another disk";
    case EFBIG: return "; raise the limit on the size of files (ulimit -f)";
    default: return "";
    }
}

void files_fail_to_read(const char *path, int error)
{
    diag_fail(NULL, "cannot read %s: %s%s", path, strerror(error), advice_on(path, error, false));
}

/* Reading */

file_content files_text(const char *text)
{
    return (file_content){text, strlen(text)};
}

typedef struct {
    const char *path;
    FILE *stream;
    text_buffer content;
} reading;

static void read_to_end(void *context)
{
    reading *r = context;
    struct stat status;
    if (fstat(fileno(r->stream), &status) == 0 && S_ISREG(status.st_mode)) {
        r->content.capacity = (size_t)status.st_size + 1;
        r->content.bytes = memory_allocate_bytes(r->content.capacity);
    }
    char block[65536];
    while (!feof(r->stream)) {
        size_t length = fread(block, 1, sizeof block, r->stream);
        if (ferror(r->stream))
            files_fail_to_read(r->path, errno);
        text_add_bytes(&r->content, block, length);
    }
}

file_content files_read(const char *path)
{
    reading r = {.path = path, .stream = fopen(path, "rb")};
    if (!r.stream)
        files_fail_to_read(path, errno);
    const char *error = diag_catch(read_to_end, &r);
    fclose(r.stream);
    if (error)
        diag_rethrow(error);
    return (file_content){text_of(&r.content), r.content.length};
}

/* Writing */

static _Noreturn void fail_to_write(const char *path, int error)
{
    diag_fail(NULL, "cannot write %s: %s%s", path ? path : "standard output", strerror(error),
              advice_on(path ? path : ".", error, true));
}

/* Returns 0 or an errno. */
static int write_fully(int descriptor, file_content content)
{
    for (size_t done = 0; done < content.length;) {
        interruption_obey();
        ssize_t count =
            write(descriptor, (const char *)content.bytes + done, content.length - done);
        if (count < 0)
            return errno;
        done += (size_t)count;
    }
    return 0;
}

/* Some file systems report a full disk only on closing. */
static void write_and_close(int descriptor, const file_output *output)
{
    if (descriptor < 0)
        fail_to_write(output->path, errno);
    int error = write_fully(descriptor, output->content);
    if (close(descriptor) != 0 && !error)
        error = errno;
    if (error)
        fail_to_write(output->path, error);
}

static void write_stream(const file_output *output)
{
    progress_erase();
    bool is_standard = !output->path || text_equal(output->path, "/dev/stdout");
    write_and_close(is_standard ? dup(STDOUT_FILENO) : open(output->path, O_WRONLY | O_APPEND),
                    output);
}

/* The permissions of the file that is to be replaced, or those of a new one. */
static mode_t permissions_for(const char *path)
{
    struct stat status;
    if (stat(path, &status) != 0) {
        if (errno != ENOENT || !*path)
            fail_to_write(path, errno);
        mode_t mask = umask(0);
        umask(mask);
        return 0666 & ~mask;
    }
    if (S_ISDIR(status.st_mode))
        fail_to_write(path, EISDIR);
    if (access(path, W_OK) != 0)
        fail_to_write(path, errno);
    return status.st_mode & 0777;
}

void files_check_writable(const char *path)
{
    if (files_is_stream(path))
        return;
    permissions_for(path);
    if (access(files_directory_of(follow_links(path)), W_OK) != 0)
        fail_to_write(path, errno);
}

typedef struct {
    const char *temporary, *target;
    ino_t inode; /* of the file that is replaced, or 0 */
} staged_file;

/* A test that needs no system call, since there may be thousands of files. */
static bool may_be_same(const staged_file *a, const staged_file *b)
{
    return (a->inode && a->inode == b->inode) ||
           text_equal(last_part(a->target), last_part(b->target));
}

typedef struct {
    const file_outputs *outputs;
    VECTOR(staged_file) staged;
    int renamed;
} writing;

const char *files_reserve(const char *path)
{
    const char *folder = files_absolute(files_directory_of(follow_links(path)));
    char *temporary = (char *)text_format("%s/.dslgen-XXXXXX", folder);
    int descriptor = mkstemp(temporary);
    if (descriptor < 0)
        fail_to_write(path, errno);
    fchmod(descriptor, S_IRUSR | S_IWUSR); /* whatever the umask, since it is opened again */
    close(descriptor);
    return temporary;
}

static void stage(writing *w, const file_output *output)
{
    mode_t permissions = permissions_for(output->path);
    const char *target = follow_links(output->path);
    struct stat status;
    staged_file file = {.target = target, .inode = stat(target, &status) == 0 ? status.st_ino : 0};
    for (int i = 0; i < w->staged.count; i++)
        if (may_be_same(&w->staged.items[i], &file) &&
            files_are_same(w->staged.items[i].target, target))
            diag_fail(NULL, "two outputs would both be written to %s", output->path);

    file.temporary = output->reserved ? output->reserved : files_reserve(output->path);
    PUSH(w->staged, file);
    if (output->reserved && truncate(file.temporary, (off_t)output->length) != 0)
        fail_to_write(output->path, errno);
    int descriptor = open(file.temporary, O_WRONLY | O_NOFOLLOW);
    fchmod(descriptor, permissions); /* may fail harmlessly: not every file system has them */
    write_and_close(descriptor, output);
}

static bool is_direct(const file_output *output)
{
    return !output->path || files_is_stream(output->path);
}

static void write_and_rename(void *context)
{
    writing *w = context;
    for (int i = 0; i < w->outputs->count; i++)
        if (!is_direct(&w->outputs->items[i]))
            stage(w, &w->outputs->items[i]);
    for (int i = 0; i < w->outputs->count; i++)
        if (is_direct(&w->outputs->items[i]))
            write_stream(&w->outputs->items[i]);
    interruption_obey();
    for (; w->renamed < w->staged.count; w->renamed++) {
        const staged_file *file = &w->staged.items[w->renamed];
        if (rename(file->temporary, file->target) != 0)
            fail_to_write(file->target, errno);
    }
}

static void remove_temporaries(void *context)
{
    const writing *w = context;
    for (int i = w->renamed; i < w->staged.count; i++)
        unlink(w->staged.items[i].temporary);
}

void files_add(file_outputs *outputs, const char *path, file_content content)
{
    PUSH(*outputs, ((file_output){path, .content = content}));
}

void files_write_all(const file_outputs *outputs)
{
    process_protect(write_and_rename, remove_temporaries, &(writing){.outputs = outputs});
}

static bool is_up_to_date(const file_output *output)
{
    struct stat status;
    if (is_direct(output) || stat(output->path, &status) != 0 || !S_ISREG(status.st_mode) ||
        (size_t)status.st_size != output->content.length || access(output->path, R_OK) != 0)
        return false;
    file_content present = files_read(output->path);
    return present.length == output->content.length &&
           memcmp(present.bytes, output->content.bytes, present.length) == 0;
}

/* Such an output is left in, to be reported. */
static bool shares_its_file(const file_outputs *outputs, const file_output *output)
{
    for (const file_output *other = outputs->items; other < outputs->items + outputs->count;
         other++)
        if (other != output && other->path && files_are_same(other->path, output->path))
            return true;
    return false;
}

void files_update_all(const file_outputs *outputs)
{
    file_outputs changed = {0};
    for (int i = 0; i < outputs->count; i++)
        if (!is_up_to_date(&outputs->items[i]) || shares_its_file(outputs, &outputs->items[i]))
            PUSH(changed, outputs->items[i]);
    files_write_all(&changed);
}

void files_write(const char *path, file_content content)
{
    file_outputs outputs = {0};
    files_add(&outputs, path, content);
    files_write_all(&outputs);
}

/* Directories */

const char *files_make_directory(const char *parent)
{
    if (!parent)
        parent = getenv("TMPDIR");
    if (!parent || !*parent)
        parent = "/tmp";
    /* Absolute, so that no program can take a path inside it for an option. */
    char absolute[PATH_MAX];
    const char *made = NULL;
    if (realpath(parent, absolute))
        made = mkdtemp((char *)text_format("%s/dslgen-XXXXXX", absolute));
    if (!made)
        diag_fail(NULL, "cannot make a temporary directory in %s: %s; set TMPDIR to another place",
                  parent, strerror(errno));
    return made;
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place)
{
    (void)status;
    (void)kind;
    (void)place;
    remove(path);
    return 0;
}

void files_remove_directory(const char *path)
{
    nftw(path, remove_entry, OPEN_DIRECTORIES, FTW_DEPTH | FTW_PHYS);
}
