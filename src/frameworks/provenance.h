/* Where each line of the C comes from.

   The emitter gives a statement a note, as (c-from KEY STATEMENT), and the printer starts each of
   its lines with a mark that holds KEY. Marks pass through whatever the packs do to the text, and
   are taken out of the finished file. Nothing is noted unless an engine is followed. */
#ifndef DSLGEN_FRAMEWORKS_PROVENANCE_H
#define DSLGEN_FRAMEWORKS_PROVENANCE_H

#include "transform/engine.h"

typedef struct {
    const source_position *spec; /* in the spec or a file that it includes; or NULL */
    const source_position *pack; /* of the skeleton or support whose text this is; or NULL */
    term *terms;    /* a list of the parts of `select`'s result that are printed, outermost first */
    engine *design; /* the one that made the line; NULL for a line that has no note */
} line_source;

typedef VECTOR(line_source) line_vector;

typedef struct provenance provenance;

provenance *provenance_new(void);

/* Several engines may make one file. `statements` are the spec as this one read it. */
void provenance_follow(provenance *p, engine *e, const term *statements);

/* NULL if the engine is not followed. */
provenance *provenance_of(const engine *e);

/* The place in the spec of a selected value, or of the stage that a selected statement works on;
   NULL if it has none of its own. */
const source_position *provenance_of_value(const provenance *p, term *value);
const source_position *provenance_of_statement(provenance *p, term *statement);

/* Gives each %design of a kernel's body its stage's origin, which frameworks then inherit. A stage
   that the generator has added counts as part of the next. */
void provenance_place_designs(const engine *e, const term *body);

term *provenance_noted(provenance *p, line_source source, term *statement);

/* The statement inside any (c-from ...). */
term *provenance_bare(term *statement);

/* `text` with the mark of `key` on each line that is not empty and has none yet. */
const char *provenance_marked(const term *key, const char *text);

/* The same for a pack's text. `p` may be NULL, for no marks. */
const char *provenance_marked_text(provenance *p, engine *e, const source_position *pack,
                                   const char *text);

/* `text` without its marks. `lines` gets an item for each line. */
const char *provenance_read(const provenance *p, const char *text, line_vector *lines);

#endif
