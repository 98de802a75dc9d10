/* Finds how many entries each job takes, with no clock. Every entry reads one number, which is 1
   while the watched job runs and 0 otherwise, so the results add up to that job's share. */
#include "sobel.h" /* for the codes and the options */

#include <stdio.h>
#include <stdlib.h>

/* The test puts the generated header before this, so that they must agree. */
int kernel(const int64_t *starts, const int32_t *targets, const double *x, double *y, ptrdiff_t n,
           ptrdiff_t e, ptrdiff_t m, const dslgen_options *options);

enum { THREADS = 4, MOST_ROWS = 100000, MOST_ENTRIES = 1 << 21 };

static int64_t starts[MOST_ROWS + 1];
static int32_t targets[MOST_ENTRIES];
static double x, y[MOST_ROWS];
static ptrdiff_t jobs, watched;

static void in_turn(void *pool, void (*job)(void *, ptrdiff_t), void *data, ptrdiff_t count)
{
    (void)pool;
    for (ptrdiff_t k = 0; k < count; k++) {
        x = jobs++ == watched;
        job(data, k);
    }
    x = 0;
}

static double entries_of_job(ptrdiff_t rows, ptrdiff_t job)
{
    const dslgen_options options = {.threads = THREADS, .parallel_for = in_turn};
    jobs = 0;
    watched = job;
    if (kernel(starts, targets, &x, y, rows, (ptrdiff_t)starts[rows], 1, &options) != DSLGEN_OK)
        exit(2);
    double total = 0;
    for (ptrdiff_t i = 0; i < rows; i++)
        total += y[i];
    return total;
}

/* Jobs must take every entry once, and no job more than half of a thread's share. */
static int is_shared(const char *name, ptrdiff_t rows, int64_t (*length)(ptrdiff_t row))
{
    for (ptrdiff_t i = 0; i < rows; i++)
        starts[i + 1] = starts[i] + length(i);
    const double entries = (double)starts[rows];
    double all = 0, most = 0;
    for (ptrdiff_t job = 0; job == 0 || job < jobs; job++) {
        const double taken = entries_of_job(rows, job);
        all += taken;
        most = taken > most ? taken : most;
    }
    printf("%s: %td jobs take %.0f of %.0f entries, and one %.0f\n", name, jobs, all, entries,
           most);
    return all == entries && most <= entries / (2 * THREADS);
}

static int64_t heavy_first(ptrdiff_t row)
{
    return row < 1000 ? 1500 : 1;
}

static int64_t one_hub(ptrdiff_t row)
{
    return row == 777 ? 1500000 : 2;
}

static int64_t all_long(ptrdiff_t row)
{
    (void)row;
    return 10000;
}

int main(void)
{
    int passes = is_shared("heavy rows first", MOST_ROWS, heavy_first);
    passes &= is_shared("one hub", MOST_ROWS, one_hub);
    passes &= is_shared("a few long rows", 100, all_long);
    return !passes;
}
