/* Where a file keeps a table: its separator, its header, and the column of each field. */
#ifndef DSLGEN_FORMATS_TABLE_LAYOUT_H
#define DSLGEN_FORMATS_TABLE_LAYOUT_H

#include "formats/delimited.h"
#include "formats/table.h"

typedef struct {
    delimited_reader start; /* just before the first row of values */
    int *columns;           /* for each field, from 1; 0 for one that is not read */
    int width;              /* the cells in a row */
    bool has_header;
    bool is_guessed; /* the columns go by position only because no header was found */
} table_layout;

table_layout table_layout_of(transfer *file, file_content content, table t);

/* As delimited_next_row, but passes over blank rows and comments. */
bool table_layout_next_row(const table_layout *layout, delimited_reader *reader);

#endif
