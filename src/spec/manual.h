/* What the packs say about the things that they declare, as text for a terminal. */
#ifndef DSLGEN_SPEC_MANUAL_H
#define DSLGEN_SPEC_MANUAL_H

#include "transform/engine.h"

/* (document "(NAME LAYOUT...)" "TEXT"), for a statement or sugar, which has no :doc of its own. */
void manual_declare(engine *e, term *form);

bool manual_has(const engine *e, const char *name);

/* Loads the first pack that declares the name, of those that a spec in the working directory could
   use. For "operators" it loads them all. */
void manual_load_packs_for(engine *e, const char *name);

/* About every operator, rule, function, border and grammar of that name; "operators" gives the list
   of those. Fails if there is none. */
const char *manual_page(const engine *e, const char *name);

#endif
