/* Hygienic naming: any text becomes a readable C identifier that clashes with nothing.

   A name depends only on what was asked for and on what has been taken in the same or an outer
   scope, never on a count of the whole program. */
#ifndef DSLGEN_FRAMEWORKS_NAMES_H
#define DSLGEN_FRAMEWORKS_NAMES_H

#include "transform/engine.h"

typedef struct namer {
    engine *engine;
    struct namer *outer; /* NULL for the file */
    term_table taken, given;
} namer;

extern const declarer name_declarers[];

/* Notes that the packs loaded so far are those of every spec and platform. */
void namer_end_core(engine *e);

namer *namer_new(engine *e, namer *outer);

bool namer_is_taken(const namer *scope, const term *name);

/* `wanted` as a letter and then letters, digits and underscores; it may be taken or reserved. */
const char *namer_spelled(const engine *e, const char *wanted);

/* A new identifier, as a symbol. */
term *namer_fresh(namer *scope, const char *wanted);

/* The same for something of the file, which must also differ from every name in `scope`. */
term *namer_fresh_in_file(namer *scope, const char *wanted);

/* A new identifier for a kernel, which also takes NAME_SUFFIX for each of these strings. */
term *namer_kernel(namer *file, const char *wanted, const term *suffixes);
term *namer_suffixed(const term *name, const term *suffix);

/* The identifier that `key` has here or further out, or NULL. */
term *namer_find(const namer *scope, const term *key);

/* The identifier of a variable, made in this scope if it has none yet. */
term *namer_variable(namer *scope, const term *variable);

/* Frees a variable's identifier when its C scope ends. */
void namer_release(namer *scope, const term *variable);

#endif
