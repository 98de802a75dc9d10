#include "transform/privacy.h"

#include "transform/locate.h"

#include <string.h>

struct pack_home {
    const char *path;
    VECTOR(const source_file *) files;
    VECTOR(const pack_home *) seen; /* itself, and then those that it uses */
};

static const char *home_path(const char *file)
{
    const char *path = locate_real_path(file);
    const char *slash = strrchr(path, '/');
    const char *directory = text_copy(path, slash ? (size_t)(slash - path) : 0);
    const char *name = strrchr(directory, '/');
    return name && locate_is_file(text_format("%s%s.pack", directory, name)) ? directory : path;
}

static pack_home *home_at(const engine *e, const char *path)
{
    for (int i = 0; i < e->homes.count; i++)
        if (text_equal(e->homes.items[i]->path, path))
            return e->homes.items[i];
    return NULL;
}

static pack_home *home_of(const engine *e, const term *syntax)
{
    for (int i = 0; i < e->homes.count && syntax->origin; i++)
        for (int k = 0; k < e->homes.items[i]->files.count; k++)
            if (e->homes.items[i]->files.items[k] == syntax->origin->file)
                return e->homes.items[i];
    return NULL;
}

static void see(pack_home *home, const pack_home *other)
{
    for (int i = 0; i < home->seen.count; i++)
        if (home->seen.items[i] == other)
            return;
    PUSH(home->seen, other);
}

void privacy_note_pack(engine *e, const source_file *file)
{
    if (!e->shipped || locate_is_shipped(e, file) || locate_replaces_shipped(e, file))
        return;
    const char *path = home_path(file->path);
    pack_home *home = home_at(e, path);
    if (!home) {
        home = NEW(pack_home);
        home->path = path;
        see(home, home);
        PUSH(e->homes, home);
    }
    PUSH(home->files, file);
}

void privacy_note_use(engine *e, const term *use, const char *path)
{
    pack_home *home = home_of(e, use);
    const pack_home *used = home ? home_at(e, home_path(path)) : NULL;
    for (int i = 0; used && i < used->seen.count; i++)
        see(home, used->seen.items[i]);
}

static const char *kind_in(const pack_home *home, const char *kind)
{
    return text_format("%s in %s", kind, home->path);
}

const char *privacy_own_kind(const engine *e, const char *kind, const term *name)
{
    const pack_home *home = home_of(e, name);
    return home ? kind_in(home, kind) : kind;
}

const char *privacy_plain_kind(const char *own_kind)
{
    const char *home = strstr(own_kind, " in ");
    return home ? text_copy(own_kind, (size_t)(home - own_kind)) : own_kind;
}

bool privacy_is_in_pack(const engine *e, const term *syntax)
{
    return home_of(e, syntax) != NULL;
}

void *privacy_find(const engine *e, const char *kind, const term *name)
{
    const pack_home *home = home_of(e, name);
    void *found = NULL;
    for (int i = 0; home && !found && i < home->seen.count; i++)
        found = engine_find(e, kind_in(home->seen.items[i], kind), name);
    return found;
}

void *privacy_find_any(const engine *e, const char *kind, const term *name)
{
    void *own = privacy_find(e, kind, name);
    return own ? own : engine_find(e, kind, name);
}

const char *privacy_hint(const engine *e, const char *kind, const term *name, text_speller *close)
{
    const pack_home *home = home_of(e, name);
    for (int i = 0; i < e->homes.count; i++)
        if (engine_find(e, kind_in(e->homes.items[i], kind), name))
            return text_format("; %s has one, %s", e->homes.items[i]->files.items[0]->path,
                               home ? "but this pack does not use it"
                                    : "which a shipped pack would see if it were a component");
    for (int i = 0; home && i < home->seen.count; i++)
        FOR_ITEMS (known, engine_names(e, kind_in(home->seen.items[i], kind)))
            text_offer(close, known->text);
    FOR_ITEMS (known, engine_names(e, kind))
        text_offer(close, known->text);
    return text_hint(close);
}
