/* Ten generated files, which between them use every way of cutting work into jobs. */
#ifndef DSLGEN_TESTS_THREADS_KERNELS_H
#define DSLGEN_TESTS_THREADS_KERNELS_H

#include "sobel.h"

enum { SOBEL, RINGS, KERNELS = 10, M = 67, N = 90 };

typedef int kernel(const uint8_t *a, ptrdiff_t a_stride, uint8_t *b, ptrdiff_t b_stride,
                   ptrdiff_t m, ptrdiff_t n, const dslgen_options *options);

typedef struct {
    const char *name;
    void (*run)(void);
} check;

/* Runs the checks that the arguments name, in that order. The table ends with a null name. */
int run_checks(const check *table, char **arguments);

/* Calls a kernel on M x N pixels, and compares the result with that of one thread. */
void call(int which, dslgen_options options);

/* Calls sobel. Each thread that takes part runs `visit`, if any, once, inside its first job.
   Returns how many did. Only one thread may be in this function. */
int call_visiting(dslgen_options options, void (*visit)(void));

/* Checks that a cap of so many threads gets that many working at once, and no more. */
void meet(int threads, void (*visit)(void));

/* How many threads a call with these options plans for. None is started. */
int planned_threads(dslgen_options options);

#endif
