/* The design choices that the packs offer to `dslgen tune`, and the platforms that state them. */
#ifndef DSLGEN_RUN_CHOICES_H
#define DSLGEN_RUN_CHOICES_H

#include "transform/engine.h"

/* The choices that apply to the engine's platform, from packs/core/tuning.pack and its like. Each
   is a list of features, of which a platform can have one. */
term *choices_offered(engine *e);

/* `platform`, a list of features, less any that `feature` would contradict. */
term *choices_without(const term *platform, const term *feature);
term *choices_with(const term *platform, term *feature);

/* The text of a platform file. */
const char *choices_text(const term *platform);

/* One line of comment for such a file, whatever bytes `text` holds. */
const char *choices_comment(const char *text);

#endif
