/* Loading packs. */
#ifndef DSLGEN_TRANSFORM_PACK_H
#define DSLGEN_TRANSFORM_PACK_H

#include "transform/engine.h"

extern const declarer pack_declarers[];

/* Loads the pack that locate_pack finds, once. */
void pack_use(engine *e, const term *name);
bool pack_is_loaded(const engine *e, const term *name);

void pack_load(engine *e, const source_file *file);

/* Makes one declaration. Its errors name it. */
void pack_declare(engine *e, term *form);

/* Fails at the first {call} in the packs loaded so far that nothing defines. */
void pack_check_calls(engine *e);

#endif
