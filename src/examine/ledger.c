#include "examine/ledger.h"

#include "run/files.h"
#include "sexpr/reader.h"
#include "transform/locate.h"

#include <dirent.h>
#include <stdlib.h>
#include <string.h>

/* Files */

text_vector ledger_list(const char *folder, const char *ending)
{
    struct dirent **entries;
    int count = scandir(folder, &entries, NULL, alphasort);
    text_vector paths = {0};
    for (int i = 0; i < count; i++) {
        if (entries[i]->d_name[0] != '.' && text_ends_with(entries[i]->d_name, ending))
            PUSH(paths, text_format("%s/%s", folder, entries[i]->d_name));
        free(entries[i]);
    }
    if (count >= 0)
        free(entries);
    return paths;
}

const char *ledger_short_path(const char *path)
{
    const char *here = text_format("%s/", locate_real_path("."));
    return text_starts_with(path, here) ? path + strlen(here) : path;
}

const char *ledger_place(const source_position *where)
{
    source_file shown = *where->file;
    shown.path = ledger_short_path(locate_real_path(shown.path));
    return source_describe(&(source_position){&shown, where->offset});
}

static bool has_file(const ledger *l, const char *real_path)
{
    for (int i = 0; i < l->files.count; i++)
        if (text_equal(l->files.items[i], real_path))
            return true;
    return false;
}

typedef struct {
    const engine *engine;
    const term *name;
    const char *path;
} look_up;

static void find_pack(void *context)
{
    look_up *found = context;
    found->path = locate_real_path(locate_pack(found->engine, found->name));
}

static void add_file(ledger *l, const engine *e, const char *path);

/* A feature may use a pack too. What cannot be found is reported if it is ever loaded. */
static void add_used(ledger *l, const engine *e, const term *form)
{
    FOR_ITEMS (item, form) {
        look_up found = {e, item, NULL};
        if (item->count)
            add_used(l, e, item);
        else if (term_is_form(form, "use") && item != form->items[0] &&
                 !diag_catch(find_pack, &found) &&
                 text_starts_with(found.path, text_format("%s/", l->folder)))
            add_file(l, e, found.path);
    }
}

static void add_file(ledger *l, const engine *e, const char *path)
{
    if (has_file(l, path))
        return;
    PUSH(l->files, path);
    add_used(l, e, read_all(source_read(ledger_short_path(path), NULL)));
}

static void add_folder(ledger *l, const engine *e, const char *folder)
{
    l->folder = locate_real_path(folder);
    const char *own = text_format("%s%s.pack", l->folder, strrchr(l->folder, '/'));
    l->has_main = locate_is_file(own);
    if (l->has_main)
        add_file(l, e, locate_real_path(own));
    text_vector all = ledger_list(l->folder, ".pack");
    for (int i = 0; i < all.count && !l->has_main; i++)
        add_file(l, e, locate_real_path(all.items[i]));
}

/* A folder of packs with none of its own name, such as targets; or NULL. */
static const char *find_folder(const engine *e, const char *name)
{
    term_vector places = {0};
    terms_add_all(&places, terms_list(&e->directories), 0);
    terms_add(&places, term_string(e->shipped));
    FOR_ITEMS (place, terms_list(&places))
        if (ledger_list(text_format("%s/%s", place->text, name), ".pack").count)
            return text_format("%s/%s", place->text, name);
    return NULL;
}

ledger *ledger_new(const generate_request *request, const char *pack)
{
    ledger *l = NEW(ledger);
    const engine *e = generator_engine(request->home, request->directories);
    const char *beside = text_format("%s.pack", pack);
    look_up found = {e, term_string(pack), NULL};
    if (text_ends_with(pack, ".pack") && (locate_is_file(pack) || strchr(pack, '/')))
        found.path = locate_real_path(source_read(pack, NULL)->path);
    else if (ledger_list(pack, ".pack").count)
        add_folder(l, e, pack);
    else if (locate_is_file(pack))
        diag_fail(NULL, "%s is not a pack, whose name would end in .pack", pack);
    else if (locate_is_file(beside))
        found.path = locate_real_path(beside);
    else if (diag_catch(find_pack, &found) && find_folder(e, pack))
        add_folder(l, e, find_folder(e, pack));
    else
        find_pack(&found);
    if (found.path) {
        l->folder = files_directory_of(found.path);
        l->has_main = true;
        add_file(l, e, found.path);
    }
    return l;
}

bool ledger_is_loaded(const engine *e, const char *file)
{
    return terms_have(&e->loaded, term_string(file));
}

/* Rules */

standing *ledger_standing(ledger *l, const rule *r)
{
    const source_position *where = r->form ? r->form->origin : NULL;
    if (!where)
        return NULL;
    term *path = term_string(where->file->path);
    if (!table_get(&l->real_paths, path)) {
        const char *real = locate_real_path(path->text);
        table_put(&l->real_paths, path, term_string(has_file(l, real) ? real : ""));
    }
    term *real = table_get(&l->real_paths, path);
    if (!*real->text)
        return NULL;
    term *key = LIST(real, term_integer((int64_t)where->offset), r->form->plain);
    standing *s = table_get(&l->by_key, key);
    if (!s) {
        s = table_put(&l->by_key, key, NEW(standing));
        s->rule = r;
        PUSH(l->standings, s);
    }
    return s;
}

bool ledger_has_fired(const standing *s)
{
    int64_t firings = s->firings;
    for (int i = 0; i < s->copies.count; i++)
        firings += *s->copies.items[i].rule->firings;
    return firings > 0;
}

void ledger_fail(ledger *l, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const char *text = text_vformat(format, arguments);
    va_end(arguments);
    l->failures++;
    files_write(NULL,
                files_text(text_format("%s%s\n", text, text_ends_with(text, "\n") ? "" : "\n")));
}
