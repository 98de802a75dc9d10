/* The reference evaluator. It runs each operator's declared meaning, with every intermediate
   array stored whole and nothing optimised. */
#ifndef DSLGEN_EVAL_EVALUATE_H
#define DSLGEN_EVAL_EVALUATE_H

#include "eval/array.h"
#include "spec/signature.h"

/* In this file `arguments` has an array for each parameter of the signature, in its order.
   Scalars and sizes have rank 0, and a size is an i64. */

/* The value of an extent. Only the sizes and scalar inputs that it names need be present. */
int64_t evaluate_extent(const signature *kernel, array *const *arguments, term *extent);

/* The first of the kernel's facts that these sizes and scalar inputs break, as the spec wrote it;
   or NULL. */
const char *evaluate_broken_fact(const signature *kernel, array *const *arguments);

/* The first of these checks that the inputs break; NULL if none is found within so many steps. */
term *evaluate_broken_check(const signature *kernel, array *const *arguments, const term *checks,
                            int64_t steps);

/* Fills the outputs, which must have their declared types and shapes. One whose first extent is
   `?` may have any there, and is given the rows that it needs. The facts must hold.
   A check that is broken is an error. */
void evaluate_kernel(const signature *kernel, array *const *arguments);

/* The same, for judging generated code. Unless the platform has (Float Strict), each output also
   gets its doubts. Returns the operations that it took, or 0 if that would be over `steps`. */
int64_t evaluate_to_judge(const signature *kernel, array *const *arguments, int64_t steps);

#endif
