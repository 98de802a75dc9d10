/* The POSIX thread pool. The argument is other_file.c, built as a shared library. */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <errno.h>
#include <pthread.h>
#include <sys/wait.h>

/* Counts the threads that this file's copy of the pool starts, and refuses any beyond a limit. */
static int threads_created, thread_limit = 1000;

static int create_within_limit(pthread_t *thread, void *(*body)(void *), void *data)
{
    if (threads_created >= thread_limit)
        return EAGAIN;
    threads_created++;
    return pthread_create(thread, NULL, body, data);
}

#define pthread_create(thread, attributes, body, data) create_within_limit(thread, body, data)
#include "support.h"
#undef pthread_create

#include "check.h"

#if defined __SANITIZE_THREAD__
#define UNDER_TSAN
#elif defined __has_feature
#if __has_feature(thread_sanitizer)
#define UNDER_TSAN
#endif
#endif

typedef void runner(int threads, void (*job)(void *, ptrdiff_t), void *data, ptrdiff_t count);
runner run_in_other_file;

enum { MOST_JOBS = 300, HANG_SECONDS = 60 };

/* The fields are plain, so TSan also checks that a call's return orders its jobs' writes. */
typedef struct {
    int calls[MOST_JOBS];
    pthread_t thread[MOST_JOBS];
} record;

static void record_job(void *data, ptrdiff_t k)
{
    record *seen = data;
    CHECK(k >= 0 && k < MOST_JOBS);
    sched_yield();
    seen->calls[k]++;
    seen->thread[k] = pthread_self();
}

/* Checks that each job runs once, and returns how many threads took part. */
static int run_jobs(runner *run, int threads, ptrdiff_t count)
{
    record seen = {0};
    run(threads, record_job, &seen, count);
    for (ptrdiff_t k = 0; k < MOST_JOBS; k++)
        CHECK(seen.calls[k] == (k < count));
    int distinct = 0;
    for (ptrdiff_t k = 0; k < count; k++) {
        ptrdiff_t first = 0;
        while (!pthread_equal(seen.thread[first], seen.thread[k]))
            first++;
        distinct += first == k;
    }
    CHECK(distinct <= threads);
    return distinct;
}

/* A worker that has been to a meeting adds to workers_ended when it ends. */
static pthread_key_t attended;
static int workers_ended;

static void count_ended(void *unused)
{
    (void)unused;
    __atomic_fetch_add(&workers_ended, 1, __ATOMIC_RELAXED);
}

typedef struct {
    pthread_t caller;
    int expected, arrived;
} meeting;

static void attend(void *data, ptrdiff_t k)
{
    meeting *all = data;
    if (k >= all->expected)
        return;
    int is_worker = !pthread_equal(pthread_self(), all->caller);
    sigset_t blocked;
    pthread_sigmask(SIG_BLOCK, NULL, &blocked);
    CHECK(sigismember(&blocked, SIGINT) == is_worker);
    if (is_worker)
        pthread_setspecific(attended, &attended);
    __atomic_fetch_add(&all->arrived, 1, __ATOMIC_RELAXED);
    while (__atomic_load_n(&all->arrived, __ATOMIC_RELAXED) < all->expected)
        sched_yield();
    if (is_worker)
        usleep(2000); /* so that the caller goes to sleep, and has to be woken */
}

/* Returns only if the first `threads` jobs all run at once. */
static void meet(runner *run, int threads)
{
    meeting all = {pthread_self(), threads, 0};
    run(threads, attend, &all, 2 * (ptrdiff_t)threads);
}

static void test_lazy_start(void)
{
    run_jobs(dslgen_pool_run, 8, 0);
    run_jobs(dslgen_pool_run, 8, 1);
    CHECK(threads_created == 0);
    run_jobs(dslgen_pool_run, 8, 2);
    CHECK(threads_created == 1);
}

static void test_failure_to_create(void)
{
    thread_limit = 0;
    CHECK(run_jobs(dslgen_pool_run, 4, 50) == 1);
    thread_limit = 1;
    CHECK(run_jobs(dslgen_pool_run, 4, 50) <= 2);
    thread_limit = 1000;
    meet(dslgen_pool_run, 4);
}

static void test_one_pool_for_two_files(void)
{
    meet(run_in_other_file, 4);
    meet(dslgen_pool_run, 4);
    CHECK(threads_created == 0);
}

static void test_counts_and_limits(void)
{
    meet(dslgen_pool_run, 8);
    for (int round = 0; round < 200; round++)
        run_jobs(dslgen_pool_run, 2 + round % 7, round % 23);
    usleep(20000); /* so that the workers go to sleep, and have to be woken */
    meet(dslgen_pool_run, 8);
    CHECK(threads_created == 7);
}

static void test_more_threads_than_the_pool_holds(void)
{
    run_jobs(dslgen_pool_run, 100000, MOST_JOBS);
    CHECK(threads_created == DSLGEN_MOST_THREADS - 1);
}

static void *call_repeatedly(void *unused)
{
    for (int round = 0; round < 50; round++)
        run_jobs(round % 2 ? dslgen_pool_run : run_in_other_file, 3, 10);
    return unused;
}

static void test_concurrent_callers(void)
{
    pthread_t callers[4];
    for (int i = 0; i < 4; i++)
        CHECK(pthread_create(&callers[i], NULL, call_repeatedly, NULL) == 0);
    for (int i = 0; i < 4; i++)
        pthread_join(callers[i], NULL);
}

static void nesting_job(void *data, ptrdiff_t k)
{
    attend(data, k);
    run_jobs(dslgen_pool_run, 3, 10);
}

static void test_nested_calls(void)
{
    meeting all = {pthread_self(), 3, 0};
    dslgen_pool_run(3, nesting_job, &all, 6);
}

static void in_child(void (*test)(void))
{
    pid_t child = fork();
    CHECK(child >= 0);
    if (child == 0) {
        alarm(HANG_SECONDS);
        test();
        exit(EXIT_SUCCESS); /* which stops the pool */
    }
    int status = 0;
    CHECK(waitpid(child, &status, 0) == child && status == 0);
}

static void meet_again(void)
{
    meet(dslgen_pool_run, 3);
}

static int jobs_held;

static void hold(void *data, ptrdiff_t k)
{
    (void)data;
    (void)k;
    __atomic_fetch_add(&jobs_held, 1, __ATOMIC_RELAXED);
    for (;;)
        pause();
}

static void *call_forever(void *unused)
{
    dslgen_pool_run(3, hold, NULL, 3);
    return unused;
}

/* Returns while another thread is in the middle of a call that never ends. */
static void test_exit_during_a_call(void)
{
    pthread_t caller;
    CHECK(pthread_create(&caller, NULL, call_forever, NULL) == 0);
    while (__atomic_load_n(&jobs_held, __ATOMIC_RELAXED) < 3)
        sched_yield();
}

static void test_fork(void)
{
    meet(dslgen_pool_run, 3);
    in_child(meet_again);
    meet(dslgen_pool_run, 3);
    test_exit_during_a_call();
    in_child(meet_again);
}

static void test_call_after_stop(void)
{
    meet(dslgen_pool_run, 3);
    dslgen_pool_stop();
    CHECK(workers_ended == 2);
    CHECK(run_jobs(dslgen_pool_run, 3, 10) == 1);
    CHECK(threads_created == 2);
}

static const char *library_path;

static void test_unloading(void)
{
    for (int round = 1; round <= 3; round++) {
        void *library = dlopen(library_path, RTLD_NOW);
        CHECK(library != NULL);
        runner *run = NULL;
        *(void **)&run = dlsym(library, "run_in_other_file");
        meet(run, 4);
        CHECK(dlclose(library) == 0);
        CHECK(workers_ended == 3 * round);
    }
    CHECK(dslgen_pool_v1.started == 0); /* the library's pool was its own */
}

int main(int argc, char **argv)
{
    CHECK(argc == 2);
    library_path = argv[1];
    CHECK(pthread_key_create(&attended, count_ended) == 0);
    sigset_t none;
    sigemptyset(&none);
    pthread_sigmask(SIG_SETMASK, &none, NULL);

    /* A process for each test, so that each begins with a pool that has not started. */
    in_child(test_lazy_start);
    in_child(test_failure_to_create);
    in_child(test_one_pool_for_two_files);
    in_child(test_counts_and_limits);
    in_child(test_more_threads_than_the_pool_holds);
    in_child(test_concurrent_callers);
    in_child(test_nested_calls);
    in_child(test_exit_during_a_call);
    in_child(test_call_after_stop);
    in_child(test_unloading);
#ifndef UNDER_TSAN /* which cannot start threads in the child of a process that has several */
    in_child(test_fork);
#endif
    return 0;
}
