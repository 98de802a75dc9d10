#include "bindings/comments.h"

#include "sexpr/reader.h"

#include <string.h>

static const char *after_blanks(const char *text)
{
    return text + strspn(text, " \t");
}

/* The rest of the line, less the semicolons, one space after them, and blanks at the end. */
static const char *comment_at(const char *text)
{
    text += strspn(text, ";");
    text += *text == ' ';
    size_t length = strcspn(text, "\r\n");
    while (length && strchr(" \t", text[length - 1]))
        length--;
    return text_copy(text, length);
}

static const char *comments_from(const char *line)
{
    text_buffer all = {0};
    while (*after_blanks(line) == ';') {
        text_add_format(&all, "%s%s", all.length ? "\n" : "", comment_at(after_blanks(line)));
        line += strcspn(line, "\n");
        line += *line == '\n';
    }
    while (all.length && all.bytes[all.length - 1] == '\n')
        all.length--;
    return text_copy(text_of(&all), all.length);
}

static const char *line_start(const char *text, const char *at)
{
    while (at > text && at[-1] != '\n')
        at--;
    return at;
}

static const term *form_named(const term *forms, const char *head, const char *name)
{
    FOR_ITEMS (form, forms)
        if (term_is_form(form, head) && form->count > 1 && form->items[1]->kind == TERM_SYMBOL &&
            text_equal(form->items[1]->text, name))
            return form;
    return NULL;
}

const char *comments_on_spec(const source_file *spec)
{
    const char *text = spec->text + (text_starts_with(spec->text, "\xEF\xBB\xBF") ? 3 : 0);
    return comments_from(text + strspn(text, " \t\r\n"));
}

const char *comments_on_kernel(const source_file *spec, const char *kernel)
{
    const term *form = form_named(read_all(spec), "kernel", kernel);
    if (!form)
        return comments_on_spec(spec);
    const char *line = line_start(spec->text, spec->text + form->origin->offset);
    while (line > spec->text && *after_blanks(line_start(spec->text, line - 1)) == ';')
        line = line_start(spec->text, line - 1);
    return comments_from(line);
}

static const term *declaration_in(const term *forms, const char *name)
{
    const term *input = form_named(forms, "input", name);
    return input ? input : form_named(forms, "output", name);
}

const char *comments_on_parameter(const source_file *spec, const char *kernel, const char *name)
{
    const term *forms = read_all(spec);
    const term *own = form_named(forms, "kernel", kernel);
    const term *form = own ? declaration_in(own, name) : NULL;
    form = form ? form : declaration_in(forms, name);
    const char *rest = form ? spec->text + form->origin->offset : "";
    rest += strcspn(rest, ";\n");
    return *rest == ';' ? after_blanks(comment_at(rest)) : "";
}
