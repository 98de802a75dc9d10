/* Aides: kernels that the generator adds to a program, to work for one of the spec's.

   A preparer fills the handle of the kernel that it serves; see handles.h. A checker tests
   conditions before the kernel that it serves, which may be a preparer, does anything; see
   checks.h. Aides follow the spec's own kernels, which so keep their positions, and go through
   every phase as those do. An aide's first parameter is (%serves POSITION prepares),
   (%serves POSITION checks), or (%serves POSITION checks-once) if it serves a preparer.

   What a kernel gets from its aides are further inputs, which no caller sees. */
#ifndef DSLGEN_SPEC_AIDES_H
#define DSLGEN_SPEC_AIDES_H

#include "sexpr/table.h"

typedef enum { AIDE_NONE, AIDE_PREPARER, AIDE_CHECKER } aide_kind;

/* One with the facts of the kernel at `position`, which is `served`. */
term *aide_new(aide_kind kind, const term *served, int position, const term *parameters,
               term *body);

aide_kind aide_kind_of(const term *kernel);

/* The position of the kernel that an aide serves. */
int aide_served(const term *aide);

/* The aides of this kind that serve the kernel at `position`, in the order that they run. */
term *aides_of(const term *program, int position, aide_kind kind);

/* The variables of a kernel's parameters with this head, W_INPUT or W_OUTPUT, that are hidden. */
term *aides_hidden(const term *kernel, word head);

/* A new hidden input, which has the notes of `like` if that is not NULL. */
term *aides_new_input(const char *name, term *type, const term *like);

/* A walk that replaces parts of a term. A bound variable whose extents change gets a new one. */
typedef struct replacer {
    term *(*replacement)(struct replacer *r, term *t); /* NULL to look inside `t` */
    term_table done;
} replacer;

term *aides_replace(replacer *r, term *t);

#endif
