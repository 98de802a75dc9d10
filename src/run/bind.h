/* Completing a kernel's arguments: sizes from the inputs' shapes, then room for the outputs. */
#ifndef DSLGEN_RUN_BIND_H
#define DSLGEN_RUN_BIND_H

#include "eval/array.h"
#include "spec/signature.h"

/* The position of the parameter with this name, or -1. */
int bind_find(const signature *kernel, const char *name);

/* `arguments` is as in eval/evaluate.h, with each input in its declared type and rank, and NULL
   for the outputs and for the sizes that are not given. Finds those sizes and makes the outputs
   and any unread fields that are missing, as zeros, ready for evaluate_kernel or driver_call.

   A size that stands only inside expressions gets the least value that fits them all. Fails if an
   input or a size is missing, if shapes disagree, or if a fact is false. */
void bind_arguments(const signature *kernel, array **arguments);

/* Its steps, for a caller that will supply the rest. */

/* Finds the sizes that the arrays given so far settle. */
void bind_sizes(const signature *kernel, array **arguments);

/* Does all but make the arrays: those that it would make get their shapes and no data. */
void bind_shapes(const signature *kernel, array **arguments);

/* These two need every size and scalar input. The array is of zeros. */
void bind_check_facts(const signature *kernel, array **arguments);
array *bind_new_array(const signature *kernel, array **arguments, int index);

#endif
