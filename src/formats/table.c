/* What reading and writing a table share, and the writing. */
#include "formats/table.h"

#include "formats/csv.h"
#include "formats/numeral.h"
#include "run/notation.h"

#include <string.h>

const char *table_name(table t)
{
    return t.fields->record ? t.fields->record : t.fields->name;
}

void table_require_fit(const transfer *file, table t)
{
    if (!file->file.format->holds_tables)
        codec_fail(file,
                   "%s is a table, which needs CSV, TSV or .tbl; or give each field a file, "
                   "as in %s=FILE",
                   table_name(t), t.fields->name);
    for (const parameter *p = t.fields; p < t.fields + t.count; p++)
        if (notation_rank(p) > 1 || notation_rank(p) != notation_rank(t.fields))
            codec_fail(file,
                       "%s has the shape %s, so it is no column of a table; give it as %s=FILE.npy",
                       p->name, p->shape, p->name);
}

static bool starts_with(const char *text, size_t length, const char *start)
{
    return length >= strlen(start) && !memcmp(text, start, strlen(start));
}

bool table_needs_apostrophe(const char *text, size_t length)
{
    /* Spreadsheets for East Asia take the full-width signs too. */
    static const char *const signs[] = {"=",
                                        "+",
                                        "-",
                                        "@",
                                        "\t",
                                        "\r",
                                        "\n",
                                        "\xEF\xBC\x9D",
                                        "\xEF\xBC\x8B",
                                        "\xEF\xBC\x8D",
                                        "\xEF\xBC\xA0"};
    for (; length && (*text == '\'' || *text == ' '); length--)
        text++;
    for (size_t i = 0; length && i < sizeof signs / sizeof *signs; i++)
        if (*text == *signs[i] && starts_with(text, length, signs[i]))
            return true;
    return false;
}

typedef struct {
    const transfer *file;
    char separator, mark;
    bool is_tbl;
    text_buffer output;
} writer;

/* Whatever any reader might trim, split, or take for a comment. */
static bool needs_quotes(const char *text, size_t length)
{
    if (!length || *text == '#' || *text == ' ' || text[length - 1] == ' ' ||
        (*text | text[length - 1]) & 0x80)
        return true;
    for (size_t i = 0; i < length; i++)
        if ((unsigned char)text[i] < ' ' || strchr("\",;|", text[i]))
            return true;
    return false;
}

static void add_text(writer *w, const char *text, size_t length)
{
    if (w->is_tbl) {
        if (memchr(text, '|', length) || memchr(text, '\n', length) || memchr(text, '\r', length))
            codec_fail(w->file, "a text holds a bar or a line's end, which .tbl cannot; use CSV");
        text_add_bytes(&w->output, text, length);
        return;
    }
    const char *quote = needs_quotes(text, length) ? "\"" : "";
    text_add(&w->output, quote);
    text_add(&w->output, table_needs_apostrophe(text, length) ? "'" : "");
    for (size_t i = 0; i < length; i++) {
        text_add_char(&w->output, text[i]);
        if (text[i] == '"')
            text_add_char(&w->output, '"');
    }
    text_add(&w->output, quote);
}

static void add_number(writer *w, const parameter *field, scalar value)
{
    size_t start = w->output.length;
    if (element_is_float(field->type))
        numeral_write(&w->output, value, field->type, w->mark);
    else
        notation_add_decimal(&w->output, field, value.integer, w->mark);
    if (w->mark == ',')
        numeral_settle_mark(&w->output, start, w->mark);
}

static void add_cell(writer *w, const parameter *field, const array *column, int64_t row)
{
    if (field->notation == NOTATION_TEXT) {
        size_t room = (size_t)notation_text_length(field);
        const char *text = (const char *)column->data + (size_t)row * room;
        add_text(w, text, strnlen(text, room));
    } else if (field->notation == NOTATION_DATE) {
        notation_add_date(&w->output, array_get(column, row).integer);
    } else {
        add_number(w, field, array_get(column, row));
    }
}

static void end_cell(writer *w, bool is_last)
{
    if (!is_last || w->is_tbl)
        text_add_char(&w->output, w->separator);
    if (is_last)
        text_add_char(&w->output, '\n');
}

file_content table_write(const transfer *file, table t)
{
    table_require_fit(file, t);
    writer w = {file, csv_separator(file), codec_setting(file, "decimal-comma") ? ',' : '.',
                .is_tbl = file->file.format == &format_tbl};
    for (int i = 0; i < t.count && !w.is_tbl; i++) {
        const char *name = t.fields[i].field ? t.fields[i].field : t.fields[i].name;
        add_text(&w, name, strlen(name));
        end_cell(&w, i == t.count - 1);
    }
    int64_t rows = notation_rank(t.fields) ? t.columns[0]->extents[0] : 1;
    for (int64_t row = 0; row < rows; row++) {
        for (int i = 0; i < t.count; i++) {
            add_cell(&w, &t.fields[i], t.columns[i], row);
            end_cell(&w, i == t.count - 1);
        }
    }
    return (file_content){text_of(&w.output), w.output.length};
}
