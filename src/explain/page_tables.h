/* What the page's data holds once and refers to by number: terms, and places in files. */
#ifndef DSLGEN_EXPLAIN_PAGE_TABLES_H
#define DSLGEN_EXPLAIN_PAGE_TABLES_H

#include "sexpr/json.h"
#include "sexpr/table.h"

typedef struct {
    json_writer *json;
    const char *home; /* which the page leaves out of paths */
    term_table term_numbers, place_numbers;
    term_vector terms;
    VECTOR(const source_file *) files;
    VECTOR(const source_position *) places;
} page_writer;

/* Each writes a number in its table, or null for NULL. */
void page_term(page_writer *w, const char *key, const term *t);
void page_place(page_writer *w, const char *key, const source_position *where);

/* The number of a file. The page holds the whole text of each. */
int page_file_number(page_writer *w, const source_file *file);

/* Writes {path, line, text}: the list that starts at `where` or holds the atom there, with
   the comment above it. */
void page_excerpt(page_writer *w, const char *key, const source_position *where);

/* Writes the tables, once nothing more will refer to them.

   terms:  an atom's text, {variable: NAME}, or a list of the numbers of earlier terms
   places: [FILE, LINE, COLUMN, LAST-LINE, END-COLUMN], in characters from 0
   files:  {path, text} */
void page_write_tables(page_writer *w);

#endif
