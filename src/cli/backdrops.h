/* A backdrop is a value that a spec makes and names, and that its fields lie on: a mesh. A file of
   fields needs it, so the generator is asked to make its parts outputs too. */
#ifndef DSLGEN_CLI_BACKDROPS_H
#define DSLGEN_CLI_BACKDROPS_H

#include "cli/call.h"

/* Loads the kernel again, if a file needs a backdrop. */
void backdrops_keep(call *c);

/* Of the file with this path, once the kernel has run. Its name is NULL if it has none. */
backdrop backdrop_of_file(const call *c, const char *path);

/* Fails if this is the name of one. */
void backdrops_refuse_saving(const call *c, const char *name);

#endif
