/* What a user's pack declares is its own. So it cannot change what a shipped pack means, and a name
   that ships later cannot change it. vocabulary.h builds on this for the names that stand in terms.

   A pack's home is its file, or the directory NAME if that holds NAME.pack. A name is looked for in
   the home of the file where it is written, then in those that it uses, and last among the common
   names. Those are declared by the shipped packs, and by files that take their place. */
#ifndef DSLGEN_TRANSFORM_PRIVACY_H
#define DSLGEN_TRANSFORM_PRIVACY_H

#include "transform/engine.h"

/* Before the file's declarations are made. */
void privacy_note_pack(engine *e, const source_file *file);

/* The file that holds `use` uses the pack at that path, which is loaded. */
void privacy_note_use(engine *e, const term *use, const char *path);

/* Whether `syntax` was written in a user's pack. */
bool privacy_is_in_pack(const engine *e, const term *syntax);

/* The kind in the registry under which `name` is declared, given where it is written. */
const char *privacy_own_kind(const engine *e, const char *kind, const term *name);

/* The `kind` that that was made from. */
const char *privacy_plain_kind(const char *own_kind);

/* What `name` means where it is written, if a user's pack declares that; otherwise NULL. */
void *privacy_find(const engine *e, const char *kind, const term *name);

/* The same, or else the common declaration. */
void *privacy_find_any(const engine *e, const char *kind, const term *name);

/* For a name that was not found: the pack that has it, or else a name that is close. */
const char *privacy_hint(const engine *e, const char *kind, const term *name, text_speller *close);

#endif
