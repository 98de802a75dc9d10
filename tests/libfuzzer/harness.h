/* What the libFuzzer harnesses share. An error in the input is a right answer. A finding is a
   crash, an internal error, or too much time or memory. */
#ifndef DSLGEN_TESTS_LIBFUZZER_HARNESS_H
#define DSLGEN_TESTS_LIBFUZZER_HARNESS_H

#include <stddef.h>
#include <stdint.h>

/* Each harness defines this. */
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* The path of a file that holds these bytes, until the next call. */
const char *harness_file(const uint8_t *data, size_t size);

/* Runs `body`, and then frees all memory and forgets all terms. */
void harness_run_afresh(void (*body)(void *), void *context);

/* Runs `body` in a copy of this process, so that whatever was loaded before stays as it was. */
void harness_run_in_copy(void (*body)(void *), void *context);

/* Zeroed memory that such copies share with this process. */
void *harness_shared_memory(size_t size);

#endif
