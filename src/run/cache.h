/* Files kept from one run to the next, each under a key that is a digest.

   They are in the folder `kernels` of $DSLGEN_CACHE, which is $XDG_CACHE_HOME/dslgen unless it is
   set, or is `off`. Any number of runs may share it without locks: an entry is renamed into place
   whole, and carries a digest of its key and its content. Nothing here fails or prints. A folder
   that others could write to is not used, and a damaged entry is a missing one. */
#ifndef DSLGEN_RUN_CACHE_H
#define DSLGEN_RUN_CACHE_H

#include "run/files.h"

/* Past this, the entries that were used longest ago are removed. */
enum { CACHE_MOST_BYTES = 128 << 20 };

/* The folder, made if need be; NULL if there is none that is safe to use. */
const char *cache_folder(void);

/* Its bytes are NULL if there is no such entry. */
file_content cache_fetch(const char *folder, const char *key);

void cache_store(const char *folder, const char *key, file_content content);

#endif
