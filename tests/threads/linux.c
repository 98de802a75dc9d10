/* Forks, failures and the default number of threads, on Linux. */
#include "system.h"

#include "kernels.h"

#include <errno.h>
#include <sched.h>
#include <stdatomic.h>
#include <string.h>
#include <sys/wait.h>

kernel negative0;

/* The linker sends these here. Files are looked for under the directory `root`, and the machine
   has 64 cores if `has_many_cores`. */

static int files_opened, has_many_cores, threads_left = 1000;

FILE *__real_fopen(const char *path, const char *mode);
int __real_sched_getaffinity(pid_t process, size_t size, cpu_set_t *set);
int __real_omp_get_num_procs(void) __attribute__((weak));
int __real_pthread_create(pthread_t *started, const pthread_attr_t *how, void *(*body)(void *),
                          void *data);

FILE *__wrap_fopen(const char *path, const char *mode)
{
    char mock[2000];
    CHECK(snprintf(mock, sizeof mock, "root%s", path) < (int)sizeof mock);
    files_opened++;
    return __real_fopen(mock, mode);
}

int __wrap_sched_getaffinity(pid_t process, size_t size, cpu_set_t *set)
{
    if (!has_many_cores)
        return __real_sched_getaffinity(process, size, set);
    memset(set, 0, size);
    memset(set, 0xFF, 64 / 8);
    return 0;
}

int __wrap_omp_get_num_procs(void)
{
    return has_many_cores ? 64 : __real_omp_get_num_procs();
}

int __wrap_pthread_create(pthread_t *started, const pthread_attr_t *how, void *(*body)(void *),
                          void *data)
{
    if (threads_left == 0)
        return EAGAIN;
    threads_left--;
    return __real_pthread_create(started, how, body, data);
}

/* The default */

static void many_cores(void)
{
    has_many_cores = 1;
}

static void print_default(void)
{
    uint8_t small[2][32 * 32] = {{0}};
    CHECK(negative0(small[0], 32, small[1], 32, 32, 32, NULL) == DSLGEN_OK);
    call(SOBEL, (dslgen_options){0});
    CHECK(planned_threads((dslgen_options){.threads = 70}) == 70);
    CHECK(files_opened == 0);

    const int threads = planned_threads((dslgen_options){0});
    files_opened = 0;
    CHECK(planned_threads((dslgen_options){0}) == threads && files_opened == 0);
    printf("%d\n", threads);
}

static void changing_affinity(void)
{
    cpu_set_t all, some;
    CHECK(sched_getaffinity(0, sizeof all, &all) == 0);
    CPU_ZERO(&some);
    for (size_t core = 0; core < CPU_SETSIZE && CPU_COUNT(&some) < 8; core++) {
        if (!CPU_ISSET(core, &all))
            continue;
        CPU_SET(core, &some);
        CHECK(sched_setaffinity(0, sizeof some, &some) == 0);
        CHECK(planned_threads((dslgen_options){0}) == CPU_COUNT(&some));
    }
    CHECK(sched_setaffinity(0, sizeof all, &all) == 0);
}

static void no_threads(void)
{
    const dslgen_options options = {.threads = 4, .slice_size = 2};
    threads_left = 0;
    CHECK(call_visiting(options, NULL) == 1);
    for (int which = 0; which < KERNELS; which++) {
        threads_left += which == KERNELS / 2;
        call(which, options);
    }
    CHECK(threads_in_process() == 2);
    threads_left = 1000;
    meet(4, NULL);
}

/* Forks */

static void in_child(void (*test)(void))
{
    const pid_t child = fork();
    CHECK(child >= 0);
    if (child == 0) {
        fail_if_hung();
        test();
        exit(EXIT_SUCCESS);
    }
    int status = 0;
    CHECK(waitpid(child, &status, 0) == child && status == 0);
}

static void meet_again(void)
{
    meet(3, NULL);
}

static void call_on_one_thread(void)
{
    for (int which = 0; which < KERNELS; which++)
        call(which, (dslgen_options){.threads = 1, .slice_size = 2});
}

static void after_fork(void)
{
    meet(3, NULL);
    in_child(meet_again);
    meet(3, NULL);
}

static void one_thread_after_fork(void)
{
    meet(3, NULL);
    in_child(call_on_one_thread);
}

static atomic_int held, is_released;

static void hold(void)
{
    held++;
    while (!is_released)
        doze();
}

static void *call_and_be_held(void *unused)
{
    meet(3, hold);
    return unused;
}

static void *call_until_released(void *unused)
{
    while (!is_released)
        call(RINGS, (dslgen_options){.threads = 3, .slice_size = 1});
    return unused;
}

static void fork_during_a_call(void)
{
    thread caller = start_thread(call_and_be_held, NULL);
    while (held < 3)
        doze();
    in_child(meet_again);
    is_released = 1;
    join_thread(caller);

    /* Now at any moment, such as when one of the pool's locks is held. */
    is_released = 0;
    caller = start_thread(call_until_released, NULL);
    for (int round = 0; round < 40; round++)
        in_child(meet_again);
    is_released = 1;
    join_thread(caller);
}

int main(int count, char **arguments)
{
    static const check checks[] = {
        {"many-cores", many_cores},
        {"print-default", print_default},
        {"changing-affinity", changing_affinity},
        {"no-threads", no_threads},
        {"after-fork", after_fork},
        {"one-thread-after-fork", one_thread_after_fork},
        {"fork-during-a-call", fork_during_a_call},
        {0},
    };
    (void)count;
    return run_checks(checks, arguments);
}
