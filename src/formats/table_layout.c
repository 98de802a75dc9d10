#include "formats/table_layout.h"

#include "formats/columns.h"
#include "formats/csv.h"
#include "formats/numeral.h"

#include <ctype.h>
#include <inttypes.h>
#include <string.h>
#include <strings.h>

static const char *column_name(const parameter *field)
{
    return field->field ? field->field : field->name;
}

/* Text may start with #, so only a row that lacks the other cells is a comment. */
static bool is_passed_over(const delimited_reader *reader, int width)
{
    const char *line = reader->file->text + reader->row_offset;
    if (!reader->cells.count)
        return !memchr(line, '"', reader->offset - reader->row_offset) &&
               !(reader->is_verbatim && *line == '|');
    if (reader->is_verbatim)
        return line[strspn(line, " \t\r")] == '\n';
    return *line == '#' && reader->width < width;
}

bool table_layout_next_row(const table_layout *layout, delimited_reader *reader)
{
    while (delimited_next_row(reader))
        if (!is_passed_over(reader, layout->width))
            return true;
    return false;
}

/* The header */

typedef struct {
    delimited_reader reader;
    int names;      /* of fields that the row has */
    int rows_above; /* that are not blank */
} candidate;

typedef struct {
    table table;
    delimited_reader reader;
    candidate best;
} header_search;

/* Less its punctuation, the whole line "a;;" would be the name a. */
static bool is_unsplit(const delimited_reader *row)
{
    const delimited_cell *cell = row->cells.items;
    return row->width == 1 && strpbrk(text_copy(cell->text, cell->length), "\t;,|");
}

static void look_for_header(void *context)
{
    header_search *s = context;
    for (int rows = 0; rows < ROWS_ABOVE_A_HEADER && delimited_next_row(&s->reader);) {
        int names = 0;
        for (int i = 0; i < s->table.count && !is_unsplit(&s->reader); i++)
            names += columns_has(&s->reader, column_name(&s->table.fields[i]));
        if (names > s->best.names) {
            s->best = (candidate){s->reader, names, rows};
            s->reader = delimited_fork(&s->reader);
        }
        rows += s->reader.cells.count > 0;
    }
}

/* Text may hold any separator, so the right one is that under which a row names the most fields.
   Under a wrong one, quotes may seem misplaced. */
static candidate find_header(delimited_reader start, table t)
{
    header_search s = {.table = t};
    for (const char *separator = "\t;,| "; *separator; separator++) {
        s.reader = delimited_fork(&start);
        s.reader.separator = *separator;
        diag_catch(look_for_header, &s);
    }
    if (s.best.reader.width == 1)
        s.best.reader.separator = 0;
    return s.best;
}

static void go_by_names(transfer *file, table t, const candidate *found, table_layout *layout)
{
    const delimited_reader *header = &found->reader;
    for (int i = 0; i < t.count; i++) {
        const char *name = column_name(&t.fields[i]);
        layout->columns[i] = t.fields[i].unread ? 0 : columns_find(header, name);
        if (!layout->columns[i] && !t.fields[i].unread)
            codec_fail(file,
                       "its header, in row %" PRId64 ", has no column %s%s%s To go by position "
                       "instead, give it as %s, or with no-header",
                       header->row, name, columns_hint(header, name),
                       text_ends_with(columns_hint(header, name), "?") ? "" : ".",
                       codec_spelled_with(file, "header"));
    }
    if (found->rows_above)
        codec_note(file, "what stands above its header, in row %" PRId64 ", is skipped",
                   header->row);
    layout->start = delimited_fork(header);
    layout->width = header->cells.count;
    layout->has_header = true;
}

/* By position */

static void read_first_row(void *context)
{
    table_layout *layout = context;
    table_layout_next_row(layout, &layout->start);
}

/* A .tbl file ends each cell with a bar, and so has an empty one at the end. */
static bool has_width(const delimited_reader *row, int width)
{
    return row->cells.count <= width && row->width >= width;
}

/* The separator that most lines have, unless only another gives the first row a cell for each
   field. */
static char separator_for(delimited_reader start, int width)
{
    const char separators[] = {start.separator, '\t', ';', ',', '|', 0};
    for (size_t i = 0; i < sizeof separators; i++) {
        table_layout trial = {delimited_fork(&start), .width = width};
        trial.start.separator = separators[i];
        bool is_whole_line = !separators[i] && start.separator != ' ';
        if (!is_whole_line && !diag_catch(read_first_row, &trial) && has_width(&trial.start, width))
            return separators[i];
    }
    return start.separator;
}

/* Whether the row has a field's own name in its column, or words where values should be. */
static bool looks_like_header(const delimited_reader *row, table t, const int *columns)
{
    bool has_word = false;
    for (int i = 0; i < t.count; i++) {
        delimited_cell cell = delimited_cell_at(row, columns[i] ? columns[i] : 1);
        if (!columns[i] || t.fields[i].notation == NOTATION_TEXT) {
            has_word |= columns[i] && cell.length == strlen(column_name(&t.fields[i])) &&
                        !strncasecmp(cell.text, column_name(&t.fields[i]), cell.length);
            continue;
        }
        if (!cell.length || !(isalpha((unsigned char)*cell.text) || *cell.text & 0x80) ||
            numeral_is_missing(cell.text, cell.length) ||
            numeral_read(cell.text, cell.length, '.', &(numeral){0}) ||
            numeral_read(cell.text, cell.length, ',', &(numeral){0}))
            return false;
        has_word = true;
    }
    return has_word;
}

static void go_by_position(transfer *file, table t, table_layout *layout)
{
    column_choice choice = columns_chosen(file, layout->start);
    bool is_chosen = choice.columns.count > 0;
    if (is_chosen && choice.columns.count != t.count)
        codec_fail(file, "%d of its columns are chosen, but %s takes %d", choice.columns.count,
                   table_name(t), t.count);
    for (int i = 0; i < t.count; i++)
        if (!t.fields[i].unread)
            layout->columns[i] = is_chosen ? choice.columns.items[i] : i + 1;
    layout->width = t.count;
    if (!is_chosen && !layout->start.is_verbatim)
        layout->start.separator = separator_for(layout->start, t.count);
    while (layout->start.row < choice.header_row - 1)
        delimited_next_row(&layout->start);

    delimited_reader first = delimited_fork(&layout->start);
    if (!table_layout_next_row(layout, &first))
        return;
    if (!is_chosen && !has_width(&first, t.count))
        codec_fail(
            file,
            "it has %d column%s%s and no header that names the fields of %s, which takes %d; "
            "add a header, or choose them as in %s:1%s",
            first.cells.count, first.cells.count == 1 ? "" : "s",
            first.is_verbatim ? " between bars" : "", table_name(t), t.count, file->file.path,
            t.count > 1 ? text_format("-%d", t.count) : "");
    bool is_told = choice.header_row || codec_setting(file, "header");
    layout->is_guessed = !is_told && !codec_setting(file, "no-header") && !first.is_verbatim;
    /* Other names than the fields' might be in another order, unless that is settled. */
    layout->has_header = is_told || (layout->is_guessed && (is_chosen || t.count == 1) &&
                                     looks_like_header(&first, t, layout->columns));
    if (layout->has_header && !is_told && !is_chosen)
        codec_note(file, "row %" PRId64 ", %s, is skipped as a header", first.row,
                   delimited_quoted(first.cells.items));
    if (layout->has_header) {
        layout->start = delimited_fork(&first);
        layout->is_guessed = false;
    }
    if (is_chosen)
        layout->width = layout->has_header ? first.cells.count : first.width - first.is_verbatim;
}

table_layout table_layout_of(transfer *file, file_content content, table t)
{
    table_layout layout = {csv_open(file, content), .columns = NEW_ARRAY(int, t.count)};
    layout.start.has_comments = false;
    bool has_header = codec_setting(file, "header"), has_none = codec_setting(file, "no-header");
    if (has_header && has_none)
        codec_fail(file, "give only one of header and no-header");
    bool is_told = has_header || has_none || codec_setting(file, "columns");
    candidate found = is_told ? (candidate){0} : find_header(layout.start, t);
    /* A cell of text may happen to be the name of a field. */
    bool is_chance = found.names < t.count && layout.start.is_verbatim && found.names < 2;
    if (found.names && !is_chance)
        go_by_names(file, t, &found, &layout);
    else
        go_by_position(file, t, &layout);
    return layout;
}
