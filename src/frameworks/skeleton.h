/* The C text that packs hold.

   A skeleton has holes, written ${NAME:KIND}, and is used as (%skeleton NAME (HOLE VALUE)...).
   A support has none: it defines one C name, and goes into any file that mentions that name.
   In code for a GPU, a device support of the same name takes its place. */
#ifndef DSLGEN_FRAMEWORKS_SKELETON_H
#define DSLGEN_FRAMEWORKS_SKELETON_H

#include "transform/engine.h"

typedef enum {
    HOLE_NAME,    /* a variable, a routine, or a string that names something of the file */
    HOLE_TYPE,    /* the C type of a variable's elements */
    HOLE_TEXT,    /* a string of C */
    HOLE_COMMENT, /* a string of prose, as a comment on lines of its own */
    HOLE_EXPRESSION,
    HOLE_ARGUMENTS, /* expressions, with commas between */
    HOLE_ROWS,      /* expressions, one to a line with a comma after each */
    HOLE_STATEMENTS,
    HOLE_PARAMETERS, /* variables or (%typed "TYPE" VARIABLE), declared with commas between */
    HOLE_FIELDS,     /* variables, declared as the members of a struct */
    HOLE_LOCALS,     /* variables, declared and read from the struct that `shared` points to */
    HOLE_UNUSED      /* variables, each cast to void if the hole `body` never mentions it */
} hole_kind;

/* Each text is a list of lines, a line is a list of pieces, and a piece is a string or a hole,
   (NAME KIND), with the kind as an integer. */
typedef struct {
    term *before; /* goes ahead of the function that uses the skeleton */
    term *text;
    const source_position *origin;
} skeleton;

typedef struct {
    term *includes, *link_flags, *prelude, *text; /* the last two may be NULL */
    const source_position *origin;
} support;

extern const declarer skeleton_declarers[];

const skeleton *skeleton_named(const engine *e, const term *name);

/* The identifiers in C text, as symbols, less those in comments and strings and those of members.
 */
term *skeleton_identifiers(const char *text);

#define HOLE(name, value) LIST(term_symbol(name), value)
#define SKELETON(name, ...) FORM(W_SKELETON, term_symbol(name), __VA_ARGS__)

#endif
