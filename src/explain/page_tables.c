#include "explain/page_tables.h"

#include "sexpr/printer.h"
#include "sexpr/reader.h"

#include <string.h>

static int remember(term_table *numbers, const term *key, int number)
{
    table_put(numbers, key, term_integer(number));
    return number;
}

static int recall(const term_table *numbers, const term *key)
{
    const term *number = table_get(numbers, key);
    return number ? (int)number->integer : -1;
}

/* Terms */

static int term_number(page_writer *w, term *t)
{
    int number = recall(&w->term_numbers, t);
    if (number >= 0)
        return number;
    FOR_ITEMS (item, t)
        term_number(w, item);
    terms_add(&w->terms, t);
    return remember(&w->term_numbers, t, w->terms.count - 1);
}

void page_term(page_writer *w, const char *key, const term *t)
{
    if (t)
        json_integer(w->json, key, term_number(w, t->plain));
    else
        json_text(w->json, key, NULL);
}

static void write_term(const page_writer *w, term *t)
{
    if (t->kind == TERM_LIST) {
        json_open_array(w->json, NULL);
        FOR_ITEMS (item, t)
            json_integer(w->json, NULL, recall(&w->term_numbers, item));
        json_close(w->json);
    } else if (t->kind == TERM_VARIABLE) {
        json_open_object(w->json, NULL);
        json_text(w->json, "variable", print_term(t));
        json_close(w->json);
    } else {
        const char *text = print_pretty(t);
        json_text(w->json, NULL, text_copy(text, strlen(text) - 1));
    }
}

/* Places */

int page_file_number(page_writer *w, const source_file *file)
{
    /* Each architecture's engine has read its own copy. */
    for (int i = 0; i < w->files.count; i++)
        if (text_equal(w->files.items[i]->path, file->path) &&
            text_equal(w->files.items[i]->text, file->text))
            return i;
    PUSH(w->files, file);
    return w->files.count - 1;
}

void page_place(page_writer *w, const char *key, const source_position *where)
{
    if (!where) {
        json_text(w->json, key, NULL);
        return;
    }
    const term *place =
        LIST(term_integer(page_file_number(w, where->file)), term_integer((int64_t)where->offset));
    int number = recall(&w->place_numbers, place);
    if (number < 0) {
        PUSH(w->places, where);
        number = remember(&w->place_numbers, place, w->places.count - 1);
    }
    json_integer(w->json, key, number);
}

static size_t line_start(const char *text, size_t offset)
{
    while (offset > 0 && text[offset - 1] != '\n')
        offset--;
    return offset;
}

static int line_number(const char *text, size_t offset)
{
    int line = 0;
    for (size_t i = 0; i < offset; i++)
        line += text[i] == '\n';
    return line;
}

static void write_line_and_column(const page_writer *w, const char *text, size_t offset)
{
    size_t start = line_start(text, offset);
    json_integer(w->json, NULL, line_number(text, offset));
    json_integer(w->json, NULL, text_width(text + start, offset - start));
}

static void write_place(page_writer *w, const source_position *where)
{
    json_open_array(w->json, NULL);
    json_integer(w->json, NULL, page_file_number(w, where->file));
    write_line_and_column(w, where->file->text, where->offset);
    write_line_and_column(w, where->file->text, read_end(where));
    json_close(w->json);
}

/* Files */

/* The page does not depend on where dslgen is installed. */
static const char *shown_path(const page_writer *w, const source_file *file)
{
    const char *prefix = text_format("%s/", w->home);
    return file->path + (text_starts_with(file->path, prefix) ? strlen(prefix) : 0);
}

static size_t start_of_comment(const char *text, size_t start)
{
    while (start > 0) {
        size_t above = line_start(text, start - 1);
        if (text[above + strspn(text + above, " \t")] != ';')
            break;
        start = above;
    }
    return start;
}

/* The list that holds the atom at `offset`. */
static const term *list_at(const term *form, size_t offset)
{
    const term *nearest = NULL;
    FOR_ITEMS (item, form)
        if (item->origin && item->origin->offset <= offset)
            nearest = item;
    return nearest && nearest->count ? list_at(nearest, offset) : form;
}

void page_excerpt(page_writer *w, const char *key, const source_position *where)
{
    if (!where) {
        json_text(w->json, key, NULL);
        return;
    }
    const char *text = where->file->text;
    if (text[where->offset] != '(')
        where = list_at(read_all(where->file), where->offset)->origin;
    size_t start = start_of_comment(text, line_start(text, where->offset));
    json_open_object(w->json, key);
    json_text(w->json, "path", shown_path(w, where->file));
    json_integer(w->json, "line", line_number(text, where->offset) + 1);
    json_text(w->json, "text", text_copy(text + start, read_end(where) - start));
    json_close(w->json);
}

void page_write_tables(page_writer *w)
{
    json_open_array(w->json, "terms");
    for (int i = 0; i < w->terms.count; i++)
        write_term(w, w->terms.items[i]);
    json_close(w->json);
    json_open_array(w->json, "places");
    for (int i = 0; i < w->places.count; i++)
        write_place(w, w->places.items[i]);
    json_close(w->json);
    json_open_array(w->json, "files");
    for (int i = 0; i < w->files.count; i++) {
        json_open_object(w->json, NULL);
        json_text(w->json, "path", shown_path(w, w->files.items[i]));
        json_text(w->json, "text", w->files.items[i]->text);
        json_close(w->json);
    }
    json_close(w->json);
}
