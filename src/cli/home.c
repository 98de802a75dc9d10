#include "cli/home.h"

#include "run/files.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* The path with no links or dots in it, or NULL if nothing is there. */
static const char *resolved(const char *path)
{
    char buffer[PATH_MAX];
    return realpath(path, buffer) ? text_copy(buffer, strlen(buffer)) : NULL;
}

static bool has_packs(const char *directory)
{
    return directory && access(text_format("%s/packs", directory), F_OK) == 0;
}

/* The build leaves the way to the source tree in dslgen.home, which is not installed. */
static const char *source_tree(const char *directory)
{
    const char *note = text_format("%s/dslgen.home", directory);
    if (access(note, R_OK) != 0)
        return NULL;
    const char *text = files_read(note).bytes;
    const char *path = text_copy(text, strcspn(text, "\n"));
    return resolved(*path == '/' ? path : text_format("%s/%s", directory, path));
}

static const char *home_near_binary(const char *program)
{
    const char *binary = resolved("/proc/self/exe");
    if (!binary && strchr(program, '/'))
        binary = resolved(program);
    if (!binary)
        return NULL;
    const char *directory = files_directory_of(binary);
    const char *source = source_tree(directory);
    /* Looking beside bin/ lets a whole installation be moved. */
    return source ? source : resolved(text_format("%s/../share/dslgen", directory));
}

const char *home_find(const char *program)
{
    const char *home = getenv("DSLGEN_HOME");
    if (!home || !*home) {
        home = home_near_binary(program);
        if (!has_packs(home))
            home = DSLGEN_DATA_DIRECTORY;
    }
    if (!has_packs(home))
        diag_fail(NULL, "there is no packs/ in %s; set DSLGEN_HOME to the directory that holds it",
                  home);
    return home;
}
