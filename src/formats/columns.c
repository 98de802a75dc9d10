#include "formats/columns.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum { MOST_NAMES_SHOWN = 12 };

/* Names */

typedef enum { SAME_BYTES, SAME_BUT_FOR_CASE, SAME_LETTERS, LIKENESS_COUNT } likeness;

static const char *past_punctuation(const char *at, const char *end)
{
    while (at < end && !(*at & 0x80) && !isalnum((unsigned char)*at))
        at++;
    return at;
}

static bool is_called(const delimited_cell *cell, const char *name, likeness wanted)
{
    if (wanted != SAME_LETTERS)
        return cell->length == strlen(name) &&
               !(wanted == SAME_BYTES ? strncmp : strncasecmp)(cell->text, name, cell->length);
    const char *at = cell->text, *end = at + cell->length, *name_end = name + strlen(name);
    for (bool has_letter = false;; has_letter = true) {
        at = past_punctuation(at, end);
        name = past_punctuation(name, name_end);
        if (at == end || name == name_end)
            return has_letter && at == end && name == name_end;
        if (tolower((unsigned char)*at++) != tolower((unsigned char)*name++))
            return false;
    }
}

static int next_called(const delimited_reader *header, const char *name, likeness wanted, int after)
{
    for (int i = after; i < header->cells.count; i++)
        if (is_called(&header->cells.items[i], name, wanted))
            return i + 1;
    return 0;
}

bool columns_has(const delimited_reader *header, const char *name)
{
    return next_called(header, name, SAME_LETTERS, 0) || next_called(header, name, SAME_BYTES, 0);
}

int columns_find(const delimited_reader *header, const char *name)
{
    for (likeness wanted = SAME_BYTES; wanted < LIKENESS_COUNT; wanted++) {
        int column = next_called(header, name, wanted, 0);
        int twin = column ? next_called(header, name, wanted, column) : 0;
        if (twin)
            delimited_fail(&header->cells.items[twin - 1],
                           "column %d is called %s too; rename one of them", column, name);
        if (column)
            return column;
    }
    return 0;
}

const char *columns_hint(const delimited_reader *header, const char *name)
{
    text_speller speller = {.wanted = name};
    text_buffer names = {0};
    for (int i = 0; i < header->cells.count; i++) {
        const delimited_cell *cell = &header->cells.items[i];
        text_offer(&speller, text_copy(cell->text, cell->length));
        if (i <= MOST_NAMES_SHOWN)
            text_add_format(&names, "%s%s", i ? ", " : "; it has ",
                            i < MOST_NAMES_SHOWN ? delimited_quoted(cell) : "...");
    }
    return speller.best ? text_hint(&speller) : text_of(&names);
}

/* The setting */

typedef struct {
    const delimited_reader *row; /* which may be the header */
    int width;
    bool has_used_a_name;
    column_choice choice;
} chooser;

/* Or 0. */
static int column_called(chooser *c, const char *name)
{
    if (*name && !name[strspn(name, "0123456789")])
        return strlen(name) < 9 ? (int)strtol(name, NULL, 10) : INT32_MAX;
    c->has_used_a_name = true;
    return columns_find(c->row, name);
}

/* A name may have hyphens of its own. */
static bool find_range(chooser *c, const char *item, int *first, int *last)
{
    *first = *last =
        item[strspn(item, "0123456789-")] || !strchr(item, '-') ? column_called(c, item) : 0;
    for (const char *dash = item; !(*first && *last) && (dash = strchr(dash, '-')); dash++) {
        *first = column_called(c, text_copy(item, (size_t)(dash - item)));
        *last = column_called(c, dash + 1);
    }
    return *first && *first <= *last;
}

static void add_columns(chooser *c, int first, int last)
{
    for (int column = first; column <= last; column++)
        PUSH(c->choice.columns, column);
}

static void drop_columns(chooser *c, int first, int last)
{
    int *columns = c->choice.columns.items, kept = 0;
    for (int i = 0; i < c->choice.columns.count; i++)
        if (columns[i] < first || columns[i] > last)
            columns[kept++] = columns[i];
    c->choice.columns.count = kept;
}

/* Gives the first item that stands for no column of this row, or NULL. */
static const char *choose(chooser *c, const transfer *t, const char *list)
{
    if (*list == '-')
        add_columns(c, 1, c->width);
    do {
        const char *item = text_copy(list, strcspn(list, "+"));
        list += strlen(item);
        bool is_dropped = *item == '-';
        int first, last;
        if (!find_range(c, item + is_dropped, &first, &last))
            return item + is_dropped;
        if (last > c->width)
            codec_fail(t, "its last column is %d", c->width);
        (is_dropped ? drop_columns : add_columns)(c, first, last);
    } while (*list++);
    if (!c->choice.columns.count)
        codec_fail(t, "the choice of columns leaves none");
    return NULL;
}

/* The first of the widest among the first rows, with cells of its own. */
static delimited_reader widest_row(delimited_reader reader)
{
    delimited_reader widest = delimited_fork(&reader);
    for (int rows = 0; rows < ROWS_ABOVE_A_HEADER && delimited_next_row(&reader);) {
        rows += reader.cells.count > 0;
        if (reader.cells.count > widest.cells.count) {
            widest = reader;
            reader = delimited_fork(&reader);
        }
    }
    return widest;
}

column_choice columns_chosen(const transfer *t, delimited_reader start)
{
    const char *list = codec_setting(t, "columns");
    if (!list)
        return (column_choice){0};
    delimited_reader widest = widest_row(delimited_fork(&start)), row = delimited_fork(&start);
    for (int rows = 0; rows < ROWS_ABOVE_A_HEADER && delimited_next_row(&row);) {
        rows += row.cells.count > 0;
        chooser c = {&row, .width = widest.cells.count};
        if (row.cells.count && !choose(&c, t, list)) {
            c.choice.header_row = c.has_used_a_name ? row.row : 0;
            return c.choice;
        }
    }
    const char *item = choose(&(chooser){&widest, .width = widest.cells.count}, t, list);
    if (!item || !item[strspn(item, "0123456789-")])
        codec_fail(t, "columns must be such as 3 or 1-4, or their names, not \"%s\"", list);
    codec_fail(t, "it has no column called \"%s\"%s", item, columns_hint(&widest, item));
}
