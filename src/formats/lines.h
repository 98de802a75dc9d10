/* Splits text into lines of words, quickly enough for a line to each edge of a large graph.

   What follows a line's first word separates all its words: a comma, a semicolon, a bar, or else
   blanks. Quotes around a word are dropped, as are empty words at the end. # and % start comments.
 */
#ifndef DSLGEN_FORMATS_LINES_H
#define DSLGEN_FORMATS_LINES_H

#include "formats/codec.h"

typedef struct {
    const char *text; /* not ended by a zero */
    size_t length;
} line_word;

/* A copy reads on from the same place, but shares the memory of `words`. */
typedef struct {
    const source_file *file;
    const char *start, *next; /* of the present line, and of the one after */
    VECTOR(line_word) words;
    bool has_decimal_commas;
} line_reader;

/* The text is as source_from_bytes takes it. */
line_reader lines_open(const char *path, file_content content);

/* Goes to the next line that has any words. False at the end. */
bool lines_next(line_reader *reader);

/* Of this word of the present line, or of its end if it has too few. */
source_position lines_position(const line_reader *reader, int index);

/* With a caret there. */
_Noreturn void lines_fail(const line_reader *reader, int index, const char *format, ...)
    PRINTF_LIKE(3, 4);

/* The start of the word, in quotes, for a message. */
const char *lines_quoted(const line_reader *reader, int index);

/* In lower case. */
const char *lines_word(const line_reader *reader, int index);

bool lines_is_number(const line_reader *reader, int index);

/* Whether the word is a whole number from 0 to 2^63 - 1. */
bool lines_is_count(const line_reader *reader, int index, int64_t *count);

/* These fail unless the word is one. `what` is such as "a node's id". */
int64_t lines_count(const line_reader *reader, int index, const char *what);
scalar lines_number(const line_reader *reader, int index, word type, const char *what);

#endif
