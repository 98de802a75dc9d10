/* Dependency files, in the part of make's syntax that ninja and CMake read too. */
#ifndef DSLGEN_CLI_DEPFILE_H
#define DSLGEN_CLI_DEPFILE_H

#include "frameworks/generate.h"

/* The rule that `targets` depend on `inputs`, less those that are streams. With `adds_empty_rules`,
   each input but the first is also a target, so that make goes on when it has been removed. Fails
   at a path that the syntax cannot hold. */
const char *depfile_text(text_vector targets, text_vector inputs, bool adds_empty_rules);

#endif
