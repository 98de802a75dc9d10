/* Testing a pack: its examples, its algebraic rules and its specs. See docs/testing-packs.md. */
#ifndef DSLGEN_EXAMINE_EXAMINE_H
#define DSLGEN_EXAMINE_EXAMINE_H

#include "frameworks/generate.h"

typedef struct {
    generate_request request; /* where packs are, and what is disabled */
    const char *pack;
    text_vector specs, platforms; /* further ones to fire its rules on */
    uint64_t seed;
    bool updates, is_verbose;
} examination;

/* Prints each failure as it is found, and then a summary. Returns the number of failures. */
int examine_pack(const examination *x);

#endif
