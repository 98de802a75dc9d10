#include "transform/locate.h"

#include <dirent.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

const char *locate_beside(const source_position *where, const char *name)
{
    const char *path = where ? where->file->path : "";
    const char *slash = strrchr(path, '/');
    return slash && *name != '/' ? text_format("%.*s/%s", (int)(slash - path), path, name) : name;
}

bool locate_is_file(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && !S_ISDIR(status.st_mode);
}

const char *locate_real_path(const char *path)
{
    char *real = realpath(path, NULL);
    const char *copy = text_format("%s", real ? real : path);
    free(real);
    return copy;
}

void locate_note_input(engine *e, const source_file *file)
{
    term *path = term_string(file->path);
    if (!engine_find(e, "input", path))
        engine_register(e, "input", path, path);
}

term *locate_inputs(const engine *e)
{
    return engine_names(e, "input");
}

bool locate_is_shipped(const engine *e, const source_file *file)
{
    return e->shipped && (text_starts_with(file->path, text_format("%s/", e->shipped)) ||
                          text_starts_with(locate_real_path(file->path),
                                           text_format("%s/", locate_real_path(e->shipped))));
}

bool locate_replaces_shipped(const engine *e, const source_file *file)
{
    const char *path = locate_real_path(file->path);
    FOR_ITEMS (directory, terms_list(&e->directories)) {
        const char *start = text_format("%s/", locate_real_path(directory->text));
        if (text_starts_with(path, start) &&
            locate_is_file(text_format("%s/%s", e->shipped, path + strlen(start))))
            return true;
    }
    return false;
}

static void add_search_path(term_vector *places)
{
    const char *list = getenv("DSLGEN_PATH");
    for (size_t length; list && *(list += strspn(list, ":")); list += length) {
        length = strcspn(list, ":");
        terms_add_new(places, term_string(text_copy(list, length)));
    }
}

static term *places_for(const engine *e, const source_position *from)
{
    term_vector places = {0};
    terms_add_all(&places, terms_list(&e->directories), 0);
    if (from && !locate_is_shipped(e, from->file)) {
        const char *beside = locate_beside(from, ".");
        size_t length = strlen(beside);
        terms_add_new(&places, term_string(length > 2 ? text_copy(beside, length - 2) : beside));
        add_search_path(&places);
    }
    if (e->shipped)
        terms_add_new(&places, term_string(e->shipped));
    if (!from)
        add_search_path(&places);
    return terms_list(&places);
}

const char *locate_pack(const engine *e, const term *name)
{
    if (name->kind != TERM_SYMBOL && name->kind != TERM_STRING)
        diag_fail(name->origin, "expected the name of a pack");
    const char *stem = name->text;
    if (text_ends_with(stem, ".pack"))
        stem = text_copy(stem, strlen(stem) - strlen(".pack"));
    const char *last_part = strrchr(stem, '/') ? strrchr(stem, '/') + 1 : stem;
    const char *own = NULL;
    text_buffer tried = {0};
    FOR_ITEMS (place, *stem == '/' ? LIST(term_string("")) : places_for(e, name->origin)) {
        const char *start = *stem == '/' ? stem : text_format("%s/%s", place->text, stem);
        const char *path = text_format("%s.pack", start);
        path = locate_is_file(path) ? path : text_format("%s/%s.pack", start, last_part);
        text_add_format(&tried, "%s%s", tried.length ? ", " : " in ", place->text);
        if (!locate_is_file(path))
            continue;
        /* A pack may build on another of the same name. */
        if (!name->origin || !strstr(name->origin->file->path, last_part) ||
            !text_equal(locate_real_path(path), locate_real_path(name->origin->file->path)))
            return path;
        own = path;
    }
    if (!own)
        diag_fail(name->origin,
                  "cannot find the pack %s.pack%s; name its directory with -I or in "
                  "DSLGEN_PATH",
                  stem, *stem == '/' ? "" : text_of(&tried));
    return own;
}

term *locate_all_packs(const engine *e)
{
    term_vector paths = {0};
    FOR_ITEMS (place, places_for(e, &(source_position){source_from_text("", ""), 0})) {
        struct dirent **entries = NULL;
        int count = scandir(place->text, &entries, NULL, alphasort);
        for (int i = 0; i < count; i++) {
            const char *name = entries[i]->d_name;
            const char *path = text_ends_with(name, ".pack")
                                   ? text_format("%s/%s", place->text, name)
                                   : text_format("%s/%s/%s.pack", place->text, name, name);
            if (locate_is_file(path))
                terms_add_new(&paths, term_string(locate_real_path(path)));
            free(entries[i]);
        }
        free(entries);
    }
    return terms_list(&paths);
}
