#include "frameworks/skeleton.h"

#include "sexpr/printer.h"
#include "transform/form.h"
#include "transform/vocabulary.h"

#include <ctype.h>
#include <string.h>

static const char *const hole_kinds[] = {"name",       "type",      "text",   "comment",
                                         "expression", "arguments", "rows",   "statements",
                                         "parameters", "fields",    "locals", "unused"};

static const char *after(const char *text, const char *end)
{
    const char *found = strstr(text, end);
    return found ? found + strlen(end) : text + strlen(text);
}

static bool is_word_character(char c)
{
    return isalnum((unsigned char)c) || c == '_';
}

term *skeleton_identifiers(const char *text)
{
    term_vector found = {0};
    term_table seen = {0};
    for (const char *at = text; *at;) {
        const char *start = at;
        while (is_word_character(*at))
            at++;
        if (at == start) {
            at = at[0] == '/' && at[1] == '*'   ? after(at + 2, "*/")
                 : at[0] == '$' && at[1] == '{' ? after(at, "}")
                 : at[0] == '"'                 ? after(at + 1, "\"")
                                                : at + 1;
            continue;
        }
        bool is_member =
            start > text + 1 && (start[-1] == '.' || text_starts_with(start - 2, "->"));
        if (is_member || isdigit((unsigned char)*start))
            continue;
        term *name = term_symbol(text_copy(start, (size_t)(at - start)));
        if (table_visit(&seen, name))
            terms_add(&found, name);
    }
    return terms_list(&found);
}

static term *read_hole(const term *string, const char *hole, size_t length)
{
    size_t name_length = strcspn(hole, ":}");
    const char *kind =
        name_length < length ? text_copy(hole + name_length + 1, length - name_length - 1) : "";
    for (int k = 0; k <= HOLE_UNUSED; k++)
        if (text_equal(kind, hole_kinds[k]))
            return LIST(term_symbol(text_copy(hole, name_length)), term_integer(k));
    diag_fail(string->origin, "the hole ${%.*s} needs a kind, as in ${rows:expression}",
              (int)length, hole);
}

static void check_block_holes(const term *string, const term *line)
{
    const char *start = line->items[0]->text;
    bool is_alone = line->count == 3 && !start[strspn(start, " ")] && !*term_last(line)->text;
    for (int at = 1; at < line->count && !is_alone; at += 2) {
        int64_t kind = line->items[at]->items[1]->integer;
        if (kind == HOLE_COMMENT || (kind >= HOLE_ROWS && kind != HOLE_PARAMETERS))
            diag_fail(string->origin, "the hole ${%s:%s} must stand alone on its line",
                      line->items[at]->items[0]->text, hole_kinds[kind]);
    }
}

static term *read_lines(engine *e, const term *string)
{
    FOR_ITEMS (name, skeleton_identifiers(string->text))
        if (!engine_find(e, "skeleton word", name))
            engine_register(e, "skeleton word", name, name);
    term_vector lines = {0};
    for (const char *at = string->text; *at; at += *at == '\n') {
        term_vector pieces = {0};
        const char *end = at + strcspn(at, "\n");
        for (const char *hole; (hole = strstr(at, "${")) && hole < end;) {
            size_t length = strcspn(hole + 2, "}\n");
            if (hole[2 + length] != '}')
                diag_fail(string->origin, "a hole in this text is never closed with }");
            terms_add(&pieces, term_string(text_copy(at, (size_t)(hole - at))));
            terms_add(&pieces, read_hole(string, hole + 2, length));
            at = hole + length + 3;
        }
        terms_add(&pieces, term_string(text_copy(at, (size_t)(end - at))));
        check_block_holes(string, terms_list(&pieces));
        terms_add(&lines, terms_list(&pieces));
        at = end;
    }
    return terms_list(&lines);
}

static void declare_skeleton(engine *e, term *form)
{
    const term *operands = form_operands(form, ":before");
    const term *before = form_option(form, ":before", term_string(""));
    form_need(operands->count == 2 && operands->items[1]->kind == TERM_STRING &&
                  before->kind == TERM_STRING,
              form, "(skeleton NAME [:before \"TEXT\"] \"TEXT\")");
    skeleton *s = NEW(skeleton);
    *s = (skeleton){read_lines(e, before), read_lines(e, operands->items[1]), form->origin};
    engine_register(e, "skeleton", operands->items[0], s);
}

/* Any pack may say what such a name needs. */
static bool is_of_library(const support *s)
{
    return !s->text && !s->prelude;
}

static term *joined(const term *first, const term *second)
{
    term_vector items = {0};
    terms_add_all(&items, first, 0);
    terms_add_all(&items, second, 0);
    return terms_list(&items);
}

static void declare_support(engine *e, term *form)
{
    const term *operands = form_operands(form, ":include :link :prelude");
    support *s = NEW(support);
    *s = (support){form_as_list(form_option(form, ":include", term_list(NULL, 0))),
                   form_as_list(form_option(form, ":link", term_list(NULL, 0))),
                   form_option(form, ":prelude", NULL),
                   operands->count == 2 ? operands->items[1] : NULL, form->origin};
    bool is_text = (!s->prelude || s->prelude->kind == TERM_STRING) &&
                   (!s->text || s->text->kind == TERM_STRING);
    FOR_ITEMS (list, LIST(s->includes, s->link_flags))
        FOR_ITEMS (item, list)
            is_text &= item->kind == TERM_STRING;
    form_need(operands->count >= 1 && operands->count <= 2 && is_text, form,
              "(support NAME [:include (\"FILE\"...)] [:link (\"FLAG\"...)] [:prelude \"TEXT\"] "
              "[\"TEXT\"])");
    term *name = operands->items[0];
    form_need(name->kind == TERM_SYMBOL || name->kind == TERM_STRING, name,
              "a C name, in quotes if it would read as a number");
    const char *kind = term_is_form(form, "support") ? "support" : "device support";
    name = term_at(term_symbol(name->text), name->origin);
    support *earlier = engine_find(e, kind, name);
    if (earlier && is_of_library(earlier) && is_of_library(s)) {
        earlier->includes = joined(earlier->includes, s->includes);
        earlier->link_flags = joined(earlier->link_flags, s->link_flags);
    } else {
        engine_register(e, kind, name, s);
    }
}

const declarer skeleton_declarers[] = {{"skeleton", declare_skeleton},
                                       {"support", declare_support},
                                       {"device-support", declare_support},
                                       {0}};

const skeleton *skeleton_named(const engine *e, const term *name)
{
    const skeleton *s = vocabulary_find(e, "skeleton", name);
    if (!s)
        diag_fail(name->origin, "there is no skeleton called %s", print_term(name));
    return s;
}
