/* A matrix of numbers as CSV. A first pass finds the rows and the decimal mark; a second reads the
   numbers in the declared type. */
#include "formats/codec.h"

#include "formats/delimited.h"
#include "formats/numeral.h"
#include "run/literal.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

typedef struct {
    transfer *transfer;
    delimited_reader start; /* just before the first row of numbers */
    int first, last;        /* the columns that are read */
    bool has_chosen_columns;
    int64_t rows, blank_rows;
    char mark;           /* the decimal one; 0 until it is known */
    const char *missing; /* the number that stands for a missing one, or NULL */

    /* The first cell that is a number only with a decimal point, the first only with a decimal
       comma, and the first that is a different number with each. Their rows are 0 if none is. */
    delimited_cell with_point, with_comma, with_either;
} table;

/* Cells */

static bool reads_with(const delimited_cell *cell, char mark)
{
    numeral n;
    return numeral_read(cell->text, cell->length, mark, &n);
}

static bool is_number(const delimited_cell *cell)
{
    return reads_with(cell, '.') || reads_with(cell, ',');
}

static bool is_missing(const delimited_cell *cell)
{
    static const char *const words[] = {"", "na", "n/a", "#n/a", "null", "none", "-", "?"};
    for (size_t i = 0; i < sizeof words / sizeof *words; i++)
        if (cell->length == strlen(words[i]) && !strncasecmp(cell->text, words[i], cell->length))
            return true;
    return false;
}

/* Above the numbers */

static void choose_columns(table *t)
{
    const char *range = codec_setting(t->transfer, "columns");
    t->first = 1;
    t->has_chosen_columns = range;
    if (!range)
        return;
    char *end;
    long first = strtol(range, &end, 10), last = *end == '-' ? strtol(end + 1, &end, 10) : first;
    if (*end || first < 1 || last < first || last >= INT32_MAX)
        codec_fail(t->transfer, "columns must be such as 3 or 1-4, not \"%s\"", range);
    t->first = (int)first;
    t->last = (int)last;
}

/* A number, or nothing but signs of missing ones. A row of units may have a dash for none. */
static bool holds_data(const table *t, const delimited_reader *reader)
{
    bool has_gap = false, has_text = false;
    for (int i = t->first - 1; i < reader->cells.count && (!t->last || i < t->last); i++) {
        const delimited_cell *cell = &reader->cells.items[i];
        if (is_number(cell))
            return true;
        has_gap |= cell->length && is_missing(cell);
        has_text |= !is_missing(cell);
    }
    return has_gap && !has_text;
}

/* The rows of text above the numbers. */
typedef struct {
    int64_t count;
    delimited_cell first, last; /* the first cells of the first and of the last */
    int width;                  /* of the last */
} heading;

/* Leaves `reader` at the first row of numbers. */
static heading pass_heading(table *t, delimited_reader *reader)
{
    heading h = {0};
    bool is_header = codec_setting(t->transfer, "header");
    for (t->start = *reader; delimited_next_row(reader); t->start = *reader) {
        if (!reader->cells.count)
            continue;
        if (!is_header && holds_data(t, reader))
            return h;
        is_header = false;
        h.last = delimited_cell_at(reader, t->first);
        h.first = h.count++ ? h.first : h.last;
        h.width = reader->cells.count;
    }
    if (h.count > 1)
        delimited_fail(&h.last, "%s is not a number, and no row holds one",
                       delimited_quoted(&h.last));
    codec_fail(t->transfer, "it holds no numbers");
}

/* pandas and R write each row's label first, under an empty name. */
static bool has_labels(const heading *h, const delimited_reader *reader)
{
    return h->count && !h->last.length && h->width == reader->cells.count &&
           reader->cells.items[0].length;
}

/* pandas names columns so by default. */
static bool counts_from_zero(const delimited_reader *reader)
{
    for (int i = 0; i < reader->cells.count; i++) {
        const delimited_cell *cell = &reader->cells.items[i];
        if (!text_equal(text_copy(cell->text, cell->length), text_format("%d", i)))
            return false;
    }
    return reader->cells.count > 1;
}

static const char *header_hint(const table *t, int64_t row)
{
    if (codec_setting(t->transfer, "header") || codec_setting(t->transfer, "skip"))
        return "";
    const char *setting = row == 1 ? "header" : text_format("skip=%" PRId64, row);
    return text_format("; if this row is a header, give it as %s",
                       codec_spelled_with(t->transfer, setting));
}

/* A full row of names needs no note. Anything else might be numbers that were mistyped, and
   under the name of a single column it most probably is. */
static void note_heading(table *t, const heading *h, const delimited_reader *reader)
{
    bool is_asked = codec_setting(t->transfer, "header");
    bool is_plain = h->width == reader->cells.count && h->last.length &&
                    !strchr("0123456789+-.$", *h->last.text) && reader->cells.count > 1;
    if (h->count > 1 && h->width == 1 && h->last.row == h->first.row + h->count - 1 &&
        reader->cells.count == 1)
        delimited_fail(&h->last, "%s is not a number%s", delimited_quoted(&h->last),
                       header_hint(t, h->last.row));
    if (h->count > 1)
        codec_note(t->transfer,
                   "rows %" PRId64 " to %" PRId64 " are skipped as titles and a header",
                   h->first.row, h->last.row);
    else if (h->count && !is_asked && !is_plain)
        codec_note(t->transfer, "row %" PRId64 ", which starts with %s, is skipped as a header",
                   h->last.row, delimited_quoted(&h->last));
    else if (!h->count && counts_from_zero(reader) && reader->file->text[reader->offset])
        codec_note(t->transfer,
                   "its first row is read as numbers; if it is a header, give it as %s",
                   codec_spelled_with(t->transfer, "header"));
}

/* The first pass */

static void weigh_cell(table *t, const delimited_cell *cell)
{
    if (!memchr(cell->text, '.', cell->length) && !memchr(cell->text, ',', cell->length))
        return;
    bool with_point = reads_with(cell, '.'), with_comma = reads_with(cell, ',');
    delimited_cell *first = !with_comma  ? &t->with_point
                            : with_point ? &t->with_either
                                         : &t->with_comma;
    if ((with_point || with_comma) && !first->row)
        *first = *cell;
}

static const char *decimal_comma_hint(const table *t)
{
    if (t->start.separator != ',')
        return "";
    return text_format("; if its commas are decimal marks, give it as %s",
                       codec_spelled_with(t->transfer, "decimal-comma"));
}

/* Finds the columns in use, where they were not chosen, and the cells that show the decimal mark.
 */
static void survey(table *t, const heading *h)
{
    int first_used = INT32_MAX, width = 0;
    int64_t previous_row = h->last.row;
    for (delimited_reader reader = t->start; delimited_next_row(&reader);) {
        int count = reader.cells.count;
        if (!count)
            continue;
        if (!t->has_chosen_columns && t->rows && count > width && !t->missing)
            delimited_fail(&reader.cells.items[width],
                           "this row has %d cells, but the first row of numbers has %d; if numbers "
                           "are missing, give the file as %s%s",
                           count, width, codec_spelled_with(t->transfer, "missing=nan"),
                           decimal_comma_hint(t));
        width = count > width ? count : width;
        t->blank_rows += previous_row ? reader.row - previous_row - 1 : 0;
        t->rows++;
        previous_row = reader.row;
        for (int i = t->first - 1; i < count && (!t->has_chosen_columns || i < t->last); i++) {
            if (reader.cells.items[i].length && i + 1 < first_used)
                first_used = i + 1;
            weigh_cell(t, &reader.cells.items[i]);
        }
    }
    if (t->has_chosen_columns && t->last > width)
        codec_fail(t->transfer, "its last column is %d", width);
    if (t->has_chosen_columns)
        return;
    t->last = width;
    if (h->width > width)
        codec_note(t->transfer, "its header has %d columns, but the numbers end at column %d",
                   h->width, width);
    if (first_used > t->first && first_used <= width && !h->last.length) {
        codec_note(t->transfer, "the empty columns before column %d are skipped", first_used);
        t->first = first_used;
    }
}

static bool has_whole_number(const table *t, int column)
{
    for (delimited_reader reader = t->start; delimited_next_row(&reader);) {
        delimited_cell cell = delimited_cell_at(&reader, column);
        if (cell.length && isdigit((unsigned char)cell.text[cell.length - 1]) &&
            !memchr(cell.text, '.', cell.length))
            return true;
    }
    return false;
}

/* 1.234 is far more often a fraction, except among semicolons or above and below whole numbers. */
static char mark_without_proof(const table *t)
{
    const delimited_cell *cell = &t->with_either;
    char separator = t->start.separator;
    if (memchr(cell->text, ',', cell->length) || separator == ';' ||
        (separator != ',' && has_whole_number(t, cell->column)))
        delimited_fail(cell,
                       "%s may have a decimal mark or a mark between thousands, and no other cell "
                       "shows which; give the file as %s or %s",
                       delimited_quoted(cell), codec_spelled_with(t->transfer, "decimal-point"),
                       codec_spelled_with(t->transfer, "decimal-comma"));
    if (separator != ',')
        codec_note(t->transfer, "the point in %s is read as a decimal point",
                   delimited_quoted(cell));
    return '.';
}

static char decimal_mark(const table *t)
{
    if (t->with_point.row && t->with_comma.row)
        delimited_fail(&t->with_comma,
                       "%s has a decimal comma, but %s in row %" PRId64
                       " has a decimal point; use one of them throughout",
                       delimited_quoted(&t->with_comma), delimited_quoted(&t->with_point),
                       t->with_point.row);
    if (t->with_comma.row) {
        codec_note(t->transfer, "commas are read as decimal marks");
        return ',';
    }
    return (char)(t->with_either.row && !t->with_point.row ? mark_without_proof(t) : '.');
}

/* The second pass */

static _Noreturn void refuse_cell(const table *t, const delimited_cell *cell, bool is_in_first_row)
{
    const transfer *file = t->transfer;
    const char *as_header = is_in_first_row ? header_hint(t, cell->row) : "";
    if (is_missing(cell))
        delimited_fail(
            cell, "a number is missing%s; fill it in, or give the file as %s%s",
            cell->where.offset == cell->where.file->length ? ", as if it were cut short" : "",
            codec_spelled_with(file, element_is_float(file->declared->type) ? "missing=nan"
                                                                            : "missing=0"),
            as_header);
    if (is_number(cell))
        delimited_fail(cell, "%s is not a number where the decimal mark is a %s",
                       delimited_quoted(cell), t->mark == '.' ? "point" : "comma");
    bool is_first = cell->column == t->first;
    bool is_at_edge = t->first < t->last && (is_first || cell->column == t->last);
    const char *others = text_format("columns=%d-%d", t->first + is_first, t->last - !is_first);
    delimited_fail(cell, "%s is not a number%s%s", delimited_quoted(cell),
                   is_at_edge && is_in_first_row && !t->has_chosen_columns
                       ? text_format("; to leave out this column, give the file as %s",
                                     codec_spelled_with(file, others))
                       : "",
                   as_header);
}

static scalar value_of(table *t, const delimited_cell *cell, bool is_in_first_row)
{
    const parameter *declared = t->transfer->declared;
    numeral n;
    bool is_read = numeral_read(cell->text, cell->length, t->mark, &n);
    if (!is_read && t->missing && is_missing(cell))
        is_read = numeral_read(t->missing, strlen(t->missing), '.', &n);
    if (!is_read)
        refuse_cell(t, cell, is_in_first_row);
    if (n.has_groups)
        codec_note(t->transfer, "%s are read as marks between thousands",
                   t->mark == '.' ? "commas" : "points");
    scalar value;
    if (!numeral_value(&n, declared->type, &value))
        delimited_fail(cell, "%s does not fit in %s, which is %s; declare it as %s", n.plain,
                       declared->name, literal_describe_type(declared->type),
                       n.has_fraction || element_is_float(declared->type) ? "f64" : "a wider type");
    return value;
}

static array *read_numbers(table *t)
{
    int64_t extents[] = {t->rows, t->last - t->first + 1};
    if ((double)extents[0] * (double)extents[1] > (double)t->start.file->length)
        codec_fail(t->transfer, "most of its rows stop short of column %d", t->last);
    array *a = codec_new_array(t->transfer, t->transfer->declared->type, 2, extents);
    int64_t position = 0;
    for (delimited_reader reader = t->start; delimited_next_row(&reader);) {
        for (int column = t->first; reader.cells.count && column <= t->last; column++) {
            delimited_cell cell = delimited_cell_at(&reader, column);
            array_set(a, position, value_of(t, &cell, position < extents[1]));
            position++;
        }
    }
    return a;
}

static void take_settings(table *t)
{
    bool has_comma = codec_setting(t->transfer, "decimal-comma");
    bool has_point = codec_setting(t->transfer, "decimal-point");
    if (has_comma && has_point)
        codec_fail(t->transfer, "give only one of decimal-comma and decimal-point");
    t->mark = (char)(has_comma ? ',' : has_point ? '.' : 0);
    t->missing = codec_setting(t->transfer, "missing");
    if (t->missing && !numeral_read(t->missing, strlen(t->missing), '.', &(numeral){0}))
        codec_fail(t->transfer, "missing must be a number or nan, not \"%s\"", t->missing);
    choose_columns(t);
}

static array *decode(transfer *file, file_content content)
{
    table t = {.transfer = file};
    take_settings(&t);
    delimited_reader reader = delimited_open(
        file->file.path, content, codec_number(file, "skip", 0, INT32_MAX, 0), t.mark == ',');
    heading h = pass_heading(&t, &reader);
    if (!t.has_chosen_columns && has_labels(&h, &reader)) {
        codec_note(file, "its first column has no name, and is skipped as the labels of the rows");
        t.first = 2;
    } else {
        note_heading(&t, &h, &reader);
    }
    survey(&t, &h);
    if (!t.mark)
        t.mark = decimal_mark(&t);
    array *a = read_numbers(&t);
    if (t.blank_rows)
        codec_note(file, "blank rows and comments among the numbers are skipped (%" PRId64 ")",
                   t.blank_rows);
    if (reader.file->text[reader.file->length - 1] != '\n')
        codec_note(file, "its last line has no end, so it may be cut short");
    if (file->declared->rank < 2 && a->extents[0] > 1 && a->extents[1] > 1)
        codec_fail(file, "it has %" PRId64 " columns, but %s takes one; pick it, as in %s%s",
                   a->extents[1], file->declared->name, codec_spelled_with(file, "columns=1"),
                   a->extents[1] == 2 ? decimal_comma_hint(&t) : "");
    return a;
}

/* Writing */

/* Except among commas, 1.234 might be read as thousands, and 1.2340 cannot be. */
static void settle_mark(text_buffer *output, size_t start, char mark)
{
    numeral n;
    char other = mark == '.' ? ',' : '.';
    if (numeral_read(output->bytes + start, output->length - start, other, &n) && n.has_groups)
        text_add_char(output, '0');
}

static file_content encode(transfer *t, const array *a)
{
    bool has_comma = codec_setting(t, "decimal-comma");
    char mark = has_comma ? ',' : '.';
    const char *separator = t->file.format == &format_tsv ? "\t" : has_comma ? ";" : ",";
    text_buffer output = {0};
    for (int64_t i = 0; i < a->count; i++) {
        size_t start = output.length;
        numeral_write(&output, array_get(a, i), a->type, mark);
        if (*separator != ',' || a->extents[1] == 1)
            settle_mark(&output, start, mark);
        text_add(&output, (i + 1) % a->extents[1] ? separator : "\n");
    }
    return (file_content){text_of(&output), output.length};
}

/* The extension matters only in writing. */
#define DELIMITED(title, names)                                                                    \
    {                                                                                              \
        .name = title, .extensions = names,                                                        \
        .reading_settings = "header skip= columns= missing= decimal-comma decimal-point",          \
        .writing_settings = "decimal-comma", .layout = LAYOUT_TABLE, .decode = decode,             \
        .encode = encode                                                                           \
    }

const file_format format_csv = DELIMITED("CSV", "csv");
const file_format format_tsv = DELIMITED("TSV", "tsv txt");
