/* Finding the columns of a delimited file: by their names, and by the setting `columns`. */
#ifndef DSLGEN_FORMATS_COLUMNS_H
#define DSLGEN_FORMATS_COLUMNS_H

#include "formats/codec.h"
#include "formats/delimited.h"

/* A header is looked for among so many rows that are not blank. */
enum { ROWS_ABOVE_A_HEADER = 20 };

/* The column of the reader's present row that has this name, from 1, or 0. Failing the very name,
   letter case does not count, and then nor do spaces and punctuation: "Order Date" is order_date.
   Fails if two columns have it. */
int columns_find(const delimited_reader *header, const char *name);

/* Whether columns_find would find one, or two. */
bool columns_has(const delimited_reader *header, const char *name);

/* "; did you mean X?", or else the names that there are. */
const char *columns_hint(const delimited_reader *header, const char *name);

typedef struct {
    VECTOR(int) columns; /* from 1; none if the setting is not given */
    int64_t header_row;  /* in which names were found, or 0 */
} column_choice;

/* The setting lists, with + between them, numbers, names, and ranges such as 1-4. With - before it,
   an item is left out, of all the columns if it comes first. */
column_choice columns_chosen(const transfer *t, delimited_reader start);

#endif
