/* The part of the harness formats.c that reads meshes and the fields on them. */
#ifndef DSLGEN_TESTS_LIBFUZZER_MESHES_H
#define DSLGEN_TESTS_LIBFUZZER_MESHES_H

enum { FIRST_MESH = 240 };

/* `context` is a file_content. Its first byte picks the file's settings, and its second the kind.
 */
void meshes_read(void *context);

#endif
