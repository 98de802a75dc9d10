/* Everything that decides what a compiler makes, as a key for the cache. */
#ifndef DSLGEN_RUN_FINGERPRINT_H
#define DSLGEN_RUN_FINGERPRINT_H

#include "run/toolchain.h"

/* A digest of the sources and the headers that they include, the compiler's files and version, its
   flags and variables, and the processor. The sources' own `directory` does not count.

   NULL if the compiler will not say, or if a flag makes it read or write files that we cannot
   see. */
const char *fingerprint_of(const toolchain *tools, text_vector sources, text_vector link_flags,
                           const char *directory);

#endif
