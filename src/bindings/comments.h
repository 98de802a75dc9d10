/* What a spec's comments say about its parts, for documentation. Each gives "" if there is none. */
#ifndef DSLGEN_BINDINGS_COMMENTS_H
#define DSLGEN_BINDINGS_COMMENTS_H

#include "sexpr/term.h"

/* The lines that the file starts with, up to a blank one. */
const char *comments_on_spec(const source_file *spec);

/* Those just above (kernel NAME ...); or those on the spec, if it has no such form. */
const char *comments_on_kernel(const source_file *spec, const char *kernel);

/* The one that ends the line where an input or output is declared. */
const char *comments_on_parameter(const source_file *spec, const char *kernel, const char *name);

#endif
