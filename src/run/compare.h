/* A search for an input on which generated code and the reference evaluator differ. */
#ifndef DSLGEN_RUN_COMPARE_H
#define DSLGEN_RUN_COMPARE_H

#include "run/driver.h"
#include "run/judge.h"

typedef struct {
    int calls;              /* that agreed */
    int too_long;           /* inputs left out because the evaluator would take too long */
    judge_tally tally;      /* over the calls that agreed */
    const char *difference; /* and the input that shows it, on several lines; or NULL */
} comparison;

/* What the evaluator's allowance of steps for each input is divided by. */
typedef enum { COMPARE_FULLY = 1, COMPARE_QUICKLY = 10, COMPARE_BRIEFLY = 100 } compare_effort;

/* Tries awkward sizes, layouts and values that meet the kernel's facts and ranges; the same ones
   for the same seed. It stops at the first difference, and shrinks that input until no one size
   can be less and no one element can be 0. `number` is the kernel's place in the driver. */
comparison compare_kernel(const driver *d, const signature *kernel, int number, uint64_t seed,
                          compare_effort effort);

/* Tries these arguments, as bind_arguments leaves them, in each layout, however long it takes. */
comparison compare_given(const driver *d, const signature *kernel, array **arguments);

#endif
