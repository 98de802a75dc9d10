/* Finding and loading packs. */
#ifndef DSLGEN_TRANSFORM_PACK_H
#define DSLGEN_TRANSFORM_PACK_H

#include "transform/engine.h"

extern const declarer pack_declarers[];

/* Loads NAME.pack or NAME/NAME.pack, once. It is looked for in the engine's directories, and then
   beside the file that names it. */
void pack_use(engine *e, const term *name);

void pack_load(engine *e, const source_file *file);

/* Fails at the first {call} in the packs loaded so far that nothing defines. */
void pack_check_calls(engine *e);

/* The path of `name` as seen from the file that `where` is in. */
const char *pack_path_beside(const source_position *where, const char *name);

#endif
