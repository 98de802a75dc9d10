/* Tables in CSV and its relatives: a column for each field of a record, each in its own notation.
   An array of decimals, dates or texts that is no field is a table of one column. */
#ifndef DSLGEN_FORMATS_TABLE_H
#define DSLGEN_FORMATS_TABLE_H

#include "formats/codec.h"

/* The fields lie side by side among a kernel's parameters, and the columns among its arguments. */
typedef struct {
    const parameter *fields;
    array **columns;
    int count;
} table;

/* The record's name, or the lone array's. */
const char *table_name(table t);

/* Fails unless the file's format holds tables, and each field has one value in a row. */
void table_require_fit(const transfer *file, table t);

/* Makes the columns. One that the kernel never reads need not be in the file, and is left as zeros.
 */
void table_read(transfer *file, file_content content, table t);

/* With a header, except in a .tbl file. */
file_content table_write(const transfer *file, table t);

/* Whether a spreadsheet would take the text for a formula, once any apostrophes at its start were
   gone. Such text gains an apostrophe in writing, and loses one in reading. */
bool table_needs_apostrophe(const char *text, size_t length);

#endif
