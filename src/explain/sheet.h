/* Laying out plain text in 100 columns: tables, and paragraphs that wrap. */
#ifndef DSLGEN_EXPLAIN_SHEET_H
#define DSLGEN_EXPLAIN_SHEET_H

#include "sexpr/memory.h"
#include "sexpr/text.h"

enum { SHEET_WIDTH = 100, SHEET_MOST_COLUMNS = 7 };

/* A row whose second cell is NULL runs across the table. */
typedef struct {
    const char *cells[SHEET_MOST_COLUMNS];
} sheet_row;

typedef VECTOR(sheet_row) sheet_table;

#define SHEET_ROW(table, ...) PUSH(table, ((sheet_row){{__VA_ARGS__}}))

/* A column with nothing in it is left out. Where the table is too wide, the widest cells are cut
   short, or wrapped if it `wraps`. */
void sheet_add_table(text_buffer *out, int indent, const sheet_table *table, bool wraps);

/* Lines after the first start at `hanging`. */
void sheet_add_paragraph(text_buffer *out, int indent, int hanging, const char *text);

#endif
