/* Where packs and included files are. */
#ifndef DSLGEN_TRANSFORM_LOCATE_H
#define DSLGEN_TRANSFORM_LOCATE_H

#include "transform/engine.h"

/* The path of NAME.pack or NAME/NAME.pack. It is looked for in the engine's directories, beside the
   file that names it, in each directory of DSLGEN_PATH, and among the shipped packs; so a pack that
   ships later cannot take the place of a user's own. What a shipped pack names is shipped too,
   unless the engine's directories have it. Fails, saying where it looked, if there is none. */
const char *locate_pack(const engine *e, const term *name);

/* The real paths, as strings, of the packs that a file in the working directory could name with one
   word. */
term *locate_all_packs(const engine *e);

/* Records that a file has been read; and gives the paths of those, as strings, in that order. */
void locate_note_input(engine *e, const source_file *file);
term *locate_inputs(const engine *e);

bool locate_is_shipped(const engine *e, const source_file *file);

/* Whether it is in an -I directory, where it takes the place of a shipped pack. */
bool locate_replaces_shipped(const engine *e, const source_file *file);

/* The path of `name` as seen from the file that `where` is in. */
const char *locate_beside(const source_position *where, const char *name);

bool locate_is_file(const char *path);

/* With no links or dots in it; as it is if nothing is there. */
const char *locate_real_path(const char *path);

#endif
