/* The cells of a table to its columns, in one pass. */
#include "formats/csv.h"
#include "formats/numeral.h"
#include "formats/table_layout.h"
#include "run/literal.h"
#include "run/notation.h"

#include <inttypes.h>
#include <string.h>

typedef struct {
    transfer *file;
    table table;
    table_layout layout;
    char mark;           /* the decimal one; 0 until a cell needs it */
    const char *missing; /* the number that stands for a missing one, or NULL */
    date_order order;
    int64_t rows; /* that have been read */
} reading;

static _Noreturn void refuse(const reading *r, const parameter *field, const delimited_cell *cell,
                             const char *fault)
{
    const char *hint = "";
    if (r->layout.is_guessed && !r->rows)
        hint = text_format("; if this row is a header, it names no field of %s, so give the file "
                           "as %s to go by position",
                           table_name(r->table), codec_spelled_with(r->file, "header"));
    const char *name = field->field ? field->field : field->name;
    if (cell->length)
        delimited_fail(cell, "%s: %s %s%s", name, delimited_quoted(cell), fault, hint);
    delimited_fail(cell, "%s: the cell %s%s", name, fault, hint);
}

/* The decimal mark */

static bool is_numeric(const parameter *field)
{
    return field->notation == NOTATION_PLAIN || field->notation == NOTATION_DECIMAL;
}

static bool reads_with(const delimited_cell *cell, char mark)
{
    numeral n;
    return numeral_read(cell->text, cell->length, mark, &n);
}

/* From the first cell that is a number with only one of them; or 0. */
static char proven_mark(const reading *r)
{
    for (delimited_reader reader = delimited_fork(&r->layout.start);
         table_layout_next_row(&r->layout, &reader);) {
        for (int i = 0; i < r->table.count; i++) {
            if (!r->layout.columns[i] || !is_numeric(&r->table.fields[i]))
                continue;
            delimited_cell cell = delimited_cell_at(&reader, r->layout.columns[i]);
            if (reads_with(&cell, '.') != reads_with(&cell, ','))
                return reads_with(&cell, '.') ? '.' : ',';
        }
    }
    return 0;
}

/* Without proof, the field may show which: 1,234 is a whole number only with a decimal point. */
static char find_mark(const reading *r, const parameter *field, const delimited_cell *cell)
{
    char mark = proven_mark(r);
    if (mark || !reads_with(cell, '.'))
        return (char)(mark ? mark : '.');
    bool has_comma = memchr(cell->text, ',', cell->length);
    bool is_whole = !element_is_float(field->type) && !field->scale;
    if (r->layout.start.separator != ';' &&
        (has_comma ? is_whole : !is_whole || r->layout.start.separator == ','))
        return '.';
    refuse(r, field, cell,
           text_format("may have a decimal mark or a mark between thousands, and no other cell "
                       "shows which; give the file as %s or %s",
                       codec_spelled_with(r->file, "decimal-point"),
                       codec_spelled_with(r->file, "decimal-comma")));
}

/* Cells */

/* Most cells are only a sign, digits and a point, and need no rewriting. */
static bool copy_if_plain(const delimited_cell *cell, char mark, numeral *n)
{
    if (cell->length > LONGEST_NUMERAL)
        return false;
    int digits = 0, points = 0;
    for (size_t i = 0; i < cell->length; i++) {
        char byte = n->plain[i] = cell->text[i];
        if (byte >= '0' && byte <= '9')
            digits++;
        else if (byte == '.' && mark == '.' ? points++ : byte != '-' || i)
            return false;
    }
    n->plain[cell->length] = '\0';
    return digits > 0;
}

static void read_numeral(reading *r, const parameter *field, const delimited_cell *cell, numeral *n)
{
    if (copy_if_plain(cell, r->mark, n))
        return;
    if (!r->mark &&
        (memchr(cell->text, '.', cell->length) || memchr(cell->text, ',', cell->length)))
        r->mark = find_mark(r, field, cell);
    if (numeral_read(cell->text, cell->length, (char)(r->mark ? r->mark : '.'), n))
        return;
    if (!numeral_is_missing(cell->text, cell->length))
        refuse(r, field, cell,
               !reads_with(cell, r->mark == '.' ? ',' : '.') ? "is not a number"
               : r->mark == '.' ? "is not a number where the decimal mark is a point"
                                : "is not a number where the decimal mark is a comma");
    if (!r->missing)
        refuse(
            r, field, cell,
            text_format("%s; fill it in, or give the file as %s",
                        cell->length ? "stands for a missing number" : "is empty",
                        codec_spelled_with(r->file, element_is_float(field->type) ? "missing=nan"
                                                                                  : "missing=0")));
    numeral_read(r->missing, strlen(r->missing), '.', n);
}

static const char *read_number(reading *r, const parameter *field, const delimited_cell *cell,
                               scalar *value)
{
    numeral n;
    read_numeral(r, field, cell, &n);
    if (field->notation == NOTATION_DECIMAL)
        return notation_read_decimal(field, n.plain, &value->integer);
    if (numeral_value(&n, field->type, value))
        return NULL;
    return text_format("does not fit in %s", literal_describe_type(field->type));
}

static const char *read_date(const reading *r, const delimited_cell *cell, scalar *value)
{
    const char *fault = notation_read_date(cell->text, cell->length, r->order, &value->integer);
    if (fault && r->order == DATES_UNTOLD && notation_has_open_order(cell->text, cell->length))
        return text_format("may start with the day or the month; give the file as %s or %s",
                           codec_spelled_with(r->file, "day-first"),
                           codec_spelled_with(r->file, "month-first"));
    return cell->length ? fault : "is empty, but must hold a date";
}

static const char *read_text(const reading *r, const parameter *field, const delimited_cell *cell,
                             array *column)
{
    bool is_guarded = cell->length && *cell->text == '\'' && !r->layout.start.is_verbatim &&
                      table_needs_apostrophe(cell->text, cell->length);
    return notation_read_text(field, cell->text + is_guarded, cell->length - is_guarded,
                              (char *)column->data + r->rows * notation_text_length(field));
}

static void read_cell(reading *r, const parameter *field, const delimited_cell *cell, array *column)
{
    scalar value = {0};
    const char *fault = field->notation == NOTATION_TEXT   ? read_text(r, field, cell, column)
                        : field->notation == NOTATION_DATE ? read_date(r, cell, &value)
                                                           : read_number(r, field, cell, &value);
    if (fault)
        refuse(r, field, cell, fault);
    if (field->notation != NOTATION_TEXT)
        array_set(column, r->rows, value);
}

/* Rows */

static void check_width(const reading *r, const delimited_reader *reader)
{
    int width = r->layout.width;
    int cells = reader->width - (reader->is_verbatim && reader->width > reader->cells.count);
    if (cells >= width && reader->cells.count <= width)
        return;
    bool is_short = cells < width;
    delimited_cell cell = delimited_cell_at(reader, (is_short ? cells : width) + 1);
    const char *hint =
        is_short ? (reader->file->text[reader->offset] ? "" : "; the file may be cut short")
        : reader->is_verbatim ? ""
                              : "; a cell that holds the separator needs quotes";
    delimited_fail(&cell, "this row has %d cell%s, but %s has %d%s",
                   is_short ? cells : reader->cells.count, cells == 1 ? "" : "s",
                   r->layout.has_header ? "the header" : "the first", width, hint);
}

/* No fewer than the rows. */
static int64_t count_lines(const delimited_reader *start)
{
    int64_t lines = 0;
    const char *end = start->file->text + start->file->length;
    for (const char *at = start->file->text + start->offset; at && at < end;) {
        lines += *at != '\n';
        at = memchr(at, '\n', (size_t)(end - at));
        at = at ? at + 1 : NULL;
    }
    return lines;
}

static void make_columns(const reading *r, int64_t rows)
{
    for (int i = 0; i < r->table.count; i++) {
        const parameter *field = &r->table.fields[i];
        bool is_text = field->notation == NOTATION_TEXT;
        int64_t extents[] = {rows, is_text ? notation_text_length(field) : 0};
        r->table.columns[i] = codec_new_array(r->file, field->type, 1 + is_text, extents);
    }
}

static void cut_columns(const reading *r)
{
    bool is_one_row = notation_rank(r->table.fields) == 0;
    if (is_one_row && r->rows != 1)
        codec_fail(r->file, "it has %" PRId64 " rows, but %s takes one", r->rows,
                   table_name(r->table));
    for (array **column = r->table.columns; column < r->table.columns + r->table.count; column++) {
        int64_t extents[] = {r->rows, (*column)->extents[1]};
        (*column)->count = r->rows * ((*column)->rank == 2 ? extents[1] : 1);
        *column = codec_reshaped(*column, (*column)->rank - is_one_row, extents + is_one_row);
    }
}

static void note_doubts(const reading *r)
{
    bool is_all_text = true;
    for (int i = 0; i < r->table.count; i++)
        is_all_text &= !r->layout.columns[i] || r->table.fields[i].notation == NOTATION_TEXT;
    if (r->layout.is_guessed && is_all_text && r->rows)
        codec_note(r->file,
                   "its first row names no field, and is read as values; if it is a header, "
                   "give it as %s",
                   codec_spelled_with(r->file, "header"));
    if (r->mark == ',' && !codec_setting(r->file, "decimal-comma"))
        codec_note(r->file, "commas are read as decimal marks");
    const source_file *source = r->layout.start.file;
    if (!source->length)
        codec_note(r->file, "the file is empty, so there are no rows");
    if (r->rows && !strchr("\n|\"", source->text[source->length - 1]))
        codec_note(r->file, "its last line has no end, so it may be cut short");
}

static date_order order_of_dates(const transfer *file)
{
    bool has_day = codec_setting(file, "day-first"), has_month = codec_setting(file, "month-first");
    if (has_day && has_month)
        codec_fail(file, "give only one of day-first and month-first");
    return has_day ? DATES_DAY_FIRST : has_month ? DATES_MONTH_FIRST : DATES_UNTOLD;
}

void table_read(transfer *file, file_content content, table t)
{
    table_require_fit(file, t);
    reading r = {file, t, .mark = csv_decimal_mark(file), .missing = csv_missing_number(file),
                 .order = order_of_dates(file)};
    r.layout = table_layout_of(file, content, t);
    make_columns(&r, count_lines(&r.layout.start));
    for (delimited_reader reader = delimited_fork(&r.layout.start);
         table_layout_next_row(&r.layout, &reader); r.rows++) {
        check_width(&r, &reader);
        for (int i = 0; i < t.count; i++) {
            if (!r.layout.columns[i])
                continue;
            delimited_cell cell = delimited_cell_at(&reader, r.layout.columns[i]);
            read_cell(&r, &t.fields[i], &cell, t.columns[i]);
        }
    }
    cut_columns(&r);
    note_doubts(&r);
}
