/* A matrix of numbers as CSV. A first pass finds the rows and the decimal mark; a second reads the
   numbers in the declared type. */
#include "formats/csv.h"

#include "formats/columns.h"
#include "formats/numeral.h"
#include "run/literal.h"
#include "run/notation.h"

#include <ctype.h>
#include <inttypes.h>
#include <string.h>

typedef struct {
    transfer *transfer;
    delimited_reader start; /* just before the first row of numbers */
    column_choice choice;
    bool has_chosen_columns;
    int first, last; /* the columns that are read, if none are chosen */
    int64_t rows, blank_rows;
    char mark;           /* the decimal one; 0 until it is known */
    const char *missing; /* the number that stands for a missing one, or NULL */

    /* The first cell that is a number only with a decimal point, the first only with a decimal
       comma, and the first that is a different number with each. Their rows are 0 if none is. */
    delimited_cell with_point, with_comma, with_either;
} matrix;

/* Settings */

char csv_decimal_mark(const transfer *t)
{
    bool has_comma = codec_setting(t, "decimal-comma");
    bool has_point = codec_setting(t, "decimal-point") || t->file.format == &format_tbl;
    if (has_comma && has_point)
        codec_fail(t, "give only one of decimal-comma and decimal-point");
    return (char)(has_comma ? ',' : has_point ? '.' : 0);
}

const char *csv_missing_number(const transfer *t)
{
    const char *missing = codec_setting(t, "missing");
    if (missing && !numeral_read(missing, strlen(missing), '.', &(numeral){0}))
        codec_fail(t, "missing must be a number or nan, not \"%s\"", missing);
    return missing;
}

delimited_reader csv_open(const transfer *t, file_content content)
{
    delimited_reader reader =
        delimited_open(t->file.path, content, codec_number(t, "skip", 0, INT32_MAX, 0),
                       csv_decimal_mark(t) == ',');
    if (t->file.format == &format_tbl) {
        reader.separator = '|';
        reader.is_verbatim = true;
    }
    return reader;
}

char csv_separator(const transfer *t)
{
    return (char)(t->file.format == &format_tbl       ? '|'
                  : t->file.format == &format_tsv     ? '\t'
                  : codec_setting(t, "decimal-comma") ? ';'
                                                      : ',');
}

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
    return numeral_is_missing(cell->text, cell->length);
}

/* How many columns are read from a row of this width, and which is at place `k` among them. */

static int column_count(const matrix *t, int width)
{
    return t->has_chosen_columns ? t->choice.columns.count : width - t->first + 1;
}

static int column_at(const matrix *t, int k)
{
    return t->has_chosen_columns ? t->choice.columns.items[k] : t->first + k;
}

/* Above the numbers */

/* A number, or nothing but signs of missing ones. A row of units may have a dash for none. */
static bool holds_data(const matrix *t, const delimited_reader *reader)
{
    bool has_gap = false, has_text = false;
    for (int k = 0; k < column_count(t, reader->cells.count); k++) {
        delimited_cell cell = delimited_cell_at(reader, column_at(t, k));
        if (is_number(&cell))
            return true;
        has_gap |= cell.length && is_missing(&cell);
        has_text |= !is_missing(&cell);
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
static heading pass_heading(matrix *t, delimited_reader *reader)
{
    heading h = {0};
    bool is_header = codec_setting(t->transfer, "header");
    for (t->start = *reader; delimited_next_row(reader); t->start = *reader) {
        if (!reader->cells.count)
            continue;
        bool is_below_names = reader->row > t->choice.header_row;
        if (!is_header && is_below_names &&
            (codec_setting(t->transfer, "no-header") || holds_data(t, reader)))
            return h;
        is_header = false;
        h.last = delimited_cell_at(reader, column_at(t, 0));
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

static const char *header_hint(const matrix *t, int64_t row)
{
    if (codec_setting(t->transfer, "header") || codec_setting(t->transfer, "skip"))
        return "";
    const char *setting = row == 1 ? "header" : text_format("skip=%" PRId64, row);
    return text_format("; if this row is a header, give it as %s",
                       codec_spelled_with(t->transfer, setting));
}

/* A full row of names needs no note. Anything else might be numbers that were mistyped, and
   under the name of a single column it most probably is. */
static void note_heading(matrix *t, const heading *h, const delimited_reader *reader)
{
    bool is_asked = codec_setting(t->transfer, "header") || t->choice.header_row;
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

static void weigh_cell(matrix *t, const delimited_cell *cell)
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

static const char *decimal_comma_hint(const matrix *t)
{
    if (t->start.separator != ',')
        return "";
    return text_format("; if its commas are decimal marks, give it as %s",
                       codec_spelled_with(t->transfer, "decimal-comma"));
}

/* Finds the columns in use, where they were not chosen, and the cells that show the decimal mark.
 */
static void survey(matrix *t, const heading *h)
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
        for (int k = 0; k < column_count(t, count); k++) {
            delimited_cell cell = delimited_cell_at(&reader, column_at(t, k));
            if (cell.length && cell.column < first_used)
                first_used = cell.column;
            weigh_cell(t, &cell);
        }
    }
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

static bool has_whole_number(const matrix *t, int column)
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
static char mark_without_proof(const matrix *t)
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

static char decimal_mark(const matrix *t)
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

static _Noreturn void refuse_cell(const matrix *t, const delimited_cell *cell, bool is_in_first_row)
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

static scalar value_of(matrix *t, const delimited_cell *cell, bool is_in_first_row)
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
    if (declared->notation == NOTATION_DECIMAL) {
        const char *fault = notation_read_decimal(declared, n.plain, &value.integer);
        if (fault)
            delimited_fail(cell, "%s %s", delimited_quoted(cell), fault);
    } else if (!numeral_value(&n, declared->type, &value)) {
        delimited_fail(cell, "%s does not fit in %s, which is %s; declare it as %s", n.plain,
                       declared->name, literal_describe_type(declared->type),
                       n.has_fraction || element_is_float(declared->type) ? "f64" : "a wider type");
    }
    return value;
}

static array *read_numbers(matrix *t)
{
    int64_t extents[] = {t->rows, column_count(t, t->last)};
    if ((double)extents[0] * (double)extents[1] > (double)t->start.file->length)
        codec_fail(t->transfer, "most of its rows stop short of column %d",
                   column_at(t, (int)extents[1] - 1));
    array *a = codec_new_array(t->transfer, t->transfer->declared->type, 2, extents);
    int64_t position = 0;
    for (delimited_reader reader = t->start; delimited_next_row(&reader);) {
        for (int k = 0; reader.cells.count && k < extents[1]; k++) {
            delimited_cell cell = delimited_cell_at(&reader, column_at(t, k));
            array_set(a, position, value_of(t, &cell, position < extents[1]));
            position++;
        }
    }
    return a;
}

static array *decode(transfer *file, file_content content)
{
    matrix t = {file, .first = 1, .mark = csv_decimal_mark(file),
                .missing = csv_missing_number(file)};
    delimited_reader reader = csv_open(file, content);
    t.choice = columns_chosen(file, reader);
    t.has_chosen_columns = t.choice.columns.count > 0;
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

static file_content encode(transfer *t, const array *a)
{
    char mark = codec_setting(t, "decimal-comma") ? ',' : '.', separator = csv_separator(t);
    text_buffer output = {0};
    for (int64_t i = 0; i < a->count; i++) {
        size_t start = output.length;
        if (t->declared->notation == NOTATION_DECIMAL)
            notation_add_decimal(&output, t->declared, array_get(a, i).integer, mark);
        else
            numeral_write(&output, array_get(a, i), a->type, mark);
        if (separator != ',' || a->extents[1] == 1)
            numeral_settle_mark(&output, start, mark);
        text_add_char(&output, (char)((i + 1) % a->extents[1] ? separator : '\n'));
    }
    return (file_content){text_of(&output), output.length};
}

#define DELIMITED(title, names, reading, writing, is_bare)                                         \
    {                                                                                              \
        .name = title, .extensions = names,                                                        \
        .reading_settings = "header no-header skip= columns= missing=" reading,                    \
        .writing_settings = writing, .layout = LAYOUT_TABLE, .holds_tables = true,                 \
        .may_be_empty = is_bare, .decode = decode, .encode = encode                                \
    }
#define BY_COUNTRY " decimal-comma decimal-point day-first month-first"

/* Between the first two, the extension matters only in writing. */
const file_format format_csv = DELIMITED("CSV", "csv", BY_COUNTRY, "decimal-comma", false);
const file_format format_tsv = DELIMITED("TSV", "tsv txt", BY_COUNTRY, "decimal-comma", false);
const file_format format_tbl = DELIMITED("TPC-H", "tbl", "", NULL, true);
