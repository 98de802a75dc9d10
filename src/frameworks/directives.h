/* #line directives, which tell a compiler the spec's line behind each line of the C. */
#ifndef DSLGEN_FRAMEWORKS_DIRECTIVES_H
#define DSLGEN_FRAMEWORKS_DIRECTIVES_H

#include "frameworks/provenance.h"

/* `text` with its directives. `lines` are those of `text`, and become those of the result. A line
   that is from no place in the spec is given its true number, in the file `own_name`. */
const char *directives_add(const char *text, line_vector *lines, const char *own_name);

#endif
