#include "transform/pack.h"

#include "sexpr/printer.h"
#include "sexpr/reader.h"
#include "transform/form.h"
#include "transform/locate.h"
#include "transform/privacy.h"
#include "transform/vocabulary.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    engine *engine;
    const declarer *kind;
    term *form;
} declaration;

static void make_declaration(void *context)
{
    const declaration *d = context;
    const term *outer = d->engine->subject;
    d->engine->subject = d->form;
    d->kind->declare(d->engine, d->form);
    d->engine->subject = outer;
}

/* "the rule add-zero"; NULL for a declaration that has no name, or that holds others. */
static const char *title_of(const term *form)
{
    static const char *const unnamed[] = {"use",           "for",         "instances",
                                          "commutative",   "needs",       "needs-grammar",
                                          "needs-version", "revise-phase"};
    for (size_t i = 0; i < sizeof unnamed / sizeof *unnamed; i++)
        if (term_is_form(form, unnamed[i]))
            return NULL;
    const term *name = form->count > 1 ? form->items[1] : form;
    if (term_is_form(form, "instruction") && form->count > 2)
        name = term_last(form)->count && !term_last(form)->head ? term_last(form) : form->items[2];
    name = name->count && name != form ? name->items[0] : name;
    return name->kind == TERM_SYMBOL || name->kind == TERM_STRING
               ? text_format("the %s %s", form_noun(form), name->text)
               : text_format("the %s", form_noun(form));
}

_Noreturn static void unknown_declaration(const engine *e, const term *form)
{
    const term *head = form->count ? form->items[0] : form;
    text_speller speller = {.wanted = print_term(head)};
    FOR_ITEMS (name, engine_names(e, "declaration"))
        text_offer(&speller, name->text);
    diag_fail(form->origin, "a pack cannot declare %s%s", speller.wanted, text_hint(&speller));
}

void pack_declare(engine *e, term *form)
{
    const declarer *kind = form->count ? engine_find(e, "declaration", form->items[0]) : NULL;
    if (!kind)
        unknown_declaration(e, form);
    if (e->homes.count) {
        vocabulary_claim(e, form);
        form = vocabulary_in_pack(e, form);
    }
    const char *error = diag_catch(make_declaration, &(declaration){e, kind, form});
    if (error && title_of(form))
        diag_rethrow_in(error, title_of(form));
    if (error)
        diag_rethrow(error);
    while (e->callers.count < e->library.calls.count)
        terms_add(&e->callers, form);
}

static void claim_names(engine *e, term *form);

void pack_load(engine *e, const source_file *file)
{
    locate_note_input(e, file);
    if (locate_is_file(file->path))
        terms_add_new(&e->loaded, term_string(locate_real_path(file->path)));
    privacy_note_pack(e, file);
    const term *forms = read_all(file);
    FOR_ITEMS (form, forms)
        if (privacy_is_in_pack(e, form))
            claim_names(e, form);
    FOR_ITEMS (form, forms)
        pack_declare(e, form);
}

bool pack_is_loaded(const engine *e, const term *name)
{
    return terms_have(&e->loaded, term_string(locate_real_path(locate_pack(e, name))));
}

void pack_use(engine *e, const term *name)
{
    if (!pack_is_loaded(e, name))
        pack_load(e, source_read(locate_pack(e, name), name->origin));
}

/* Calls */

static void check_helper_call(const helper *called, const term *call, const term *caller)
{
    int given = 0;
    FOR_ITEMS_FROM (argument, call, 2) {
        if (argument->word == W_ELLIPSIS || match_segment_name(argument))
            return;
        given++;
    }
    if (given < called->least || (called->most != ANY_NUMBER && given > called->most))
        diag_fail(call->items[1]->origin, "in %s: the helper %s cannot take %d argument%s",
                  title_of(caller), called->name, given, given == 1 ? "" : "s");
}

_Noreturn static void unknown_call(engine *e, const term *name, const term *caller)
{
    diag_report(&e->errors); /* A pack that failed to load may be the one that declares it. */
    text_speller speller = {.wanted = name->text};
    FOR_ITEMS (known, engine_names(e, "helper"))
        text_offer(&speller, known->text);
    diag_fail(name->origin, "in %s: there is no helper or function called %s%s", title_of(caller),
              name->text,
              vocabulary_find(e, "operator", name) ? "; an operator is written in parentheses"
                                                   : privacy_hint(e, "function", name, &speller));
}

void pack_check_calls(engine *e)
{
    for (int i = 0; i < e->callers.count; i++) {
        const term *call = e->library.calls.items[i];
        const term *caller = e->callers.items[i];
        if (privacy_find(e, "function", call->items[1]))
            continue;
        const helper *built_in = table_get(&e->helpers, call->items[1]->plain);
        if (built_in && (call->count - 2 < built_in->least ||
                         (built_in->most != ANY_NUMBER && call->count - 2 > built_in->most)))
            check_helper_call(built_in, call, caller);
        if (!built_in && !engine_find(e, "function", call->items[1]))
            unknown_call(e, call->items[1], caller);
    }
    e->library.calls.count = e->callers.count = 0;
}

/* What a pack needs */

/* "1.12" is later than "1.9". */
static bool is_later(const char *a, const char *b)
{
    char *after_a;
    char *after_b;
    long x = strtol(a, &after_a, 10);
    long y = strtol(b, &after_b, 10);
    if (x != y || (*after_a != '.' && *after_b != '.'))
        return x > y;
    return is_later(after_a + (*after_a == '.'), after_b + (*after_b == '.'));
}

static void declare_version(engine *e, term *form)
{
    (void)e;
    const term *wanted = term_last(form);
    form_need(form->count == 2 && wanted->kind == TERM_STRING && *wanted->text &&
                  !wanted->text[strspn(wanted->text, "0123456789.")],
              form, "(needs-version \"1.2\")");
    if (is_later(wanted->text, PACKAGE_VERSION))
        diag_fail(wanted->origin, "this pack needs dslgen %s or later, and this is %s",
                  wanted->text, PACKAGE_VERSION);
}

static void declare_use(engine *e, term *form)
{
    FOR_OPERANDS (name, form) {
        pack_use(e, name);
        if (e->homes.count)
            privacy_note_use(e, name, locate_pack(e, name));
    }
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

/* Visits the declarations of `form`, which start at its item 3, for each of `rows`. */
static void repeat(engine *e, const term *form, term *holes, const term *rows,
                   void (*visit)(engine *, term *))
{
    term *names = form_as_list(holes);
    FOR_ITEMS (name, names)
        form_need(name->kind == TERM_SYMBOL, name, "a name");
    FOR_ITEMS (values, rows) {
        row r = {names, holes->kind == TERM_LIST ? values : LIST(values)};
        if (r.values->count != names->count)
            diag_fail(values->origin, "expected a value for each of %s", print_term(names));
        FOR_ITEMS_FROM (declaration, form, 3)
            visit(e, fill_row(&r, declaration));
    }
}

static void declare_for(engine *e, term *form)
{
    form_need(form->count >= 3 && form->items[2]->kind == TERM_LIST, form,
              "(for NAMES (VALUES...) DECLARATION...)");
    repeat(e, form, form->items[1], form->items[2], pack_declare);
}

/* A name is the pack's own above its declaration too. */
static void claim_names(engine *e, term *form)
{
    const term *outer = e->subject;
    e->subject = form;
    if (term_is_form(form, "for") && form->count >= 3)
        repeat(e, form, form->items[1], form->items[2], claim_names);
    else
        vocabulary_claim(e, form);
    e->subject = outer;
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
    engine_register(e, privacy_own_kind(e, "group", form->items[1]), form->items[1], g);
}

static void declare_instances(engine *e, term *form)
{
    form_need(form->count >= 2, form, "(instances GROUP VALUES...)");
    term *name = form->items[1];
    group *g = privacy_find_any(e, "group", name);
    if (!g)
        diag_fail(name->origin, "there is no group called %s", print_term(name));
    if (g->is_open)
        diag_fail(name->origin, "the group %s has an instance of itself", print_term(name));
    g->is_open = true;
    repeat(e, g->form, g->form->items[2], term_rest(form, 2), pack_declare);
    g->is_open = false;
}

/* The matcher's vocabulary */

static void declare_pattern(engine *e, term *form)
{
    form_need(form->count == 3 && form->items[1]->kind == TERM_SYMBOL, form,
              "(pattern NAME PATTERN)");
    term *name = term_at(form->items[1]->folded, form->items[1]->origin);
    const char *kind = privacy_own_kind(e, "pattern", name);
    if (engine_find(e, kind, name))
        diag_fail(name->origin, "it is declared twice");
    engine_register(e, kind, name, form->items[2]);
}

static void declare_commutative(engine *e, term *form)
{
    FOR_OPERANDS (head, form)
        table_put(&e->library.commutative, head->plain, head);
}

const declarer pack_declarers[] = {
    {"use", declare_use},
    {"needs-version", declare_version},
    {"for", declare_for},
    {"group", declare_group},
    {"instances", declare_instances},
    {"pattern", declare_pattern},
    {"commutative", declare_commutative},
    {0},
};
