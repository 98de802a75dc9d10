/* Splits CSV and its relatives into rows of cells. It gives the cells no meaning.

   Quotes are as in RFC 4180. Blanks around a cell are dropped, and lines that start with # are
   comments, unless a capital follows as in #N/A. Errors give the row and column as a spreadsheet
   counts them, and the place in the text. */
#ifndef DSLGEN_FORMATS_DELIMITED_H
#define DSLGEN_FORMATS_DELIMITED_H

#include "run/files.h"

#include <stdint.h>

/* A cell that is kept past its row still has its place and its text. */
typedef struct {
    const char *text; /* not ended by a zero */
    size_t length;
    source_position where;
    int64_t row;
    int column; /* both from 1 */
} delimited_cell;

/* A copy reads on from the same place, but shares the memory of `cells`. */
typedef struct {
    const source_file *file;
    size_t offset;
    char separator; /* a space stands for any run of blanks, and 0 for a single column */
    bool has_comments;
    bool is_verbatim; /* quotes and blanks are part of a cell, as in TPC-H's files */
    int64_t row;
    size_t row_offset;
    VECTOR(delimited_cell) cells; /* of that row, less any empty ones at its end */
    int width;                    /* with them */
} delimited_reader;

/* The text is UTF-8, or as its byte-order mark says. The first `skipped` lines are ignored. The
   separator is that of Excel's line sep=X, or else the first of tab, semicolon, bar, comma and
   space that most lines have. With `has_decimal_commas`, a comma between digits does not count. */
delimited_reader delimited_open(const char *path, file_content content, int64_t skipped,
                                bool has_decimal_commas);

/* A reader that goes on from the same place, and leaves this one's cells alone. */
delimited_reader delimited_fork(const delimited_reader *reader);

/* False at the end. A blank line or a comment is a row with no cells. */
bool delimited_next_row(delimited_reader *reader);

/* Of the present row, from 1. Past the last it is an empty one. */
delimited_cell delimited_cell_at(const delimited_reader *reader, int column);

/* The start of the cell's text, in quotes, for a message. */
const char *delimited_quoted(const delimited_cell *cell);

_Noreturn void delimited_fail(const delimited_cell *cell, const char *format, ...)
    PRINTF_LIKE(2, 3);

#endif
