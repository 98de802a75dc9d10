/* The text of C: string literals, and helpers for packs that work on it, as those for GPUs do. */
#ifndef DSLGEN_FRAMEWORKS_C_TEXT_H
#define DSLGEN_FRAMEWORKS_C_TEXT_H

#include "transform/engine.h"

extern const helper c_text_helpers[];

/* Any bytes as a string literal, in printable ASCII, with no trigraph and no quote inside. */
const char *c_text_quoted(const char *text);

#endif
