#include "transform/pack.h"

#include "sexpr/printer.h"
#include "sexpr/reader.h"
#include "transform/form.h"

#include <string.h>
#include <unistd.h>

static void declare(engine *e, term *form)
{
    const declarer *kind = form->count ? table_get(&e->declarers, form->items[0]->plain) : NULL;
    if (!kind)
        diag_fail(form->origin, "a pack cannot declare %s",
                  print_term(form->count ? form->items[0] : form));
    kind->declare(e, form);
}

void pack_load(engine *e, const source_file *file)
{
    FOR_ITEMS (form, read_all(file))
        declare(e, form);
}

void pack_check_calls(engine *e)
{
    for (int i = 0; i < e->library.calls.count; i++) {
        const term *name = e->library.calls.items[i];
        if (table_get(&e->helpers, name->plain) || engine_find(e, "function", name))
            continue;
        text_speller speller = {.wanted = name->text};
        FOR_ITEMS (known, engine_names(e, "function"))
            text_offer(&speller, known->text);
        diag_fail(name->origin, "there is no helper or function called %s%s", name->text,
                  text_hint(&speller));
    }
    e->library.calls.count = 0;
}

const char *pack_path_beside(const source_position *where, const char *name)
{
    const char *path = where ? where->file->path : "";
    const char *slash = strrchr(path, '/');
    return slash && *name != '/' ? text_format("%.*s/%s", (int)(slash - path), path, name) : name;
}

static const char *path_in(const char *directory, const char *name)
{
    const char *alone = text_format("%s/%s.pack", directory, name);
    const char *in_folder = text_format("%s/%s/%s.pack", directory, name, name);
    return access(alone, F_OK) == 0 ? alone : access(in_folder, F_OK) == 0 ? in_folder : NULL;
}

void pack_use(engine *e, const term *name)
{
    if (name->kind != TERM_SYMBOL && name->kind != TERM_STRING)
        diag_fail(name->origin, "expected the name of a pack");
    if (!terms_add_new(&e->loaded, term_symbol(name->text)))
        return;
    const char *path = NULL;
    for (int i = 0; i < e->directories.count && !path; i++)
        path = path_in(e->directories.items[i]->text, name->text);
    if (!path && name->origin)
        path = path_in(pack_path_beside(name->origin, "."), name->text);
    if (!path)
        diag_fail(name->origin, "cannot find the pack %s.pack; name its directory with -I",
                  name->text);
    pack_load(e, source_read(path, name->origin));
}

static void declare_use(engine *e, term *form)
{
    FOR_OPERANDS (name, form)
        pack_use(e, name);
}

/* Load-time repetition */

typedef struct {
    const term *names, *values;
} row;

static const char *fill_text(const row *r, const char *text)
{
    for (int i = 0; i < r->names->count; i++) {
        const term *value = r->values->items[i];
        const char *hole = text_format("<%s>", r->names->items[i]->text);
        text_buffer filled = {0};
        for (const char *at; (at = strstr(text, hole)); text = at + strlen(hole)) {
            text_add_bytes(&filled, text, (size_t)(at - text));
            text_add(&filled, value->kind == TERM_STRING ? value->text : print_term(value));
        }
        text_add(&filled, text);
        text = text_of(&filled);
    }
    return text;
}

static term *fill_row(void *context, term *syntax)
{
    const row *r = context;
    int column = term_find(r->names, syntax);
    if (column >= 0)
        return r->values->items[column];
    if ((syntax->kind != TERM_SYMBOL && syntax->kind != TERM_STRING) || !strchr(syntax->text, '<'))
        return term_map(syntax, fill_row, context);
    const char *text = fill_text(r, syntax->text);
    return term_at(syntax->kind == TERM_SYMBOL ? term_symbol(text) : term_string(text),
                   syntax->origin);
}

/* Makes the declarations of `form`, which start at its item 3, for each of `rows`. */
static void repeat(engine *e, const term *form, term *holes, const term *rows)
{
    term *names = form_as_list(holes);
    FOR_ITEMS (name, names)
        form_need(name->kind == TERM_SYMBOL, name, "a name");
    FOR_ITEMS (values, rows) {
        row r = {names, holes->kind == TERM_LIST ? values : LIST(values)};
        if (r.values->count != names->count)
            diag_fail(values->origin, "expected a value for each of %s", print_term(names));
        FOR_ITEMS_FROM (declaration, form, 3)
            declare(e, fill_row(&r, declaration));
    }
}

static void declare_for(engine *e, term *form)
{
    form_need(form->count >= 3 && form->items[2]->kind == TERM_LIST, form,
              "(for NAMES (VALUES...) DECLARATION...)");
    repeat(e, form, form->items[1], form->items[2]);
}

/* A `for` whose values other packs give. */
typedef struct {
    const term *form;
    bool is_open;
} group;

static void declare_group(engine *e, term *form)
{
    form_need(form->count >= 3 && form->items[1]->kind == TERM_SYMBOL, form,
              "(group NAME NAMES DECLARATION...)");
    group *g = NEW(group);
    *g = (group){.form = form};
    engine_register(e, "group", form->items[1], g);
}

static void declare_instances(engine *e, term *form)
{
    form_need(form->count >= 2, form, "(instances GROUP VALUES...)");
    term *name = form->items[1];
    group *g = engine_find(e, "group", name);
    if (!g)
        diag_fail(name->origin, "there is no group called %s", print_term(name));
    if (g->is_open)
        diag_fail(name->origin, "the group %s has an instance of itself", print_term(name));
    g->is_open = true;
    repeat(e, g->form, g->form->items[2], term_rest(form, 2));
    g->is_open = false;
}

/* The matcher's vocabulary */

static void declare_pattern(engine *e, term *form)
{
    form_need(form->count == 3 && form->items[1]->kind == TERM_SYMBOL, form,
              "(pattern NAME PATTERN)");
    table_put(&e->library.shared_patterns, form->items[1]->folded, form->items[2]);
}

static void declare_commutative(engine *e, term *form)
{
    FOR_OPERANDS (head, form)
        table_put(&e->library.commutative, head->plain, head);
}

const declarer pack_declarers[] = {
    {"use", declare_use},
    {"for", declare_for},
    {"group", declare_group},
    {"instances", declare_instances},
    {"pattern", declare_pattern},
    {"commutative", declare_commutative},
    {0},
};
