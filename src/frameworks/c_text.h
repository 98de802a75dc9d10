/* Helpers for packs that work on the text of C, as those for GPUs do. */
#ifndef DSLGEN_FRAMEWORKS_C_TEXT_H
#define DSLGEN_FRAMEWORKS_C_TEXT_H

#include "transform/engine.h"

extern const helper c_text_helpers[];

#endif
