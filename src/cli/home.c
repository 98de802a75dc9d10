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

/* The next name in a path, which is moved past it; "" at its end. */
static const char *next_name(const char **path)
{
    *path += strspn(*path, "/");
    const char *name = text_copy(*path, strcspn(*path, "/"));
    *path += strlen(name);
    return text_equal(name, ".") ? next_name(path) : name;
}

/* The way from one absolute path to another, such as ../share/dslgen. */
static const char *way_between(const char *from, const char *to)
{
    const char *left = next_name(&from);
    const char *entered = next_name(&to);
    for (; *left && text_equal(left, entered); left = next_name(&from))
        entered = next_name(&to);
    text_buffer way = {0};
    for (; *left; left = next_name(&from))
        text_add(&way, "../");
    return text_format("%s%s%s", text_of(&way), entered, to);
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
    /* Going there from the binary lets a whole installation be moved. */
    const char *way = way_between(DSLGEN_BINARY_DIRECTORY, DSLGEN_DATA_DIRECTORY);
    return source ? source : resolved(text_format("%s/%s", directory, way));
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
