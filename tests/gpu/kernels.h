/* The kernels of kernels.ins, and ways to call them. */
#ifndef DSLGEN_TESTS_GPU_KERNELS_H
#define DSLGEN_TESTS_GPU_KERNELS_H

#include "device.h"
#include "sobel.h"

/* In elements. */
typedef struct {
    ptrdiff_t first, plane, row;
} layout;

typedef struct {
    ptrdiff_t p, m, n;
    layout a, b;
} problem;

typedef struct kernel kernel;

const kernel *kernel_named(const char *name);

/* The input and then the output, with nothing between them. */
problem dense_problem(ptrdiff_t p, ptrdiff_t m, ptrdiff_t n);

/* Each takes the memory in which the input is laid out, and that of the output. */
int call_on_cpu(const kernel *k, problem q, const int32_t *a, int32_t *b);
int call_from_host(const kernel *k, problem q, const int32_t *a, int32_t *b,
                   const dslgen_options *options);
int call_on_device(const kernel *k, problem q, place a, place b, const dslgen_options *options);
size_t scratch_on_device(const kernel *k, problem q);

/* A problem's memory: before the call, as it should be afterwards, and as it is. */
typedef struct {
    const kernel *kernel;
    problem problem;
    size_t bytes;
    int32_t *before, *wanted, *found;
    place mirror; /* of `before`, once trial_upload has made it */
} trial;

trial trial_new(const kernel *k, problem q, ptrdiff_t elements);
trial trial_small(const char *name);
void trial_free(trial *t);

/* Calls NAME on a fresh `found`. */
int trial_from_host(trial *t, const dslgen_options *options);

void trial_upload(trial *t);
int trial_on_device(const trial *t, const dslgen_options *options);
void trial_download(trial *t);

int trial_is_right(const trial *t);
int trial_is_untouched(const trial *t);

/* Both functions give what the CPU's does, and change nothing else. */
void trial_check(trial *t);

#endif
