#include "spec/manual.h"

#include "sexpr/printer.h"
#include "sexpr/reader.h"
#include "spec/operator.h"
#include "spec/pack_types.h"
#include "transform/form.h"
#include "transform/grammar.h"
#include "transform/locate.h"
#include "transform/pack.h"
#include "transform/vocabulary.h"

#include <ctype.h>
#include <string.h>

enum { WIDTH = 80, INDENT = 4 };

/* A blank line stays one. */
static void add_wrapped(text_buffer *out, const char *text)
{
    int column = 0;
    while (*text) {
        size_t length = strcspn(text, " \n");
        if (column && column + 1 + text_width(text, length) > WIDTH) {
            text_add_char(out, '\n');
            column = 0;
        }
        text_add_spaces(out, column ? 1 : INDENT);
        text_add_bytes(out, text, length);
        column += (column ? 1 : INDENT) + text_width(text, length);
        text += length;
        if (text_starts_with(text, "\n\n")) {
            text_add(out, "\n\n");
            column = 0;
        }
        text += strspn(text, " \n");
    }
    text_add(out, column ? "\n" : "");
}

/* Operators */

/* ?xs... is XS... */
static const char *placeholder(const operand *o)
{
    text_buffer text = {0};
    for (const char *at = o->name->text + 1; *at; at++)
        text_add_char(&text, (char)toupper((unsigned char)*at));
    return text_of(&text);
}

static const char *call_layout(const operator_declaration *op)
{
    text_buffer text = {0};
    text_add_format(&text, "(%s", op->name->text);
    for (int i = 0; i < op->operands.count; i++)
        text_add_format(&text, " %s", placeholder(&op->operands.items[i]));
    for (int i = 0; i < op->options.count; i++) {
        const operand *o = &op->options.items[i];
        bool is_optional = o->fallback || o->kind == OPERAND_BORDER || o->kind == OPERAND_PRECISION;
        text_add_format(&text, is_optional ? " [%s %s]" : " %s %s", o->keyword->text,
                        placeholder(o));
    }
    return text_format("%s)", text_of(&text));
}

/* (%list 1 2) is (1 2), and (%border wrap) is wrap. */
static const term *as_written(const term *t)
{
    if (t->head == W_BORDER && t->count == 2)
        return t->items[1];
    return t->head == W_BORDER || t->head == W_LIST ? term_rest(t, 1) : t;
}

static void add_operand(text_buffer *out, const operand *o)
{
    static const char *const kinds[] = {[OPERAND_VALUE] = "a number or an array",
                                        [OPERAND_TEMPLATE] = "a template",
                                        [OPERAND_INTEGER] = "integers only",
                                        [OPERAND_TEST] = "a condition: any non-zero is true",
                                        [OPERAND_LIST] = "a list of integers, such as (m n)",
                                        [OPERAND_NUMBERS] = "a list of numbers, such as (2 0.5)",
                                        [OPERAND_BINDERS] = "binders, such as ((i m) (p -2 2))",
                                        [OPERAND_LINEAR] = "a matrix, or the name of a define",
                                        [OPERAND_FUNCTION] = "the name of an operator or a define",
                                        [OPERAND_TYPE] = "a type",
                                        [OPERAND_WORD] = "a word",
                                        [OPERAND_NAME] = "the name of a field",
                                        [OPERAND_STRING] = "words in double quotes",
                                        [OPERAND_STRINGS] = "a list of words in double quotes",
                                        [OPERAND_FIELD] = "a field, (NAME VALUE)",
                                        [OPERAND_BORDER] = "a border",
                                        [OPERAND_PRECISION] = "f32 or f64",
                                        [OPERAND_ANY] = "anything"};
    bool has_default = o->fallback && !term_is_symbol(o->fallback, "none");
    const char *fallback = has_default                    ? print_term(as_written(o->fallback))
                           : !o->keyword || o->fallback   ? ""
                           : o->kind == OPERAND_BORDER    ? "the one in force"
                           : o->kind == OPERAND_PRECISION ? "the precision in force"
                                                          : "";
    text_add_format(out, "    %-10s %s%s%s\n", placeholder(o), kinds[o->kind],
                    *fallback ? "; by default " : "", fallback);
}

static void add_examples(text_buffer *out, const rule *r)
{
    text_add(out, r->examples.count ? "\n" : "");
    FOR_ITEMS (example, terms_list(&r->examples)) {
        for (int at = 0; at + 1 < example->count; at++)
            text_add_format(out, "    %s\n", print_term(example->items[at]));
        if (example->count)
            text_add_format(out, "      => %s\n", print_term(term_last(example)));
    }
}

/* An operator that specs reach only through sugar starts its :doc with the layout that they write.
 */
static const char *own_layout(const operator_declaration *op)
{
    const char *doc = op->meaning->doc;
    const char *end = doc ? strstr(doc, ")\n\n") : NULL;
    return end && text_starts_with(doc, text_format("(%s ", op->name->text))
               ? text_copy(doc, (size_t)(end + 1 - doc))
               : NULL;
}

static void add_operator(text_buffer *out, const engine *e, const operator_declaration *op)
{
    const rule *r = op->meaning;
    const char *layout = own_layout(op);
    text_add_format(out, "%s\n\n", layout ? layout : call_layout(op));
    add_wrapped(out, layout   ? r->doc + strlen(layout) + 2
                     : r->doc ? r->doc
                              : "Its pack gives it no :doc.");
    if (op->is_pointwise)
        add_wrapped(out, "It applies to each element of an array.");
    const pack_type *type = engine_find(e, "type", op->name);
    if (type)
        add_wrapped(out, text_format("It is also a type for inputs and outputs, %s.",
                                     pack_types_describe(type)));
    text_add(out, !layout && op->operands.count + op->options.count ? "\n" : "");
    for (int i = 0; !layout && i < op->operands.count; i++)
        add_operand(out, &op->operands.items[i]);
    for (int i = 0; !layout && i < op->options.count; i++)
        add_operand(out, &op->options.items[i]);
    add_examples(out, r);
    text_add_format(out, "\nDeclared at %s\n", source_describe(r->form->origin));
}

static const char *operator_list(const engine *e)
{
    text_buffer out = {0};
    text_buffer names = {0};
    const source_file *file = NULL;
    FOR_ITEMS (name, engine_names(e, "operator")) {
        const operator_declaration *op = engine_find(e, "operator", name);
        if (name->text[0] == '%' || strchr(name->text, ':'))
            continue;
        if (op->meaning->form->origin->file != file) {
            add_wrapped(&out, text_of(&names));
            names = (text_buffer){0};
            file = op->meaning->form->origin->file;
            bool is_shipped = text_starts_with(file->path, e->shipped);
            text_add_format(&out, "%s\n", file->path + (is_shipped ? strlen(e->shipped) + 1 : 0));
        }
        text_add_format(&names, "%s ", name->text);
    }
    add_wrapped(&out, text_of(&names));
    text_add(&out, "statements and other forms\n");
    names = (text_buffer){0};
    FOR_ITEMS (name, engine_names(e, "documented form"))
        text_add_format(&names, "%s ", name->text);
    add_wrapped(&out, text_of(&names));
    return text_of(&out);
}

/* Anything else is shown as its pack has it, with the comment above. */

static void add_as_written(text_buffer *out, const source_position *where)
{
    const char *text = where->file->text;
    size_t start = where->offset;
    while (start && text[start - 1] != '\n')
        start--;
    for (size_t above = start; above > 1; start = above) {
        for (above--; above && text[above - 1] != '\n';)
            above--;
        if (text[above + strspn(text + above, " ")] != ';')
            break;
    }
    text_add_format(out, "%s%.*s\n\nDeclared at %s\n", out->length ? "\n" : "",
                    (int)(read_end(where) - start), text + start, source_describe(where));
}

void manual_declare(engine *e, term *form)
{
    form_need(form->count == 3 && form->items[1]->kind == TERM_STRING &&
                  form->items[1]->text[0] == '(' && form->items[2]->kind == TERM_STRING,
              form, "(document \"(NAME LAYOUT...)\" \"TEXT\")");
    engine_register(e, "documented form",
                    vocabulary_as_at(e, vocabulary_documented(form)->folded, form), form);
}

static const char *entries_for(const engine *e, const term *name)
{
    text_buffer out = {0};
    const term *own = term_own(name->folded->text);
    const operator_declaration *op = vocabulary_find(e, "operator", own);
    if (op)
        add_operator(&out, e, op);
    const term *form = vocabulary_find(e, "documented form", own);
    if (form) {
        text_add_format(&out, "%s%s\n\n", out.length ? "\n" : "", form->items[1]->text);
        add_wrapped(&out, form->items[2]->text);
    }
    const term *border = vocabulary_find(e, "border", own);
    if (border)
        add_as_written(&out, border->origin);
    const source_position *shown = NULL;
    for (int i = 0; i < e->rules.count && !op; i++) {
        const rule *r = e->rules.items[i];
        if (r->form && term_equal(r->name, name) && r->form->origin != shown)
            add_as_written(&out, shown = r->form->origin);
    }
    if (!op && engine_find(e, "helper", name))
        add_wrapped(&out,
                    text_format("{%s ...} is a helper that is built in; docs/rules.md lists them.",
                                name->text));
    if (engine_find(e, "grammar", name))
        text_add_format(&out, "%s%s", out.length ? "\n" : "", grammar_text(e, name));
    return text_of(&out);
}

bool manual_has(const engine *e, const char *name)
{
    return *entries_for(e, term_symbol(name));
}

const char *manual_page(const engine *e, const char *name)
{
    if (manual_has(e, name))
        return entries_for(e, term_symbol(name));
    if (text_equal(name, "operators"))
        return operator_list(e);
    text_speller speller = {.wanted = name};
    FOR_ITEMS (known, engine_names(e, "operator"))
        text_offer(&speller, known->text);
    diag_fail(NULL,
              "no pack that was found declares %s%s\nTry 'dslgen help operators', or name its "
              "pack with --use.",
              name, text_hint(&speller));
}

/* Finding the pack */

typedef struct {
    engine *engine;
    const char *path;
} candidate;

static void load_candidate(void *context)
{
    const candidate *c = context;
    pack_use(c->engine, term_string(c->path));
}

void manual_load_packs_for(engine *e, const char *name)
{
    FOR_ITEMS (path, locate_all_packs(e)) {
        const char *error = diag_catch(load_candidate, &(candidate){e, path->text});
        if (error)
            diag_warn(NULL, "passing over a pack that does not load:\n%s", error);
        if (manual_has(e, name))
            return;
    }
}
