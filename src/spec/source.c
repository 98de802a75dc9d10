#include "spec/source.h"

#include "sexpr/reader.h"
#include "transform/form.h"
#include "transform/locate.h"
#include "transform/pack.h"

/* The files being read, innermost first. */
typedef struct inclusion {
    const char *path;
    const struct inclusion *outer;
} inclusion;

/* Rules and passes mark their own forms with these characters. */
static void refuse_internal_forms(const term *t)
{
    if (t->head == W_BRACES)
        diag_fail(t->origin, "braces mean nothing in a spec; an array is written with [ and ]");
    if (t->count && t->items[0]->kind == TERM_SYMBOL && t->items[0]->text[0] == '%')
        diag_fail(t->origin, "%s is not part of the spec language%s", t->items[0]->text,
                  t->items[0]->text[1] ? "" : "; a remainder is (mod X Y)");
    FOR_ITEMS (item, t)
        refuse_internal_forms(item);
}

static term *read_file(const source_file *file)
{
    term *forms = read_all(file);
    refuse_internal_forms(forms);
    return forms;
}

static term *read_statements(engine *e, const term *forms, const inclusion *open);

static term *include(engine *e, const term *form, const inclusion *open)
{
    form_need(form->count == 2 && form->items[1]->kind == TERM_STRING, form, "(include \"FILE\")");
    const char *path = locate_beside(form->origin, form->items[1]->text);
    inclusion inner = {locate_real_path(path), open};
    for (; open; open = open->outer)
        if (text_equal(open->path, inner.path))
            diag_fail(form->origin, "%s includes itself", path);
    term *key = term_string(inner.path);
    if (!engine_find(e, "included file", key)) {
        const source_file *file = source_read(path, form->origin);
        locate_note_input(e, file);
        term *statements = read_statements(e, read_file(file), &inner);
        engine_register(e, "included file", key, term_cons(term_word(W_INCLUDED), statements));
    }
    return engine_find(e, "included file", key);
}

static term *read_statements(engine *e, const term *forms, const inclusion *open)
{
    term_vector statements = {0};
    FOR_ITEMS (form, forms) {
        if (term_is_form(form, "use")) {
            FOR_OPERANDS (name, form)
                pack_use(e, name);
        } else if (term_is_form(form, "include")) {
            terms_add(&statements, include(e, form, open));
        } else if (term_is_form(form, "kernel")) {
            terms_add(&statements, term_at(read_statements(e, form, open), form->origin));
        } else {
            terms_add(&statements, form);
        }
    }
    return terms_list(&statements);
}

term *spec_read(engine *e, const source_file *file)
{
    term *forms = read_file(file);
    term *statements = read_statements(e, forms, &(inclusion){locate_real_path(file->path), NULL});
    return term_at(term_cons(term_word(W_STATEMENTS), statements), forms->origin);
}
