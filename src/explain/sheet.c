#include "explain/sheet.h"

#include <string.h>

enum { GAP = 2 };

static int width_of(const char *text)
{
    return text_width(text, strlen(text));
}

/* The bytes of the first `width` characters. */
static size_t bytes_within(const char *text, int width)
{
    size_t length = 0;
    while (text[length] && (width > 0 || (text[length] & 0xC0) == 0x80))
        width -= (text[length++] & 0xC0) != 0x80;
    return length;
}

/* The part of `*text` that fits, up to a space if there is one. `*text` moves past it. */
static const char *next_line(const char **text, int width)
{
    const char *start = *text;
    size_t most = bytes_within(start, width), length = most;
    while (start[most] && length && start[length] != ' ')
        length--;
    length = length ? length : most;
    *text = start + length + strspn(start + length, " ");
    return text_copy(start, length);
}

/* A spec may hold anything, and a terminal would obey some of it. */
static void add_line(text_buffer *out, int indent, const char *text)
{
    size_t length = strlen(text);
    while (length && text[length - 1] == ' ')
        length--;
    text_add_spaces(out, indent);
    for (size_t at = 0; at < length; at++) {
        if ((unsigned char)text[at] < ' ' || text[at] == '\x7F')
            text_add_char(out, '?');
        else
            text_add_char(out, text[at]);
    }
    text_add_char(out, '\n');
}

void sheet_add_paragraph(text_buffer *out, int indent, int hanging, const char *text)
{
    for (; *text; indent = hanging)
        add_line(out, indent, next_line(&text, SHEET_WIDTH - indent));
}

/* The last column gives way first, and then the widest. */
static void fit(int *widths, int room)
{
    enum { LEAST_LAST = 24 };
    int total = -GAP, last = 0;
    for (int k = 0; k < SHEET_MOST_COLUMNS; k++) {
        total += widths[k] ? widths[k] + GAP : 0;
        last = widths[k] ? k : last;
    }
    for (; total > room; total--) {
        int widest = last;
        for (int k = 0; k < last && widths[last] <= LEAST_LAST; k++)
            widest = widths[k] > widths[widest] ? k : widest;
        widths[widest]--;
    }
}

static const char *cut_short(const char *text, int width)
{
    return width_of(text) <= width
               ? text
               : text_format("%.*s...", (int)bytes_within(text, width - (int)strlen("...")), text);
}

static void add_row(text_buffer *out, int indent, sheet_row row, const int *widths, bool wraps)
{
    for (bool has_more = true; has_more;) {
        text_buffer line = {0};
        has_more = false;
        for (int k = 0; k < SHEET_MOST_COLUMNS; k++) {
            if (!widths[k])
                continue;
            row.cells[k] = row.cells[k] ? row.cells[k] : "";
            const char *cell =
                wraps ? next_line(&row.cells[k], widths[k]) : cut_short(row.cells[k], widths[k]);
            has_more |= wraps && *row.cells[k];
            text_add(&line, cell);
            text_add_spaces(&line, widths[k] + GAP - width_of(cell));
        }
        add_line(out, indent, text_of(&line));
    }
}

void sheet_add_table(text_buffer *out, int indent, const sheet_table *table, bool wraps)
{
    int widths[SHEET_MOST_COLUMNS] = {0};
    for (int at = 0; at < table->count; at++) {
        const char *const *cells = table->items[at].cells;
        for (int k = 0; cells[1] && k < SHEET_MOST_COLUMNS; k++)
            if (cells[k] && width_of(cells[k]) > widths[k])
                widths[k] = width_of(cells[k]);
    }
    fit(widths, SHEET_WIDTH - indent);
    for (int at = 0; at < table->count; at++) {
        if (table->items[at].cells[1])
            add_row(out, indent, table->items[at], widths, wraps);
        else
            sheet_add_paragraph(out, indent, indent + GAP, table->items[at].cells[0]);
    }
}
