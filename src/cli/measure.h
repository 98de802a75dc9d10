/* What bench and tune share: their inputs, and how long they time for. */
#ifndef DSLGEN_CLI_MEASURE_H
#define DSLGEN_CLI_MEASURE_H

#include "cli/call.h"

/* The value of --seconds, which is NULL if it is not given. */
double measure_seconds(const char *text, double otherwise);

/* Loads the kernel and sets every argument. Gives a line that says what they are, such as
   "sobel with m=1080 n=1920, and noise in a". */
const char *measure_prepare(call *c);

#endif
