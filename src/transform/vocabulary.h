/* The names of a user's operators, types, borders, sugar and skeletons.

   These stand in terms, which pass through the shipped rules. So each is another symbol than the
   common word that is spelt alike (see term_own), whether or not a shipped pack has that word: what
   a pack means cannot depend on what ships. A pack's text gets the symbols of the homes that it
   sees (see privacy.h) as it is loaded, and a spec's calls get those of all the users' packs. */
#ifndef DSLGEN_TRANSFORM_VOCABULARY_H
#define DSLGEN_TRANSFORM_VOCABULARY_H

#include "transform/engine.h"

/* If a user's pack declares such a name in `form`, it is that pack's own from now on. */
void vocabulary_claim(engine *e, const term *form);

/* The NAME of (document "(NAME LAYOUT...)" ...). */
term *vocabulary_documented(const term *form);

/* A declaration, in the words of the pack that holds it. */
term *vocabulary_in_pack(engine *e, term *form);

/* A call, with a user's own word at its head if a spec wrote that. */
term *vocabulary_in_spec(const engine *e, term *call);

/* The symbol as it would be had it been written in the pack that holds `place`. */
term *vocabulary_as_at(const engine *e, term *symbol, const term *place);

/* `t` in common words alone. It takes no context, and suits term_map. */
term *vocabulary_common(void *unused, term *t);

/* The declaration with that name; failing that, the one whose name is spelt alike. */
void *vocabulary_find(const engine *e, const char *kind, const term *name);

/* The same for a name in any letter case, which a spec may have written. */
void *vocabulary_find_written(const engine *e, const char *kind, const term *name);

#endif
