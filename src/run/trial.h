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
    int most_seconds;  /* for a call; 0 for no limit */
    array **arguments; /* as in eval/evaluate.h */
    int ranks;         /* these two are as in driver_settings */
    bool is_on_rank_0;
} trial;

/* Given the sizes and scalar inputs, makes the other arguments that are missing, as zeros. Returns
   false if a fact is false, or if an extent is negative or an array too large to try. */
bool trial_complete(trial *t);

/* Calls the code, and gives the first difference from what evaluate_to_judge left in the outputs,
   in words, or NULL. They are judged as in judge.h, and no other byte may change. Bits that are
   right but not the evaluator's must be the same in the plainest layout. */
const char *trial_call(const trial *t);

/* The same for inputs that break this check: the code must say so, and change no byte. */
const char *trial_refusal(const trial *t, const term *broken);

/* Indented lines. The inputs are as `dslgen run` takes them. */
const char *trial_describe_layout(const trial *t);
const char *trial_describe_inputs(const trial *t);

#endif
