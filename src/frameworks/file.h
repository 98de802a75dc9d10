/* Putting a file together: the emitted C, and the supports and headers that it mentions. */
#ifndef DSLGEN_FRAMEWORKS_FILE_H
#define DSLGEN_FRAMEWORKS_FILE_H

#include "transform/engine.h"

typedef struct {
    const char *source, *header;
    term *link_flags; /* strings */
} c_files;

/* `syntax` is what the pass `emit-c` gives. `guard` makes the header's include guard. */
c_files file_assemble(engine *e, const term *syntax, const char *title, const char *guard);

/* Adds to `all`, which starts zeroed, a part that is compiled where the preprocessor finds
   `condition` true. The last part's is "". */
void file_add_part(engine *e, c_files *all, c_files part, term *condition);

/* A file of the supports that `text` mentions, and no more. */
const char *file_of_supports(engine *e, const char *text);

#endif
