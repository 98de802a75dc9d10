/* The part of the harness formats.c that reads graphs and sparse matrices. */
#ifndef DSLGEN_TESTS_LIBFUZZER_GRAPHS_H
#define DSLGEN_TESTS_LIBFUZZER_GRAPHS_H

enum { FIRST_GRAPH = 224 };

/* `context` is a file_content. Its first byte picks the file's name, and its second the type. */
void graphs_read(void *context);

#endif
