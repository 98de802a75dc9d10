#include "formats/delimited.h"

#include <ctype.h>
#include <inttypes.h>
#include <string.h>

enum { MOST_COLUMNS = 1 << 24, LONGEST_QUOTATION = 40, LINES_THAT_VOTE = 1000 };

/* Messages */

const char *delimited_quoted(const delimited_cell *cell)
{
    text_buffer text = {0};
    size_t i = 0;
    for (; i < cell->length; i++) {
        bool starts_character = (cell->text[i] & 0xC0) != 0x80;
        if (i >= LONGEST_QUOTATION + (starts_character ? 0 : 3))
            break;
        text_add_bytes(&text, iscntrl((unsigned char)cell->text[i]) ? " " : cell->text + i, 1);
    }
    return text_format("\"%s%s\"", text_of(&text), i < cell->length ? "..." : "");
}

_Noreturn void delimited_fail(const delimited_cell *cell, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const char *reason = text_vformat(format, arguments);
    va_end(arguments);
    diag_fail(&cell->where, "row %" PRId64 ", column %d: %s", cell->row, cell->column, reason);
}

/* Characters. In a source_file, a carriage return stands only before a line feed. */

/* The bytes of the blank that is here, or 0. No-break and zero-width spaces come from web pages. */
static size_t blank_length(const char *at)
{
    static const char *const wide[] = {"\xC2\xA0", "\xE2\x80\xAF", "\xE2\x80\x8B", "\xEF\xBB\xBF"};
    for (size_t i = 0; *at & 0x80 && i < sizeof wide / sizeof *wide; i++)
        if (text_starts_with(at, wide[i]))
            return strlen(wide[i]);
    return *at == ' ' || *at == '\t' || *at == '\r' || *at == '\x1A'; /* the last ends DOS files */
}

/* A tab that separates cells is not a blank. */
static const char *past_blanks(const char *at, char separator)
{
    while (blank_length(at) && !(*at == '\t' && separator == '\t'))
        at += blank_length(at);
    return at;
}

static const char *next_line(const char *at)
{
    at += strcspn(at, "\n");
    return at + (*at == '\n');
}

static bool is_comment(const char *line)
{
    return *line == '#' && !isupper((unsigned char)line[1]) && !strchr(",;|", line[1]);
}

/* The separator */

static const char separators[] = "\t;|, ";

/* A bit for each separator that stands outside quotes. Sets `*line` to the next. */
static unsigned separators_in(const char **line, bool has_decimal_commas)
{
    unsigned found = 0;
    bool is_quoted = false;
    const char *at = *line;
    for (char before = ' '; *at && *at != '\n'; before = *at++) {
        is_quoted ^= *at == '"';
        const char *separator = is_quoted ? NULL : strchr(separators, *at);
        bool is_decimal = *at == ',' && has_decimal_commas && isdigit((unsigned char)before) &&
                          isdigit((unsigned char)at[1]);
        bool is_padding =
            (*at == '\t' && strchr(",;", before)) || (*at == ' ' && !isgraph((unsigned char)at[1]));
        if (separator && !is_decimal && !is_padding)
            found |= 1U << (separator - separators);
    }
    *line = next_line(at);
    return found;
}

/* Lines with no digit, such as titles, have a say only if all are so. Failing a majority, half
   will do. */
static char find_separator(const char *at, bool has_decimal_commas)
{
    int lines[2] = {0}, votes[2][sizeof separators] = {0};
    while (*at && lines[true] < LINES_THAT_VOTE) {
        const char *line = past_blanks(at, '\t');
        at = line;
        unsigned found = separators_in(&at, has_decimal_commas);
        if (*line == '\n' || is_comment(line))
            continue;
        bool has_digit = isdigit((unsigned char)line[strcspn(line, "0123456789\n")]);
        lines[has_digit]++;
        for (int i = 0; separators[i]; i++)
            votes[has_digit][i] += (int)(found >> i & 1);
    }
    bool voters = lines[true] > 0;
    for (int needed = lines[voters] + 1; needed >= lines[voters] && needed > 0; needed--)
        for (int i = 0; separators[i]; i++)
            if (2 * votes[voters][i] >= needed)
                return separators[i];
    return 0;
}

delimited_reader delimited_open(const char *path, file_content content, int64_t skipped,
                                bool has_decimal_commas)
{
    const char *bytes = content.bytes;
    if (content.length >= 4 &&
        (!memcmp(bytes, "PK\3\4", 4) || !memcmp(bytes, "\xD0\xCF\x11\xE0", 4)))
        diag_fail(NULL, "cannot read %s: it is a workbook or an archive; save it as CSV", path);
    delimited_reader reader = {.file = source_from_bytes(path, bytes, content.length),
                               .has_comments = true};
    const char *at = reader.file->text;
    if (strlen(at) != reader.file->length)
        diag_fail(NULL, "cannot read %s: it holds a zero byte, so it is not text", path);
    for (; reader.row < skipped && *at; reader.row++)
        at = next_line(at);
    const char *line = past_blanks(at, 0);
    bool is_named = text_starts_with(line, "sep=") && line[4] && strchr(separators, line[4]);
    reader.separator = (char)(is_named ? line[4] : find_separator(at, has_decimal_commas));
    reader.offset = (size_t)((is_named ? next_line(at) : at) - reader.file->text);
    return reader;
}

delimited_reader delimited_fork(const delimited_reader *reader)
{
    delimited_reader fork = *reader;
    memset(&fork.cells, 0, sizeof fork.cells);
    return fork;
}

/* Cells */

static bool ends_cell(const delimited_reader *reader, char byte)
{
    return !byte || byte == '\n' || byte == reader->separator ||
           (byte == '\t' && reader->separator == ' ');
}

/* These two return the end of the cell. */

static const char *take_plain(const delimited_reader *reader, const char *at, delimited_cell *cell)
{
    while (!ends_cell(reader, *at))
        at++;
    /* Seldom can a cell end in a blank, and only then is it gone through again. */
    if (at > cell->text && (at[-1] & 0x80 || at[-1] <= ' ') && !reader->is_verbatim) {
        for (const char *next = cell->text; next < at;) {
            size_t blank = blank_length(next);
            next += blank ? blank : 1;
            cell->length = blank ? cell->length : (size_t)(next - cell->text);
        }
    } else if (at > cell->text) {
        cell->length = (size_t)(at - cell->text) - (at[-1] == '\r');
    }
    return at;
}

static const char *take_quoted(const delimited_reader *reader, const char *at, delimited_cell *cell)
{
    text_buffer copy = {0}; /* only of a cell with quotes inside */
    do {
        cell->text = ++at;
        cell->length = strcspn(at, "\"");
        if (!at[cell->length])
            delimited_fail(cell, "this quote is never closed; the file may be cut short");
        at += cell->length + 1;
        if (copy.bytes || *at == '"')
            text_add_bytes(&copy, cell->text, cell->length + (*at == '"'));
    } while (*at == '"');
    if (copy.bytes) {
        cell->text = copy.bytes;
        cell->length = copy.length;
    }
    while (!ends_cell(reader, *at) && blank_length(at))
        at += blank_length(at);
    if (!ends_cell(reader, *at))
        delimited_fail(cell, "more follows the closing quote; inside quotes, write a quote twice");
    return at;
}

static delimited_cell empty_cell(const delimited_reader *reader, const char *at, int column)
{
    source_position where = {reader->file, (size_t)(at - reader->file->text)};
    return (delimited_cell){at, 0, where, reader->row, column};
}

bool delimited_next_row(delimited_reader *reader)
{
    const char *at = reader->file->text + reader->offset;
    if (!*at)
        return false;
    reader->row++;
    reader->row_offset = reader->offset;
    reader->cells.count = 0;
    for (bool has_more = !reader->has_comments || !is_comment(past_blanks(at, 0)); has_more;
         at += has_more) {
        if (!reader->is_verbatim && (*at & 0x80 || *at <= ' '))
            at = past_blanks(at, reader->separator);
        delimited_cell cell = empty_cell(reader, at, reader->cells.count + 1);
        if (cell.column > MOST_COLUMNS)
            delimited_fail(&cell, "the limit is %d columns", MOST_COLUMNS);
        at = *at == '"' && !reader->is_verbatim ? take_quoted(reader, at, &cell)
                                                : take_plain(reader, at, &cell);
        PUSH(reader->cells, cell);
        has_more = *at && *at != '\n';
    }
    reader->width = reader->cells.count;
    while (reader->cells.count && !reader->cells.items[reader->cells.count - 1].length)
        reader->cells.count--;
    reader->offset = (size_t)(next_line(at) - reader->file->text);
    return true;
}

delimited_cell delimited_cell_at(const delimited_reader *reader, int column)
{
    if (column <= reader->cells.count)
        return reader->cells.items[column - 1];
    const char *end = reader->file->text + reader->offset;
    return empty_cell(reader, end - (end[-1] == '\n'), column);
}
