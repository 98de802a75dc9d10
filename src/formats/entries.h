/* The entries of a sparse matrix or the edges of a graph: first in any order, and then in rows. */
#ifndef DSLGEN_FORMATS_ENTRIES_H
#define DSLGEN_FORMATS_ENTRIES_H

#include "eval/array.h"

/* Set `type`, and leave the rest as zeros. */
typedef struct {
    word type; /* of the values; W_NONE if there are none */
    int64_t count, capacity;
    int32_t *rows, *columns;
    scalar *values;
} entry_list;

void entries_add(entry_list *list, int32_t row, int32_t column, scalar value);

/* Adds the mirror image of each entry that is not on the diagonal. */
void entries_mirror(entry_list *list);

/* Vectors of i64, of i32, and of the values' type or NULL. */
typedef struct {
    array *starts, *columns, *values;
} compressed_rows;

/* Each row has its entries in the order of the list. */
compressed_rows entries_in_rows(const entry_list *list, int64_t rows);

/* The same, but in order of their columns first. */
compressed_rows entries_in_sorted_rows(const entry_list *list, int64_t rows, int64_t columns);

/* Of the entries in one place, keeps that with the least value. The rows must be sorted. Gives how
   many of those that it drops had another value. */
int64_t entries_merge(compressed_rows *sorted);

#endif
