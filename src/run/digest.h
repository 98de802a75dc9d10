/* SHA-256. */
#ifndef DSLGEN_RUN_DIGEST_H
#define DSLGEN_RUN_DIGEST_H

#include "run/files.h"

enum { DIGEST_LENGTH = 64 };

/* In hexadecimal. */
const char *digest_of(file_content content);

#endif
