/* Verifies each design of one workload, and times the right ones in turns with two copies.

       program NAME WIDTH HEIGHT MEGABYTES SECONDS

   For each it prints NAME, what ran, the bytes that a call reads and writes, and the median seconds
   of a call, with tabs between. It leaves the input in a.npy and the right result in b.npy.

   One picture would stay in a large cache, so the device holds MEGABYTES of inputs and outputs, and
   a lap makes a call on each pair. */
#define _POSIX_C_SOURCE 200809L
#include "workload.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum { ROUNDS = 11, ALIGNMENT = 512, MOST_PAIRS = 4096, MOST_LAPS = 1000 };

typedef struct {
    picture input, wanted, found;
    workload_call call; /* on the first pair */
    size_t pairs, spacing;
} bench;

typedef struct runner {
    const char *name;
    void (*lap)(const bench *b, const struct runner *r);
    const workload_design *design; /* or NULL */
    int laps;                      /* between two waits */
    double seconds[ROUNDS];        /* of one call */
} runner;

static double now(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

static void require_success(int code, const char *who)
{
    if (code != 0) {
        fprintf(stderr, "%s: %s\n", who, workload_message(code));
        exit(EXIT_FAILURE);
    }
}

/* Memory */

static size_t bytes_moved(const bench *b)
{
    return b->input.bytes + b->wanted.bytes;
}

static workload_call call_on(const bench *b, size_t pair)
{
    workload_call call = b->call;
    call.a.offset = call.b.offset = pair * b->spacing;
    return call;
}

static void make_pictures(bench *b)
{
    const ptrdiff_t m = b->call.m, n = b->call.n;
    b->input = picture_new(workload_input(m, n));
    b->wanted = picture_new(workload_output(m, n));
    b->found = picture_new(b->wanted.shape);
    b->call.a_stride = b->input.shape.length;
    b->call.b_stride = b->wanted.shape.length;
    picture_draw(&b->input);
    require_success(workload_reference(&b->input, &b->wanted, m, n), "the reference");
    picture_save(&b->input, "a.npy");
    picture_save(&b->wanted, "b.npy");
}

static void make_pairs(bench *b, size_t total)
{
    void *queue = b->call.queue;
    const size_t larger = b->input.bytes > b->wanted.bytes ? b->input.bytes : b->wanted.bytes;
    b->spacing = (larger + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
    b->pairs = total / bytes_moved(b) + 2;
    if (b->pairs > MOST_PAIRS) {
        fputs("the pictures are too small for so much memory; give run a smaller -m\n", stderr);
        exit(EXIT_FAILURE);
    }
    b->call.a.memory = device_allocate(queue, b->pairs * b->spacing);
    b->call.b.memory = device_allocate(queue, b->pairs * b->spacing);
    for (size_t pair = 0; pair < b->pairs; pair++)
        device_write(queue, call_on(b, pair).a, b->input.data, b->input.bytes);
}

static void make_scratch(workload_call *call)
{
    for (const workload_design *design = workload_designs; design->name; design++) {
        const size_t size = design->scratch_size(call->m, call->n);
        call->scratch_size = size > call->scratch_size ? size : call->scratch_size;
    }
    if (call->scratch_size)
        call->scratch = device_allocate(call->queue, call->scratch_size);
}

/* Laps. A copy reads and writes each byte, so it takes half of those that the workload moves. */

static void lap_of_design(const bench *b, const runner *r)
{
    for (size_t pair = 0; pair < b->pairs; pair++) {
        const workload_call call = call_on(b, pair);
        require_success(r->design->start(&call), r->name);
    }
}

static void lap_of_copies(const bench *b, const runner *r)
{
    (void)r;
    for (size_t pair = 0; pair < b->pairs; pair++) {
        const workload_call call = call_on(b, pair);
        device_copy(call.queue, call.b, call.a, bytes_moved(b) / 2);
    }
}

/* This shows the memory's speed without the cost of starting each copy. */
static void lap_in_one_copy(const bench *b, const runner *r)
{
    (void)r;
    device_copy(b->call.queue, b->call.b, b->call.a, b->pairs * (bytes_moved(b) / 2));
}

/* Makes a lap like those that are timed, and looks at its first and last results. */
static bool is_right(const bench *b, const runner *r)
{
    const device_place ends[] = {call_on(b, 0).b, call_on(b, b->pairs - 1).b};
    picture_spoil(&b->found, &b->wanted);
    for (int k = 0; k < 2; k++)
        device_write(b->call.queue, ends[k], b->found.data, b->found.bytes);
    r->lap(b, r);
    for (int k = 0; k < 2; k++) {
        device_read(b->call.queue, b->found.data, ends[k], b->found.bytes);
        if (!picture_agrees(&b->found, &b->wanted, workload_agreement)) {
            fprintf(stderr, "  so the design %s is wrong, and is not timed\n", r->name);
            return false;
        }
    }
    return true;
}

/* Timing */

static double time_laps(const bench *b, const runner *r, int laps)
{
    const double start = now();
    for (int lap = 0; lap < laps; lap++)
        r->lap(b, r);
    device_wait(b->call.queue);
    return now() - start;
}

static void race(const bench *b, runner *runners, int count, double seconds)
{
    for (runner *r = runners; r < runners + count; r++) {
        time_laps(b, r, 1); /* which pays for whatever is set up on first use */
        r->laps = (int)fmin(1 + seconds / ROUNDS / time_laps(b, r, 1), MOST_LAPS);
    }
    for (int round = 0; round < ROUNDS; round++)
        for (runner *r = runners; r < runners + count; r++)
            r->seconds[round] = time_laps(b, r, r->laps) / r->laps / (double)b->pairs;
}

static int compare_seconds(const void *x, const void *y)
{
    return (*(const double *)x > *(const double *)y) - (*(const double *)x < *(const double *)y);
}

static void print_median(const bench *b, runner *r, const char *workload)
{
    qsort(r->seconds, ROUNDS, sizeof *r->seconds, compare_seconds);
    printf("%s\t%s\t%zu\t%.6e\n", workload, r->name, bytes_moved(b), r->seconds[ROUNDS / 2]);
}

/* Returns whether every design is right. */
static bool verify_and_time(const bench *b, const char *workload, double seconds)
{
    int designs = 0, count = 0;
    while (workload_designs[designs].name)
        designs++;
    runner runners[designs + 2];
    runners[count++] = (runner){.name = "copy", .lap = lap_of_copies};
    runners[count++] = (runner){.name = "long copy", .lap = lap_in_one_copy};
    for (const workload_design *design = workload_designs; design->name; design++) {
        runners[count] = (runner){.name = design->name, .lap = lap_of_design, .design = design};
        count += is_right(b, &runners[count]);
    }
    race(b, runners, count, seconds);
    for (int k = 0; k < count; k++)
        print_median(b, &runners[k], workload);
    return count == designs + 2;
}

int main(int count, char **words)
{
    if (count != 6) {
        fputs("usage: program NAME WIDTH HEIGHT MEGABYTES SECONDS\n", stderr);
        return 2;
    }
    bench b = {.call = {.n = strtol(words[2], NULL, 10),
                        .m = strtol(words[3], NULL, 10),
                        .queue = device_open()}};
    make_pictures(&b);
    make_pairs(&b, (size_t)strtoul(words[4], NULL, 10) << 20);
    make_scratch(&b.call);
    return verify_and_time(&b, words[1], strtod(words[5], NULL)) ? EXIT_SUCCESS : EXIT_FAILURE;
}
