/* A platform: a list of features, each declared by a pack. Reading one loads the packs that its
   features use, and tells the domain logic (platform FEATURE) for each of them. */
#ifndef DSLGEN_SPEC_PLATFORM_H
#define DSLGEN_SPEC_PLATFORM_H

#include "transform/engine.h"

extern const declarer platform_declarers[];

/* Gives the features as written, with any that stands for others replaced by them. */
term *platform_read(engine *e, const source_file *file);

/* The same, but errors in features wait in the engine's list, to be reported with the spec's. */
term *platform_attempt(engine *e, const source_file *file);

/* Whether `feature` contradicts none of `features`. */
bool platform_admits(engine *e, const term *features, term *feature);

/* Where the packs say (architecture FEATURE "CONDITION") of features with different conditions, a
   list of (CONDITION FEATURES) for each, and last one with neither's features and no condition, "".
   Otherwise the empty list. */
term *platform_parts(engine *e, const term *features);

#endif
