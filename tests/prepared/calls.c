/* Calls the kernels of kernels.ins with handles, and with hostile indices. Where there is no heap,
   BARE is defined. */
#include "../support/check.h"
#include "sobel.h" /* for the codes and the options */

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

/* The test puts the generated header before these, so that they must agree. */
int rows(const int64_t *starts, const int32_t *targets, const int32_t *x, const int16_t *w,
         int64_t *y, ptrdiff_t n, ptrdiff_t e, const dslgen_options *options);
int rows_prepare(const int64_t *starts, const int32_t *targets, const int32_t *x, const int16_t *w,
                 ptrdiff_t n, ptrdiff_t e, dslgen_prepared **prepared,
                 const dslgen_options *options);
void rows_release(dslgen_prepared *prepared);
int shared_mask(const uint8_t *mask, ptrdiff_t mask_stride, const int16_t *a, ptrdiff_t a_stride,
                int64_t *b, ptrdiff_t b_capacity, ptrdiff_t *b_count, int64_t *c,
                ptrdiff_t c_stride, ptrdiff_t m, ptrdiff_t n, const dslgen_options *options);
int shared_mask_prepare(const uint8_t *mask, ptrdiff_t mask_stride, const int16_t *a,
                        ptrdiff_t a_stride, ptrdiff_t m, ptrdiff_t n, dslgen_prepared **prepared,
                        const dslgen_options *options);
void shared_mask_release(dslgen_prepared *prepared);
int table(double step, const double *a, double *b, ptrdiff_t n, const dslgen_options *options);
int table_prepare(double step, const double *a, ptrdiff_t n, dslgen_prepared **prepared,
                  const dslgen_options *options);
void table_release(dslgen_prepared *prepared);
int checked(const int32_t *at_these, ptrdiff_t at_these_stride, const int32_t *x, int64_t place,
            int32_t *y, ptrdiff_t y_stride, int32_t *one, ptrdiff_t m, ptrdiff_t k, ptrdiff_t n,
            const dslgen_options *options);

enum { N = 3, E = 4 };

static const int32_t x[N] = {1, 10, 100};
static const int16_t weights[E] = {1, 2, 3, 4};
static const int64_t good_starts[N + 1] = {0, 2, 2, 4}, wanted[N] = {102, 0, 430};
static const int32_t good_targets[E] = {2, 0, 1, 2};

/* On the heap, where a sanitizer sees both ends. */
static void *copy_of(const void *data, size_t bytes)
{
    return memcpy(malloc(bytes), data, bytes);
}

static dslgen_options new_options(void)
{
#ifdef BARE
    return (dslgen_options){.scratch = malloc(4096), .scratch_size = 4096};
#else
    return (dslgen_options){0};
#endif
}

static void check_refused(const int64_t *starts, const int32_t *targets, const char *what)
{
    const char *broken = "";
    dslgen_options options = new_options();
    options.broken = &broken;
    dslgen_prepared *handle = (dslgen_prepared *)&options;
    CHECK(rows_prepare(starts, targets, NULL, NULL, N, E, &handle, &options) == DSLGEN_INVALID);
    CHECK(!handle && strstr(broken, what));
    int64_t y[N] = {7, 7, 7};
    CHECK(rows(starts, targets, x, weights, y, N, E, &options) == DSLGEN_INVALID);
    CHECK(y[0] == 7 && y[1] == 7 && y[2] == 7);
    free(options.scratch);
}

static void test_hostile_indices(void)
{
    const int64_t bad[] = {-1, E + 1, INT32_MAX, INT32_MIN, INT64_MAX, INT64_MIN};
    for (int k = 0; k < 6; k++)
        for (int at = 0; at < E; at++) {
            int64_t *starts = copy_of(good_starts, sizeof good_starts);
            int32_t *targets = copy_of(good_targets, sizeof good_targets);
            starts[at] = bad[k];
            targets[at] = k < 4 ? (int32_t)bad[k] : N;
            check_refused(starts, good_targets, "each row must");
            check_refused(good_starts, targets, "each target must");
            free(starts);
            free(targets);
        }
    /* No index is inside an empty array. */
    dslgen_options options = new_options();
    int32_t found = 7, one = 7;
    CHECK(checked(&(int32_t){0}, 1, NULL, 0, &found, 1, &one, 1, 1, 0, &options) == DSLGEN_INVALID);
    CHECK(found == 7 && one == 7);
    free(options.scratch);
}

static void *call_with(void *handle)
{
    dslgen_options options = new_options();
    options.prepared = handle;
    for (int k = 0; k < 20; k++) {
        int64_t y[N];
        CHECK(rows(NULL, NULL, x, weights, y, N, E, &options) == DSLGEN_OK);
        CHECK(memcmp(y, wanted, sizeof y) == 0);
    }
    free(options.scratch);
    return NULL;
}

static void test_handle(void)
{
    int64_t *starts = copy_of(good_starts, sizeof good_starts), y[N];
    int32_t *targets = copy_of(good_targets, sizeof good_targets);
    const char *broken = NULL;
    dslgen_options options = new_options();
    dslgen_prepared *handle;
    CHECK(rows_prepare(starts, targets, NULL, NULL, N, E, NULL, &options) == DSLGEN_NULL_POINTER);
    CHECK(rows_prepare(starts, NULL, NULL, NULL, N, E, &handle, &options) == DSLGEN_NULL_POINTER);
    CHECK(rows_prepare(starts, targets, NULL, NULL, N, E, &handle, &options) == DSLGEN_OK);
    free(starts);
    free(targets);

    /* The inputs that it stands for are gone, and with no heap this is the scratch that it is in.
     */
    options.prepared = handle;
    options.broken = &broken;
    CHECK(rows(NULL, NULL, x, weights, y, N, E, &options) == DSLGEN_OK);
    CHECK(memcmp(y, wanted, sizeof y) == 0);
    pthread_t other;
    CHECK(pthread_create(&other, NULL, call_with, handle) == 0);
    call_with(handle);
    CHECK(pthread_join(other, NULL) == 0);

    CHECK(rows(NULL, NULL, x, (int16_t[E]){1, 0, 1, 1}, y, N, E, &options) == DSLGEN_INVALID);
    CHECK(strcmp(broken, "the weights must be \"positive\" */") == 0);
    CHECK(rows(NULL, NULL, x, weights, y, N - 1, E, &options) == DSLGEN_WRONG_HANDLE);
    CHECK(rows(NULL, NULL, x, weights, y, N, E - 1, &options) == DSLGEN_WRONG_HANDLE);
    CHECK(table(1, NULL, NULL, 0, &options) == DSLGEN_WRONG_HANDLE);
    CHECK(memcmp(y, wanted, sizeof y) == 0);
    rows_release(handle);
    rows_release(NULL);
    free(options.scratch);
}

static void test_numbers(void)
{
    dslgen_options options = new_options();
    dslgen_prepared *handle;
    double b[2];
    CHECK(table_prepare(0.5, NULL, 2, &handle, &options) == DSLGEN_OK);
    options.prepared = handle;
    CHECK(table(0.5, (double[]){1, 1}, b, 2, &options) == DSLGEN_OK && b[1] == 1.5);
    CHECK(table(0.25, (double[]){1, 1}, b, 2, &options) == DSLGEN_WRONG_HANDLE);
    table_release(handle);
    free(options.scratch);
}

/* The kernel's own loop over the mask must agree with the count that was prepared. */
static void test_changed_input(void)
{
    uint8_t mask[4] = {0, 9, 0, 0};
    const int16_t a[4] = {10, 20, 30, 40};
    int64_t *b = malloc(sizeof *b), c[4];
    ptrdiff_t count;
    dslgen_options options = new_options();
    dslgen_prepared *handle;
    CHECK(shared_mask_prepare(mask, 2, NULL, 0, 2, 2, &handle, &options) == DSLGEN_OK);
    memset(mask, 1, sizeof mask);
    options.prepared = handle;
    CHECK(shared_mask(mask, 2, a, 2, b, 1, &count, c, 2, 2, 2, &options) == DSLGEN_OK);
    CHECK(count == 1 && b[0] == 21 && c[0] == 0 && c[1] == 20);
    shared_mask_release(handle);
    free(options.scratch);
    free(b);
}

int main(void)
{
    test_hostile_indices();
    test_handle();
    test_numbers();
    test_changed_input();
    return 0;
}
