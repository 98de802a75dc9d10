/* Mutations of a platform and a spec as s-expressions. Changes to bytes seldom get past the reader,
   and almost never past the checker. libFuzzer calls these by name. */
#ifndef DSLGEN_TESTS_LIBFUZZER_MUTATE_H
#define DSLGEN_TESTS_LIBFUZZER_MUTATE_H

#include <stddef.h>
#include <stdint.h>

typedef struct {
    const uint8_t *data;
    size_t size;
} mutation_input;

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t room, unsigned seed);

/* Grafts an expression, a statement or the platform of the second input onto the first. */
size_t LLVMFuzzerCustomCrossOver(const uint8_t *data, size_t size, const uint8_t *donor,
                                 size_t donor_size, uint8_t *out, size_t room, unsigned seed);

#endif
