#include "formats/entries.h"

#include <string.h>

static void *enlarged(const void *items, const entry_list *list, size_t size)
{
    void *room = memory_allocate_bytes((size_t)list->capacity * size);
    return list->count ? memcpy(room, items, (size_t)list->count * size) : room;
}

static void make_room(entry_list *list, int64_t capacity)
{
    list->capacity = capacity;
    list->rows = enlarged(list->rows, list, sizeof *list->rows);
    list->columns = enlarged(list->columns, list, sizeof *list->columns);
    if (list->type)
        list->values = enlarged(list->values, list, sizeof *list->values);
}

static scalar value_at(const entry_list *list, int64_t at)
{
    return list->type ? list->values[at] : (scalar){0};
}

void entries_add(entry_list *list, int32_t row, int32_t column, scalar value)
{
    if (list->count == list->capacity)
        make_room(list, 2 * list->capacity + 64);
    list->rows[list->count] = row;
    list->columns[list->count] = column;
    if (list->type)
        list->values[list->count] = value;
    list->count++;
}

void entries_mirror(entry_list *list)
{
    int64_t given = list->count;
    for (int64_t at = 0; at < given; at++)
        if (list->rows[at] != list->columns[at])
            entries_add(list, list->columns[at], list->rows[at], value_at(list, at));
}

/* A counting sort. While it runs, starts[row + 1] is the next free place in that row. */
compressed_rows entries_in_rows(const entry_list *list, int64_t rows)
{
    compressed_rows made = {array_new(W_I64, 1, &(int64_t){rows + 1}),
                            array_new(W_I32, 1, &list->count),
                            list->type ? array_new(list->type, 1, &list->count) : NULL};
    int64_t *next = (int64_t *)made.starts->data + 1;
    int32_t *columns = made.columns->data;
    for (int64_t at = 0; at < list->count; at++)
        next[list->rows[at]]++;
    for (int64_t row = 0, start = 0; row < rows; row++) {
        int64_t length = next[row];
        next[row] = start;
        start += length;
    }
    for (int64_t at = 0; at < list->count; at++) {
        int64_t place = next[list->rows[at]]++;
        columns[place] = list->columns[at];
        if (made.values)
            array_set(made.values, place, list->values[at]);
    }
    return made;
}

compressed_rows entries_in_sorted_rows(const entry_list *list, int64_t rows, int64_t columns)
{
    entry_list turned = *list, by_column = {.type = list->type};
    turned.rows = list->columns;
    turned.columns = list->rows;
    compressed_rows transposed = entries_in_rows(&turned, columns);
    const int64_t *starts = transposed.starts->data;
    const int32_t *row_at = transposed.columns->data;
    make_room(&by_column, list->count + 1);
    for (int32_t column = 0; column < columns; column++)
        for (int64_t at = starts[column]; at < starts[column + 1]; at++)
            entries_add(&by_column, row_at[at], column,
                        list->type ? array_get(transposed.values, at) : (scalar){0});
    return entries_in_rows(&by_column, rows);
}

/* Gives whether the two differed. */
static bool keep_lesser(array *values, int64_t kept, int64_t dropped)
{
    scalar x = array_get(values, kept), y = array_get(values, dropped);
    bool is_float = element_is_float(values->type);
    if (is_float ? y.real < x.real : y.integer < x.integer)
        array_set(values, kept, y);
    return is_float ? x.real != y.real : x.integer != y.integer;
}

int64_t entries_merge(compressed_rows *sorted)
{
    int64_t *starts = sorted->starts->data, kept = 0, differing = 0;
    int32_t *columns = sorted->columns->data;
    array *values = sorted->values;
    for (int64_t row = 0, at = 0; row + 1 < sorted->starts->count; starts[++row] = kept) {
        for (; at < starts[row + 1]; at++) {
            if (kept > starts[row] && columns[kept - 1] == columns[at]) {
                differing += values && keep_lesser(values, kept - 1, at);
                continue;
            }
            if (values)
                array_set(values, kept, array_get(values, at));
            columns[kept++] = columns[at];
        }
    }
    sorted->columns->count = sorted->columns->extents[0] = kept;
    if (values)
        values->count = values->extents[0] = kept;
    return differing;
}
