/* The reader: UTF-8 text to syntax, with a position on every term.

   [a b] reads as ([] a b), {a b} as ({} a b) and #.name as (#. name). A string is "..." with the
   escapes \" \\ and \n, or """...""", which is taken as it stands less its indentation. */
#ifndef DSLGEN_SEXPR_READER_H
#define DSLGEN_SEXPR_READER_H

#include "sexpr/term.h"

/* The list of every form in the file. */
term *read_all(const source_file *file);

/* The one form in `text`; errors call the text `name`. */
term *read_one(const char *name, const char *text);

/* The offset just past the form that was read at `where`. */
size_t read_end(const source_position *where);

#endif
