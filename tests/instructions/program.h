/* The C for the instances, from the generator's own selector and emitter. Registers come and go by
   memcpy, so a test depends on no instruction but those that it names. */
#ifndef DSLGEN_TESTS_INSTRUCTIONS_PROGRAM_H
#define DSLGEN_TESTS_INSTRUCTIONS_PROGRAM_H

#include "instances.h"

/* Defines what runner.c declares. An instance takes a buffer for each of its variables, in the
   order of samples_add_variables, and then one for its result. */
const char *program_text(const examination *x);

#endif
