/* Which jobs the kernels hand out together, and that their results do not depend on it. */
#include "sobel.h" /* any generated header has dslgen_options */

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define CHECK(condition)                                                                           \
    ((condition) ? (void)0                                                                         \
                 : (fprintf(stderr, "%s, line %d: %s\n", subject, __LINE__, #condition), exit(1)))

enum { LONG = 60000, MOST_CALLS = 64 };

typedef int kernel(const float *x, const float *y, uint8_t steps, float *p, float *q, ptrdiff_t n,
                   const dslgen_options *options);

kernel recurrences, diamond, iterations, chain, steps_of_teams, rings;

static const char *subject;
static float x[LONG], y[LONG], wanted[2][LONG], got[2][LONG];

typedef struct {
    int calls, is_busy;
    ptrdiff_t counts[MOST_CALLS];
} record;

/* Last job first, so a task that needed an earlier one would show. */
static void backwards(void *pool, void (*job)(void *data, ptrdiff_t k), void *data, ptrdiff_t count)
{
    record *r = pool;
    CHECK(!r->is_busy);
    r->counts[r->calls++ % MOST_CALLS] = count;
    r->is_busy = 1;
    while (count > 0)
        job(data, --count);
    r->is_busy = 0;
}

static void agrees(kernel *f, uint8_t steps, ptrdiff_t n, const dslgen_options *options)
{
    memset(got, 0xff, sizeof got);
    CHECK(f(x, y, steps, got[0], got[1], n, options) == DSLGEN_OK);
    for (int k = 0; k < 2; k++)
        CHECK(memcmp(got[k], wanted[k], (size_t)n * sizeof(float)) == 0);
}

/* Gives what the caller's parallel-for was asked for. The library's own threads get a turn too. */
static record handed_out(const char *name, kernel *f, uint8_t steps, ptrdiff_t n, ptrdiff_t slice)
{
    subject = name;
    record r = {0};
    CHECK(f(x, y, steps, wanted[0], wanted[1], n, &(dslgen_options){.threads = 1}) == DSLGEN_OK);
    agrees(f, steps, n, &(dslgen_options){.threads = 4, .slice_size = slice});
    agrees(f, steps, n,
           &(dslgen_options){
               .threads = 4, .slice_size = slice, .parallel_for = backwards, .pool = &r});
    return r;
}

#define HANDED_OUT(f, steps, n, slice) handed_out(#f, f, steps, n, slice)

static int calls_with(const record *r, ptrdiff_t count)
{
    int found = 0;
    for (int k = 0; k < r->calls && k < MOST_CALLS; k++)
        found += r->counts[k] == count;
    return found;
}

int main(void)
{
    for (int i = 0; i < LONG; i++) {
        x[i] = (float)(i * 37 % 101) / 50;
        y[i] = (float)(i * 53 % 89) / -40;
    }
    record r = HANDED_OUT(recurrences, 0, LONG, 0);
    CHECK(r.calls == 1 && r.counts[0] == 2);
    r = HANDED_OUT(diamond, 0, 20000, 0);
    CHECK(r.calls == 1 && r.counts[0] == 3);
    r = HANDED_OUT(steps_of_teams, 3, 20000, 0);
    CHECK(r.calls == 3 && calls_with(&r, 2) == 3);
    r = HANDED_OUT(chain, 0, LONG, 0);
    CHECK(r.calls == 0);

    /* Small work wakes nobody. */
    for (ptrdiff_t n = 0; n <= 1000; n += 500) {
        r = HANDED_OUT(recurrences, 0, n, 0);
        CHECK(r.calls == 0);
    }

    /* Steps too short to slice make good tasks. Long ones are better sliced, by all four threads.
     */
    for (uint8_t steps = 39; steps <= 40; steps++) {
        r = HANDED_OUT(iterations, steps, 1000, 0);
        CHECK(r.calls == 1 && r.counts[0] == 2);
        r = HANDED_OUT(rings, steps, 2000, 0);
        CHECK(r.calls == 1 && r.counts[0] == 2);
    }
    r = HANDED_OUT(iterations, 3, LONG, 0);
    CHECK(r.calls > 6 && calls_with(&r, 2) < r.calls);
    r = HANDED_OUT(rings, 9, 2000, 3);
    CHECK(calls_with(&r, 4) > 2);
    return 0;
}
