#include "system.h"

#include "kernels.h"

#include <stdatomic.h>
#include <string.h>

kernel rings, tiles, negative0, negative1, negative2, negative3, negative4, negative5;
int totals(const uint8_t *a, int32_t *b, ptrdiff_t n, const dslgen_options *options);

typedef union {
    uint8_t pixels[M * N];
    int32_t totals[M * N];
} result;

static uint8_t picture[M * N];
static result expected[KERNELS];

static void compute(int which, result *into, const dslgen_options *options)
{
    static kernel *const on_pictures[KERNELS - 1] = {
        sobel, rings, tiles, negative0, negative1, negative2, negative3, negative4, negative5};
    memset(into, 0x5A, sizeof *into);
    if (which < KERNELS - 1)
        CHECK(on_pictures[which](picture, N, into->pixels, N, M, N, options) == DSLGEN_OK);
    else
        CHECK(totals(picture, into->totals, M * N, options) == DSLGEN_OK);
}

void call(int which, dslgen_options options)
{
    result found;
    compute(which, &found, &options);
    CHECK(memcmp(found.totals, expected[which].totals, sizeof found.totals) == 0);
}

int run_checks(const check *table, char **arguments)
{
    fail_if_hung();
    for (uint32_t at = 0; at < M * N; at++)
        picture[at] = (uint8_t)(at % N + (at * at * 2654435761U >> 27));
    for (int which = 0; which < KERNELS; which++)
        compute(which, &expected[which], &(dslgen_options){.threads = 1});
    CHECK(arguments[1] != NULL);
    while (*++arguments) {
        const check *wanted = table;
        while (wanted->name && strcmp(wanted->name, *arguments) != 0)
            wanted++;
        CHECK(wanted->name != NULL);
        wanted->run();
    }
    return 0;
}

/* The linker sends sobel's calls of sqrtf here. Relaxed, so as to hide no race from TSan. */

static int round_of_visits, visitors_wanted;
static void (*on_visit)(void);
static atomic_int visitors;

float __real_sqrtf(float x);

float __wrap_sqrtf(float x)
{
    static _Thread_local int last_round;
    if (last_round != round_of_visits) {
        last_round = round_of_visits;
        atomic_fetch_add_explicit(&visitors, 1, memory_order_relaxed);
        while (atomic_load_explicit(&visitors, memory_order_relaxed) < visitors_wanted)
            doze();
        if (on_visit)
            on_visit();
        doze(); /* a thread too many has time to join in */
    }
    return __real_sqrtf(x);
}

int call_visiting(dslgen_options options, void (*visit)(void))
{
    round_of_visits++;
    visitors = 0;
    on_visit = visit;
    call(SOBEL, options);
    on_visit = NULL;
    return visitors;
}

void meet(int threads, void (*visit)(void))
{
    stock_system_pool(threads);
    visitors_wanted = threads;
    CHECK(call_visiting((dslgen_options){.threads = threads, .slice_size = 1}, visit) == threads);
    visitors_wanted = 0;
}

static void count_jobs(void *pool, void (*job)(void *, ptrdiff_t), void *data, ptrdiff_t count)
{
    *(int *)pool = (int)count;
    for (ptrdiff_t k = 0; k < count; k++)
        job(data, k);
}

/* Rings have a job for each thread, and one thread alone does without parallel_for. */
int planned_threads(dslgen_options options)
{
    enum { TALL = 1000 };
    static uint8_t tall[2][TALL];
    int jobs = 1;
    options.slice_size = 1;
    options.parallel_for = count_jobs;
    options.pool = &jobs;
    CHECK(rings(tall[0], 1, tall[1], 1, TALL, 1, &options) == DSLGEN_OK);
    return jobs;
}
