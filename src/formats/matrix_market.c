/* NIST's Matrix Market, as a dense matrix, a sparse one or a graph. */
#include "formats/graph.h"
#include "formats/lines.h"
#include "formats/numeral.h"
#include "formats/sparse.h"
#include "run/literal.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>
#include <strings.h>

static const char banner[] = "%%MatrixMarket";

enum { COORDINATE, ARRAY };
enum { REAL, DOUBLE, INTEGER, PATTERN };
enum { GENERAL, SYMMETRIC, SKEW };

typedef struct {
    line_reader lines;
    int storage, field, symmetry;
    int64_t rows, columns, count;
    bool has_weights; /* as a graph may; none can be NaN */
} matrix;

static bool recognises(file_content content)
{
    size_t start = codec_has_bytes(content, 0, "\xEF\xBB\xBF") ? 3 : 0;
    return content.length >= start + strlen(banner) &&
           !strncasecmp((const char *)content.bytes + start, banner, strlen(banner));
}

/* Reading */

/* Which of the choices, which end with NULL, this word of the banner is. */
static int choice_at(const line_reader *lines, int index, const char *const *choices)
{
    text_buffer all = {0};
    for (int k = 0; choices[k]; k++) {
        if (index < lines->words.count && text_equal(lines_word(lines, index), choices[k]))
            return k;
        text_add_format(&all, "%s%s", !k ? "" : choices[k + 1] ? ", " : " or ", choices[k]);
    }
    lines_fail(lines, index, "dslgen reads only %s here", text_of(&all));
}

static void read_banner(matrix *m)
{
    line_reader *lines = &m->lines;
    lines->next += strspn(lines->next, "%");
    lines_next(lines);
    choice_at(lines, 1, (const char *[]){"matrix", NULL});
    m->storage = choice_at(lines, 2, (const char *[]){"coordinate", "array", NULL});
    m->field = choice_at(lines, 3, (const char *[]){"real", "double", "integer", "pattern", NULL});
    m->symmetry =
        choice_at(lines, 4, (const char *[]){"general", "symmetric", "skew-symmetric", NULL});
    if (m->field == PATTERN && (m->storage == ARRAY || m->symmetry == SKEW))
        lines_fail(lines, 3, "a pattern can be neither an array nor skew-symmetric");
}

static void need_words(const line_reader *lines, int count, const char *what)
{
    if (lines->words.count != count)
        lines_fail(lines, lines->words.count < count ? lines->words.count : count,
                   "this line should have %s", what);
}

static void read_sizes(matrix *m)
{
    line_reader *lines = &m->lines;
    lines_next(lines);
    need_words(lines, m->storage == ARRAY ? 2 : 3,
               m->storage == ARRAY ? "the numbers of rows and columns"
                                   : "the numbers of rows, columns and entries");
    m->rows = lines_count(lines, 0, "a number of rows");
    m->columns = lines_count(lines, 1, "a number of columns");
    if (m->rows > INT32_MAX || m->columns > INT32_MAX)
        lines_fail(lines, m->rows <= INT32_MAX, "an extent must be less than 2^31");
    if (m->symmetry != GENERAL && m->rows != m->columns)
        lines_fail(lines, 1, "a symmetric matrix must be square");
    m->count = m->storage == COORDINATE ? lines_count(lines, 2, "a number of entries")
               : m->symmetry == GENERAL ? m->rows * m->columns
                                        : m->rows * (m->rows + (m->symmetry == SKEW ? -1 : 1)) / 2;
}

static matrix open_matrix(const transfer *t, file_content content)
{
    matrix m = {.lines = lines_open(t->file.path, content)};
    read_banner(&m);
    read_sizes(&m);
    return m;
}

/* A few bytes may ask for any number of empty rows. */
static void admit(const transfer *t, const matrix *m, double bytes)
{
    codec_admit(t, text_format("%" PRId64 " rows and %" PRId64 " columns", m->rows, m->columns),
                bytes, m->lines.file->length, UNBOUNDED_RATIO);
    codec_require_memory(t, bytes);
}

static int32_t read_index(const line_reader *lines, int index, int64_t extent, const char *what)
{
    int64_t number;
    if (!lines_is_count(lines, index, &number) || number < 1 || number > extent)
        lines_fail(lines, index, "%s is not a %s; they are numbered from 1 to %" PRId64,
                   lines_quoted(lines, index), what, extent);
    return (int32_t)(number - 1);
}

static bool is_zero(scalar value, word type)
{
    return element_is_float(type) ? value.real == 0 : value.integer == 0;
}

static scalar negative(const line_reader *lines, scalar value, word type)
{
    if (element_is_float(type))
        return (scalar){.real = -value.real};
    if (value.integer == INT64_MIN || !literal_fits((scalar){-value.integer}, W_I64, type))
        lines_fail(lines, lines->words.count - 1, "the negative of this does not fit %s",
                   literal_describe_type(type));
    return (scalar){-value.integer};
}

static void read_entry(matrix *m, entry_list *entries, int64_t row, int64_t column)
{
    const line_reader *lines = &m->lines;
    word type = entries->type ? entries->type : W_F64;
    need_words(lines,
               m->storage == ARRAY   ? 1
               : m->field == PATTERN ? 2
                                     : 3,
               m->storage == ARRAY   ? "one value"
               : m->field == PATTERN ? "a row and a column"
                                     : "a row, a column and a value");
    int32_t i = m->storage == ARRAY ? (int32_t)row : read_index(lines, 0, m->rows, "row");
    int32_t j = m->storage == ARRAY ? (int32_t)column : read_index(lines, 1, m->columns, "column");
    scalar value = m->field == PATTERN
                       ? element_convert((scalar){1}, W_I64, type)
                       : lines_number(lines, lines->words.count - 1, type, "an entry");
    if (m->has_weights && element_is_float(type) && isnan(value.real))
        lines_fail(lines, lines->words.count - 1, "an edge's weight cannot be NaN");
    if (m->symmetry == SKEW && i == j && !is_zero(value, type))
        lines_fail(lines, 0, "a skew-symmetric matrix has only zeros on its diagonal");
    if (m->storage == ARRAY && is_zero(value, type))
        return;
    entries_add(entries, i, j, value);
    if (m->symmetry != GENERAL && i != j)
        entries_add(entries, j, i, m->symmetry == SKEW ? negative(lines, value, type) : value);
}

/* An array goes down each column, from the diagonal or below it if it has a symmetry. */
static int64_t first_row(const matrix *m, int64_t column)
{
    return m->symmetry == GENERAL ? 0 : column + (m->symmetry == SKEW);
}

static void read_entries(matrix *m, entry_list *entries)
{
    int64_t column = 0, row = first_row(m, 0);
    for (int64_t done = 0; done < m->count; done++) {
        if (!lines_next(&m->lines))
            lines_fail(&m->lines, 0, "the file ends after %" PRId64 " of its %" PRId64 " entries",
                       done, m->count);
        read_entry(m, entries, row, column);
        if (++row == m->rows)
            row = first_row(m, ++column);
    }
    if (lines_next(&m->lines))
        lines_fail(&m->lines, 0, "this comes after all the %" PRId64 " entries that are announced",
                   m->count);
}

static scalar total(const transfer *t, scalar x, scalar y, word type)
{
    if (element_is_float(type))
        return element_convert((scalar){.real = x.real + y.real}, W_F64, type);
    bool wraps =
        y.integer > 0 ? x.integer > INT64_MAX - y.integer : x.integer < INT64_MIN - y.integer;
    if (wraps || !literal_fits((scalar){x.integer + y.integer}, W_I64, type))
        codec_fail(t, "the entries in one place add up to more than %s holds", element_name(type));
    return (scalar){x.integer + y.integer};
}

static array *decode_dense(transfer *t, file_content content)
{
    matrix m = open_matrix(t, content);
    entry_list entries = {.type = t->declared->type};
    read_entries(&m, &entries);
    admit(t, &m, (double)m.rows * (double)m.columns * element_bits(entries.type) / 8);
    array *dense = codec_new_array(t, entries.type, 2, (int64_t[]){m.rows, m.columns});
    for (int64_t k = 0; k < entries.count; k++) {
        int64_t at = entries.rows[k] * m.columns + entries.columns[k];
        array_set(dense, at, total(t, array_get(dense, at), entries.values[k], entries.type));
    }
    return dense;
}

static void decode_sparse(transfer *t, file_content content, structure *s)
{
    matrix m = open_matrix(t, content);
    entry_list entries = sparse_new_entries(s);
    admit(t, &m, (double)(m.rows + m.columns) * sizeof(int64_t));
    read_entries(&m, &entries);
    sparse_set(t, s, &entries, m.rows, m.columns);
}

static void decode_graph(transfer *t, file_content content, structure *s)
{
    matrix m = open_matrix(t, content);
    if (m.rows != m.columns)
        lines_fail(&m.lines, 1, "the matrix of a graph must be square");
    admit(t, &m, (double)m.rows * 3 * sizeof(int64_t));
    entry_list edges = graph_new_edges(s);
    m.has_weights = edges.type != W_NONE;
    if (m.field == PATTERN)
        graph_unit_weight(t, &edges);
    read_entries(&m, &edges);
    array *ids = array_new(W_I64, 1, &m.rows);
    for (int64_t node = 0; node < m.rows; node++)
        array_set(ids, node, (scalar){node + 1});
    graph_set(t, s, &edges, ids, false);
}

/* Writing */

static void add_banner(text_buffer *output, const char *storage, word type)
{
    text_add_format(output, "%s matrix %s %s general\n", banner, storage,
                    element_is_float(type) ? "real" : "integer");
}

static void add_value(text_buffer *output, const array *values, int64_t at)
{
    numeral_write(output, array_get(values, at), values->type, '.');
    text_add_char(output, '\n');
}

static file_content encode_dense(transfer *t, const array *a)
{
    (void)t;
    text_buffer output = {0};
    add_banner(&output, "array", a->type);
    text_add_format(&output, "%" PRId64 " %" PRId64 "\n", a->extents[0], a->extents[1]);
    for (int64_t column = 0; column < a->extents[1] && a->count; column++)
        for (int64_t row = 0; row < a->extents[0]; row++)
            add_value(&output, a, row * a->extents[1] + column);
    return (file_content){text_of(&output), output.length};
}

/* As in the language, an entry that is in no row or no column is left out. */
static file_content encode_sparse(transfer *t, const structure *s)
{
    const array *starts = structure_get(s, "starts"), *values = structure_get(s, "values");
    const array *columns = structure_get(s, "columns");
    int64_t rows = starts->count - 1, width = sparse_columns(s), count = 0;
    if (width < 0)
        codec_fail(t, "the columns of %s must be a number or a name in the spec",
                   s->fields->record);
    text_buffer output = {0}, lines = {0};
    for (int64_t row = 0; row < rows; row++) {
        int64_t first = array_get(starts, row).integer, end = array_get(starts, row + 1).integer;
        if (end > values->count)
            codec_fail(t, "%s has room for %" PRId64 " entries, and its rows have more",
                       s->fields->record, values->count);
        for (int64_t at = first < 0 ? 0 : first; at < end; at++) {
            int64_t column = array_get(columns, at).integer;
            if (column < 0 || column >= width)
                continue;
            text_add_format(&lines, "%" PRId64 " %" PRId64 " ", row + 1, column + 1);
            add_value(&lines, values, at);
            count++;
        }
    }
    add_banner(&output, "coordinate", values->type);
    text_add_format(&output, "%" PRId64 " %" PRId64 " %" PRId64 "\n", rows, width, count);
    text_add_bytes(&output, text_of(&lines), lines.length);
    return (file_content){text_of(&output), output.length};
}

#define MATRIX_MARKET .name = "Matrix Market", .extensions = "mtx mm", .recognises = recognises

const file_format format_mtx = {MATRIX_MARKET, .layout = LAYOUT_TABLE, .decode = decode_dense,
                                .encode = encode_dense};
const file_format format_mtx_sparse = {MATRIX_MARKET, .holds = &structure_sparse,
                                       .decode_structure = decode_sparse,
                                       .encode_structure = encode_sparse};
const file_format format_mtx_graph = {MATRIX_MARKET, .reading_settings = GRAPH_SETTINGS,
                                      .holds = &structure_graph, .decode_structure = decode_graph};
