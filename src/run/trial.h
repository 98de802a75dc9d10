/* One call of generated code, set against the reference evaluator. */
#ifndef DSLGEN_RUN_TRIAL_H
#define DSLGEN_RUN_TRIAL_H

#include "run/driver.h"

/* Layouts, from the plainest on. Each has its own strides, guard pages, threads and slices. */
enum { TRIAL_LAYOUT_COUNT = 8 };

typedef struct {
    const driver *driver;
    const signature *kernel;
    int number;        /* of the kernel, in the driver */
    int layout;        /* below TRIAL_LAYOUT_COUNT */
    array **arguments; /* as in eval/evaluate.h */
} trial;

/* Given the sizes and scalar inputs, makes the other arguments that are missing, as zeros. Returns
   false if a fact is false, or if an extent is negative or an array too large to try. */
bool trial_complete(trial *t);

typedef struct {
    bool was_made;          /* false if the evaluator would have taken too long */
    const char *difference; /* in words, or NULL if there is none */
} trial_result;

/* Outputs must have the evaluator's bits, except that one NaN is as good as another, and so are
   the two zeros in a kernel with a float minimum or maximum. No other byte may change. */
trial_result trial_run(const trial *t);

/* The layout in words, and then the inputs as `dslgen run` takes them. */
const char *trial_describe(const trial *t);

#endif
