/* Times the generated kernels against plain C on one grey picture. The contenders for a program
   take turns within each round, so that a change in the machine's speed falls on all of them.
   Outputs and scratch memory are allocated beforehand. */
#define _GNU_SOURCE

#include "plain.h"
#include "sobel.h"
#include "timing.h"

#include <math.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { M = 1080, N = 1920, SIZE = M * N, ROUNDS = 51 };

static uint8_t picture[SIZE];
static float scratch[2 * SIZE];

/* The contenders. Each fills b from the picture, and returns 0. */

typedef int to_bytes(const uint8_t *a, ptrdiff_t a_stride, uint8_t *b, ptrdiff_t b_stride,
                     ptrdiff_t m, ptrdiff_t n, const dslgen_options *options);
typedef int to_floats(const uint8_t *a, ptrdiff_t a_stride, float *b, ptrdiff_t b_stride,
                      ptrdiff_t m, ptrdiff_t n, const dslgen_options *options);

to_bytes average, unsharp, sobel_threaded, average_threaded, unsharp_threaded;
to_floats wallis, wallis_threaded;

static const dslgen_options options = {
    .threads = 2, .scratch = scratch, .scratch_size = sizeof scratch};

#define CONTENDERS(name, plain_call)                                                               \
    static int name##_plain(void *b)                                                               \
    {                                                                                              \
        plain_call;                                                                                \
        return 0;                                                                                  \
    }                                                                                              \
    static int name##_one(void *b)                                                                 \
    {                                                                                              \
        return name(picture, N, b, N, M, N, &options);                                             \
    }                                                                                              \
    static int name##_two(void *b)                                                                 \
    {                                                                                              \
        return name##_threaded(picture, N, b, N, M, N, &options);                                  \
    }

CONTENDERS(sobel, plain_sobel(picture, b, M, N))
CONTENDERS(average, plain_average(picture, b, M, N))
CONTENDERS(unsharp, plain_unsharp(picture, b, M, N))
CONTENDERS(wallis, plain_wallis(picture, b, M, N, scratch))

/* The first column is the one that the others are checked and measured against. */
static const struct {
    const char *title;
    int cores;
} columns[] = {{"plain C -O3", 1}, {"avx2", 1}, {"avx2-threads, 2 cores", 2}};

enum { COLUMNS = sizeof columns / sizeof *columns };

typedef struct {
    const char *name;
    int gives_floats;
    int (*contenders[COLUMNS])(void *b);
} program;

static const program programs[] = {
    {"sobel", 0, {sobel_plain, sobel_one, sobel_two}},
    {"average", 0, {average_plain, average_one, average_two}},
    {"unsharp", 0, {unsharp_plain, unsharp_one, unsharp_two}},
    {"wallis", 1, {wallis_plain, wallis_one, wallis_two}},
};

static union {
    uint8_t bytes[SIZE];
    float floats[SIZE];
} outputs[COLUMNS];

/* Measuring */

static void require(int holds, const char *subject, const char *complaint)
{
    if (!holds) {
        fprintf(stderr, "%s: %s\n", subject, complaint);
        exit(1);
    }
}

/* Keeps this thread, and any that it starts, to the first few of the allowed cores. */
static void pin(const cpu_set_t *allowed, int cores)
{
    cpu_set_t chosen;
    CPU_ZERO(&chosen);
    for (int core = 0; core < CPU_SETSIZE && CPU_COUNT(&chosen) < cores; core++)
        if (CPU_ISSET(core, allowed))
            CPU_SET(core, &chosen);
    require(sched_setaffinity(0, sizeof chosen, &chosen) == 0, "kernels", "cannot pin the thread");
}

static double time_once(const program *p, int column, const cpu_set_t *allowed)
{
    pin(allowed, columns[column].cores);
    double start = timing_now();
    int code = p->contenders[column](&outputs[column]);
    double time = timing_now() - start;
    require(code == 0, p->name, sobel_message(code));
    return time;
}

/* Floats are summed in different orders. */
static int agrees(const program *p, int column)
{
    if (!p->gives_floats)
        return memcmp(outputs[column].bytes, outputs[0].bytes, SIZE) == 0;
    for (int at = 0; at < SIZE; at++)
        if (!(fabsf(outputs[column].floats[at] - outputs[0].floats[at]) <= 1e-5F))
            return 0;
    return 1;
}

static void measure(const program *p, const cpu_set_t *allowed)
{
    double times[COLUMNS][ROUNDS];
    for (int column = 0; column < COLUMNS; column++) {
        memset(&outputs[column], 0xFF - column, sizeof outputs[column]);
        time_once(p, column, allowed);
        require(agrees(p, column), p->name, "the outputs disagree");
    }
    for (int round = 0; round < ROUNDS; round++)
        for (int column = 0; column < COLUMNS; column++)
            times[column][round] = time_once(p, column, allowed);
    double plain = timing_median(times[0], ROUNDS);
    printf("%-8s", p->name);
    for (int column = 0; column < COLUMNS; column++) {
        double median = timing_median(times[column], ROUNDS);
        printf("%12.3f ms %6.1fx", median, plain / median);
    }
    putchar('\n');
}

/* Waves, the sharp edges of a chequerboard and a little noise. */
static void draw_picture(void)
{
    uint32_t noise = 1;
    for (int i = 0; i < M; i++) {
        for (int j = 0; j < N; j++) {
            noise = noise * 1664525U + 1013904223U;
            int wave = (int)(70 + 60 * sin(i / 31.0) * cos(j / 47.0));
            picture[i * N + j] = (uint8_t)(wave + 100 * ((i / 90 + j / 120) % 2) + (noise >> 28));
        }
    }
}

int main(void)
{
    cpu_set_t allowed;
    require(sched_getaffinity(0, sizeof allowed, &allowed) == 0, "kernels", "cannot find cores");
    draw_picture();
    printf("Grey %d x %d, median of %d rounds, and speed relative to plain C:\n%8s", N, M, ROUNDS,
           "");
    for (int column = 0; column < COLUMNS; column++)
        printf("%23s", columns[column].title);
    putchar('\n');
    for (size_t k = 0; k < sizeof programs / sizeof *programs; k++)
        measure(&programs[k], &allowed);
    if (CPU_COUNT(&allowed) < 2)
        puts("Only one core is allowed here, so two threads had to share it.");
    return 0;
}
