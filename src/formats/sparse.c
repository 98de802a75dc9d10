#include "formats/sparse.h"

#include "run/bind.h"

#include <inttypes.h>

enum { TIMED_ROWS = 1 << 18, ENTRIES_IN_A_ROW = 16, CHECKED_ROWS = 9 };
enum { STARTS, COLUMNS };

static const term *written_columns(const structure *s)
{
    return s->notation->items[s->notation->count - 1];
}

/* Where the argument that COLUMNS names goes; or NULL. */
static array **named_columns(const structure *s)
{
    const term *name = written_columns(s);
    int index = name->kind == TERM_SYMBOL ? bind_find(s->kernel, name->text) : -1;
    return index >= 0 && s->kernel->parameters.items[index].role == PARAMETER_SIZE
               ? &s->arguments[index]
               : NULL;
}

int64_t sparse_columns(const structure *s)
{
    array **size = named_columns(s);
    return size && *size                              ? array_get(*size, 0).integer
           : written_columns(s)->kind == TERM_INTEGER ? written_columns(s)->integer
                                                      : -1;
}

static void settle_columns(structure *s, int64_t columns)
{
    array **size = named_columns(s);
    if (size && !*size)
        array_set(*size = array_new(W_I64, 0, NULL), 0, (scalar){columns});
}

entry_list sparse_new_entries(const structure *s)
{
    const parameter *values = structure_field(s, "values");
    return (entry_list){.type = values ? values->type : W_F64};
}

static void set_rows(structure *s, compressed_rows rows)
{
    structure_set(s, "starts", rows.starts);
    structure_set(s, "columns", rows.columns);
    structure_set(s, "values", rows.values);
}

void sparse_set(transfer *t, structure *s, const entry_list *entries, int64_t rows, int64_t columns)
{
    settle_columns(s, columns);
    if (sparse_columns(s) < 0)
        codec_fail(t, "the columns of %s must be a number or a size in the spec",
                   s->fields->record);
    if (sparse_columns(s) != columns)
        codec_fail(t, "it has %" PRId64 " columns, but %s must have %" PRId64, columns,
                   s->fields->record, sparse_columns(s));
    set_rows(s, entries_in_sorted_rows(entries, rows, columns));
}

/* Any numbers at all make a sparse matrix, so a check has noise in its indices half of the time. */
static void invent(structure *s, values_source *source, const int64_t *wanted, bool is_for_timing)
{
    int64_t rows = wanted[STARTS] > 0 ? wanted[STARTS] - 1
                   : is_for_timing    ? TIMED_ROWS
                                      : CHECKED_ROWS;
    int64_t count = !rows ? 0 : wanted[COLUMNS] >= 0 ? wanted[COLUMNS] : rows * ENTRIES_IN_A_ROW;
    settle_columns(s, rows);
    int64_t columns =
        sparse_columns(s) > 0 && sparse_columns(s) <= INT32_MAX ? sparse_columns(s) : 1;
    entry_list entries = sparse_new_entries(s);
    while (entries.count < count) {
        int32_t row = (int32_t)values_below(source, rows < INT32_MAX ? rows : INT32_MAX);
        entries_add(&entries, row, (int32_t)values_below(source, columns), (scalar){0});
    }
    compressed_rows made = entries_in_rows(&entries, rows);
    values_fill(source, made.values, (values_kind)values_below(source, VALUES_MODERATE_COUNT),
                NULL);
    if (!is_for_timing && values_below(source, 2)) {
        values_fill(source, made.starts, (values_kind)values_below(source, VALUES_KIND_COUNT),
                    NULL);
        values_fill(source, made.columns, (values_kind)values_below(source, VALUES_KIND_COUNT),
                    NULL);
    }
    set_rows(s, made);
}

const structure_kind structure_sparse = {.name = "sparse", .invent = invent};
