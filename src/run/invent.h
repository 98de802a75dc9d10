/* Inputs for timing a kernel: of an ordinary size, and with ordinary values. */
#ifndef DSLGEN_RUN_INVENT_H
#define DSLGEN_RUN_INVENT_H

#include "eval/array.h"
#include "spec/signature.h"

/* Like bind_arguments, but first makes up each size and input that is missing, the same on every
   run. They keep their ranges, and meet the facts if changing one value at a time finds a way. */
void invent_arguments(const signature *kernel, array **arguments);

#endif
