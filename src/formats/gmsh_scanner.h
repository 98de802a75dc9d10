/* The numbers and lines of a Gmsh file. Text and binary files have the same records, so one reader
   serves both: it names the type that a number has in binary, and says where each record ends. */
#ifndef DSLGEN_FORMATS_GMSH_SCANNER_H
#define DSLGEN_FORMATS_GMSH_SCANNER_H

#include "formats/codec.h"

typedef struct {
    const transfer *transfer;
    file_content content;
    size_t at;
    size_t last; /* where the last number or line that was taken starts */

    bool is_binary, is_big_endian;
    int size_bytes; /* of a size_t in a binary file */
} gmsh_scanner;

/* A count or a tag may be a size_t in binary, or an int, or be text even there. */
typedef enum { GMSH_SIZE, GMSH_INT, GMSH_TEXT } gmsh_number;

/* With the line of `offset`; in a binary file, the byte. */
_Noreturn void gmsh_fail_at(const gmsh_scanner *s, size_t offset, const char *format, ...)
    PRINTF_LIKE(3, 4);

/* `what` is for the message, as in "expected a node's tag". */
int64_t gmsh_integer(gmsh_scanner *s, gmsh_number form, const char *what);
int64_t gmsh_within(gmsh_scanner *s, gmsh_number form, int64_t low, int64_t high, const char *what);
double gmsh_real(gmsh_scanner *s, const char *what);

/* Of things that take at least two bytes each in the rest of the file. */
int64_t gmsh_count(gmsh_scanner *s, gmsh_number form, const char *what);

/* The rest of the line, without blanks around it. */
const char *gmsh_line(gmsh_scanner *s);

/* Fails if the line has more. The second does nothing in a binary file. */
void gmsh_end_line(gmsh_scanner *s);
void gmsh_end_record(gmsh_scanner *s);

/* Passes blanks and line ends, and gives whether anything follows. */
bool gmsh_skip_space(gmsh_scanner *s);

/* A short and printable form of text from the file. */
const char *gmsh_quoted(const char *text);

#endif
