/* gzip around any format, through zlib. */
#ifndef DSLGEN_FORMATS_GZIP_H
#define DSLGEN_FORMATS_GZIP_H

#include "formats/codec.h"

bool gzip_recognises(file_content content);

/* Fails if dslgen was built without zlib, as the other two do. */
void gzip_require_library(const transfer *t);

/* Several members, as from bgzip or cat, are joined. */
file_content gzip_unpack(const transfer *t, file_content packed);

/* The result holds no name and no time. */
file_content gzip_pack(const transfer *t, file_content content);

#endif
