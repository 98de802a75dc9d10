/* Calls four generated files that are linked into one program. `calls NAME` runs one check; each
   has a process of its own, because the pool lasts as long as the process does. */
#include "sobel.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int sobel_paper(const uint8_t *a, ptrdiff_t a_stride, uint8_t *b, ptrdiff_t b_stride, ptrdiff_t m,
                ptrdiff_t n, const dslgen_options *options);
int wallis(const uint8_t *a, ptrdiff_t a_stride, float *b, ptrdiff_t b_stride, ptrdiff_t m,
           ptrdiff_t n, const dslgen_options *options);
size_t wallis_scratch_size(ptrdiff_t m, ptrdiff_t n, const dslgen_options *options);
int multiples(int32_t x, int32_t *twice, int32_t *thrice, const dslgen_options *options);

#define EXPECT(condition) expect(condition, #condition, __LINE__)

enum { M = 502, N = 700, SIZE = M * N, UNTOUCHED = 0x5A };

static uint8_t picture[SIZE], edges[SIZE], found[SIZE + N];
static float contrast[SIZE], found_contrast[SIZE];
static const dslgen_options one_thread = {.threads = 1};

static void expect(int holds, const char *condition, int line)
{
    if (!holds) {
        fprintf(stderr, "calls.c:%d: false: %s\n", line, condition);
        exit(1);
    }
}

static int same_bytes(const void *a, const void *b, size_t size)
{
    return memcmp(a, b, size) == 0;
}

static int is_untouched(const void *start, size_t size)
{
    const uint8_t *bytes = start;
    return bytes[0] == UNTOUCHED && same_bytes(bytes, bytes + 1, size - 1);
}

/* The linker sends the generated code's calls of these two here. */

static int threads_started, allocations, is_out_of_memory;

void *__real_malloc(size_t size);
int __real_pthread_create(pthread_t *thread, const pthread_attr_t *how, void *(*body)(void *),
                          void *data);

void *__wrap_malloc(size_t size)
{
    allocations++;
    return is_out_of_memory ? NULL : __real_malloc(size);
}

int __wrap_pthread_create(pthread_t *thread, const pthread_attr_t *how, void *(*body)(void *),
                          void *data)
{
    threads_started++;
    return __real_pthread_create(thread, how, body, data);
}

/* Arguments */

static void in_place(void)
{
    const dslgen_options sliced = {.threads = 2, .slice_size = 7};
    memcpy(found, picture, SIZE);
    EXPECT(sobel(found, N, found, N, M, N, &sliced) == DSLGEN_OK);
    EXPECT(same_bytes(found, edges, SIZE));

    memcpy(found, picture, SIZE);
    EXPECT(sobel(found, N, found + N - 1, N, M, N, NULL) == DSLGEN_OK);
    EXPECT(same_bytes(found + N - 1, edges, SIZE));

    memcpy(found, picture, SIZE);
    is_out_of_memory = 1;
    EXPECT(sobel(found, N, found, N, M, N, NULL) == DSLGEN_NO_MEMORY);
    EXPECT(same_bytes(found, picture, SIZE));
}

static void bad_arguments(void)
{
    EXPECT(sobel(NULL, N, found, N, M, N, NULL) == DSLGEN_NULL_POINTER);
    EXPECT(sobel(picture, N, NULL, N, M, N, NULL) == DSLGEN_NULL_POINTER);
    EXPECT(sobel(picture, N, found, N, -1, N, NULL) == DSLGEN_BAD_SIZE);
    EXPECT(sobel(picture, N, found, N, 0, -1, NULL) == DSLGEN_BAD_SIZE);
    EXPECT(sobel(picture, N, found, N, PTRDIFF_MAX, N, NULL) == DSLGEN_BAD_SIZE);
    EXPECT(sobel(picture, N, found, N - 1, M, N, NULL) == DSLGEN_OUTPUTS_OVERLAP);
    EXPECT(sobel_paper(picture, N, found, N, 1, N, NULL) == DSLGEN_FALSE_FACT);
    EXPECT(sobel(NULL, 0, NULL, 0, 0, N, NULL) == DSLGEN_OK);
    EXPECT(is_untouched(found, sizeof found));
    for (int code = DSLGEN_OK; code >= DSLGEN_NO_MEMORY; code--)
        for (int other = 1; other > code; other--)
            EXPECT(strcmp(sobel_message(code), sobel_message(other)) != 0);
}

static void scalar_outputs(void)
{
    int32_t twice = -1, thrice = -1;
    EXPECT(multiples(7, &twice, NULL, NULL) == DSLGEN_NULL_POINTER);
    EXPECT(multiples(7, &twice, &twice, NULL) == DSLGEN_OUTPUTS_OVERLAP);
    EXPECT(twice == -1);
    EXPECT(multiples(7, &twice, &thrice, NULL) == DSLGEN_OK);
    EXPECT(twice == 14 && thrice == 21);
}

/* Options */

static void scratch(void)
{
    static uint8_t memory[2 * sizeof contrast];
    size_t needed = wallis_scratch_size(M, N, NULL);
    EXPECT(needed > 0 && needed < sizeof memory - 1);
    memset(memory, UNTOUCHED, sizeof memory);
    memset(found_contrast, UNTOUCHED, sizeof found_contrast);

    /* One byte short, it is not used. */
    dslgen_options options = {.scratch = memory + 1, .scratch_size = needed - 1};
    is_out_of_memory = 1;
    EXPECT(wallis(picture, N, found_contrast, N, M, N, &options) == DSLGEN_NO_MEMORY);
    EXPECT(is_untouched(found_contrast, sizeof found_contrast));
    EXPECT(is_untouched(memory, sizeof memory));

    options.scratch_size = needed;
    allocations = 0;
    EXPECT(wallis(picture, N, found_contrast, N, M, N, &options) == DSLGEN_OK);
    EXPECT(allocations == 0);
    EXPECT(same_bytes(found_contrast, contrast, sizeof contrast));
    EXPECT(memory[0] == UNTOUCHED && is_untouched(memory + 1 + needed, sizeof memory - 1 - needed));
}

/* An input that is overwritten is copied, which takes more scratch. The kernel says how much. */
static void scratch_in_place(void)
{
    static uint8_t memory[SIZE + 1000];
    size_t needed = 0;
    dslgen_options options = {.threads = 1, .scratch = memory + 3, .scratch_needed = &needed};
    memcpy(found, picture, SIZE);
    memset(memory, UNTOUCHED, sizeof memory);
    is_out_of_memory = 1;
    EXPECT(sobel(found, N, found, N, M, N, &options) == DSLGEN_NO_MEMORY);
    EXPECT(same_bytes(found, picture, SIZE) && needed >= SIZE && needed < sizeof memory - 4);

    options.scratch_size = needed;
    EXPECT(sobel(found, N, found, N, M, N, &options) == DSLGEN_OK);
    EXPECT(same_bytes(found, edges, SIZE));
    EXPECT(is_untouched(memory, 3) &&
           is_untouched(memory + 3 + needed, sizeof memory - 3 - needed));
}

static void run_backwards(void *pool, void (*job)(void *data, ptrdiff_t k), void *data,
                          ptrdiff_t count)
{
    *(ptrdiff_t *)pool = count;
    while (count > 0)
        job(data, --count);
}

/* The centre has 500 rows, and the edges are one job more. */
static void parallel_for(void)
{
    ptrdiff_t jobs = 0;
    dslgen_options options = {.threads = 2, .parallel_for = run_backwards, .pool = &jobs};
    EXPECT(sobel_paper(picture, N, found, N, M, N, &options) == DSLGEN_OK);
    EXPECT(jobs == 1 + 500 / 5 && same_bytes(found, edges, SIZE));

    memset(found, UNTOUCHED, SIZE);
    options.slice_size = 300;
    EXPECT(sobel_paper(picture, N, found, N, M, N, &options) == DSLGEN_OK);
    EXPECT(jobs == 1 + 2 && same_bytes(found, edges, SIZE));
    EXPECT(threads_started == 0);
}

/* Threads */

static void one_pool(void)
{
    const dslgen_options options = {.threads = 4};
    for (int round = 0; round < 3; round++) {
        EXPECT(sobel(picture, N, found, N, M, N, &options) == DSLGEN_OK);
        EXPECT(threads_started == 3);
        EXPECT(wallis(picture, N, found_contrast, N, M, N, &options) == DSLGEN_OK);
        EXPECT(threads_started == 3);
    }
    EXPECT(same_bytes(found, edges, SIZE));
    EXPECT(same_bytes(found_contrast, contrast, sizeof contrast));
}

/* The rest print how many threads they started, which depends on the environment. */

static void report(int code, size_t size)
{
    EXPECT(code == DSLGEN_OK && same_bytes(found, edges, size));
    printf("%d\n", threads_started);
}

static void large_picture(void)
{
    report(sobel(picture, N, found, N, M, N, NULL), SIZE);
}

static void small_picture(void)
{
    report(sobel(picture, N, found, N, 5, N, NULL), (size_t)4 * N);
}

static void two_threads(void)
{
    report(sobel(picture, N, found, N, M, N, &(dslgen_options){.threads = 2}), SIZE);
}

static void stated_platform(void)
{
    report(sobel_paper(picture, N, found, N, M, N, NULL), SIZE);
}

static const struct {
    const char *name;
    void (*run)(void);
} checks[] = {
    {"in-place", in_place},
    {"bad-arguments", bad_arguments},
    {"scalar-outputs", scalar_outputs},
    {"scratch", scratch},
    {"scratch-in-place", scratch_in_place},
    {"parallel-for", parallel_for},
    {"one-pool", one_pool},
    {"large-picture", large_picture},
    {"small-picture", small_picture},
    {"two-threads", two_threads},
    {"stated-platform", stated_platform},
};

int main(int count, char **words)
{
    for (uint32_t at = 0; at < SIZE; at++)
        picture[at] = (uint8_t)(at % N / 4 + (at * at * 2654435761U >> 27));
    EXPECT(sobel(picture, N, edges, N, M, N, &one_thread) == DSLGEN_OK);
    EXPECT(wallis(picture, N, contrast, N, M, N, &one_thread) == DSLGEN_OK);
    EXPECT(threads_started == 0);
    memset(found, UNTOUCHED, sizeof found);
    for (size_t k = 0; count == 2 && k < sizeof checks / sizeof *checks; k++) {
        if (strcmp(words[1], checks[k].name) == 0) {
            checks[k].run();
            return 0;
        }
    }
    fputs("calls: name one check\n", stderr);
    return 2;
}
