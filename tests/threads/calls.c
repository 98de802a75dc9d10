/* What holds for every threading library. */
#include "system.h"

#include "kernels.h"

#include <limits.h>

static void call_all(dslgen_options options)
{
    for (int which = 0; which < KERNELS; which++)
        call(which, options);
}

/* The caller's own pools. Each counts its uses. */

static void backwards(void *pool, void (*job)(void *, ptrdiff_t), void *data, ptrdiff_t count)
{
    ++*(int *)pool;
    while (count > 0)
        job(data, --count);
}

static void scattered(void *pool, void (*job)(void *, ptrdiff_t), void *data, ptrdiff_t count)
{
    enum { PRIME = 7919 };
    ++*(int *)pool;
    for (ptrdiff_t k = 0; k < count; k++)
        job(data, (k * PRIME + count / 2) % count);
}

typedef struct {
    void (*job)(void *, ptrdiff_t);
    void *data;
    ptrdiff_t first, count;
} share;

enum { SHARES = 3 };

static void *do_share(void *given)
{
    const share *mine = given;
    for (ptrdiff_t k = mine->first; k < mine->count; k += SHARES)
        mine->job(mine->data, k);
    return NULL;
}

static void elsewhere(void *pool, void (*job)(void *, ptrdiff_t), void *data, ptrdiff_t count)
{
    ++*(int *)pool;
    share shares[SHARES];
    thread others[SHARES];
    for (int i = 0; i < SHARES; i++) {
        shares[i] = (share){job, data, i, count};
        others[i] = start_thread(do_share, &shares[i]);
    }
    for (int i = 0; i < SHARES; i++)
        join_thread(others[i]);
}

static void parallel_for_in_any_order(void)
{
    const int before = threads_in_process();
    for (int which = 0; which < KERNELS; which++) {
        for (int round = 0; round < 6; round++) {
            int uses = 0;
            const int threads = (int[]){1, 3, INT_MAX}[round / 2];
            call(which, (dslgen_options){.threads = threads,
                                         .slice_size = 1 + round,
                                         .parallel_for = round % 2 ? backwards : scattered,
                                         .pool = &uses});
            CHECK((uses > 0) == (threads > 1));
        }
    }
    CHECK(threads_in_process() == before);
}

static void parallel_for_on_other_threads(void)
{
    int uses = 0;
    const dslgen_options options = {
        .threads = 2, .slice_size = 9, .parallel_for = elsewhere, .pool = &uses};
    CHECK(call_visiting(options, NULL) == SHARES);
    call_all(options);
    CHECK(uses > KERNELS);
}

static void planned_cap(void)
{
    CHECK(planned_threads((dslgen_options){.threads = 1}) == 1);
    CHECK(planned_threads((dslgen_options){.threads = 7}) == 7);
    CHECK(planned_threads((dslgen_options){.threads = INT_MAX}) == 256);
}

static void print_default(void)
{
    printf("%d\n", planned_threads((dslgen_options){0}));
}

/* The library's own threads */

static void alone(void)
{
    const dslgen_options options = {.threads = 4, .slice_size = 2};
    CHECK(call_visiting(options, NULL) == 1);
    call_all(options);
}

static void cap(void)
{
    meet(5, NULL);
    meet(2, NULL);
    meet(1, NULL);
    meet(3, NULL);
}

static void one_pool(void)
{
    const int before = threads_in_process();
    meet(4, NULL);
    CHECK(threads_in_process() == before + 3);
    call_all((dslgen_options){.threads = 4, .slice_size = 2});
    CHECK(threads_in_process() == before + 3);
}

static void *call_repeatedly(void *unused)
{
    for (int round = 0; round < 4; round++)
        call_all((dslgen_options){.threads = 2 + round % 2, .slice_size = 3 + 4 * round});
    return unused;
}

static void at_once(void)
{
    thread callers[4];
    for (int i = 0; i < 4; i++)
        callers[i] = start_thread(call_repeatedly, NULL);
    for (int i = 0; i < 4; i++)
        join_thread(callers[i]);
}

static void call_rings(void)
{
    call(RINGS, (dslgen_options){.threads = 3, .slice_size = 4});
}

static void nested(void)
{
    meet(3, call_rings);
}

int main(int count, char **arguments)
{
    static const check checks[] = {
        {"any-order", parallel_for_in_any_order},
        {"other-threads", parallel_for_on_other_threads},
        {"planned-cap", planned_cap},
        {"print-default", print_default},
        {"alone", alone},
        {"cap", cap},
        {"one-pool", one_pool},
        {"at-once", at_once},
        {"nested", nested},
        {0},
    };
    (void)count;
    return run_checks(checks, arguments);
}
