#include "harness.h"

#include "sexpr/term.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

/* For one input. The sanitizers make the generator ten times slower, and nothing is collected. */
enum { MOST_SECONDS = 60, MOST_MEGABYTES = 4000 };

/* The linker marks the ends of the counters that tell libFuzzer which code has run. The \1 is
   not part of a name: without it, clang would rename its own reference to the same symbol. */
extern uint8_t first_counter[] __asm__("\1__start___sancov_cntrs");
extern uint8_t end_of_counters[] __asm__("\1__stop___sancov_cntrs");

_Noreturn static void found(const char *what)
{
    fprintf(stderr, "finding: %s\n", what);
    abort();
}

static int new_file(size_t size)
{
    FILE *file = tmpfile();
    if (!file || ftruncate(fileno(file), (off_t)size) != 0)
        found("the harness cannot make a temporary file");
    return fileno(file);
}

const char *harness_file(const uint8_t *data, size_t size)
{
    static char path[32];
    static int file;
    if (!*path) {
        file = new_file(0);
        snprintf(path, sizeof path, "/dev/fd/%d", file);
    }
    if (pwrite(file, data, size, 0) != (ssize_t)size || ftruncate(file, (off_t)size) != 0)
        found("the harness cannot write its temporary file");
    return path;
}

void *harness_shared_memory(size_t size)
{
    void *memory = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED, new_file(size), 0);
    if (memory == MAP_FAILED)
        found("the harness cannot share memory");
    return memory;
}

/* Only the first line of an error counts, since the next quotes the input. */
static bool is_our_fault(const char *error)
{
    const char *cause = text_copy(error, strcspn(error, "\n"));
    const char *next = strstr(error, "^\n");
    return text_starts_with(cause, "dslgen: internal error") ||
           text_equal(cause, "dslgen: error: out of memory") ||
           (strstr(cause, ": error: the phase ") && strstr(cause, "outside the grammar")) ||
           (next && is_our_fault(next + 2));
}

static void run(void (*body)(void *), void *context)
{
    const char *error = diag_catch(body, context);
    if (error && is_our_fault(error))
        found(error);
}

void harness_run_afresh(void (*body)(void *), void *context)
{
    static bool has_started;
    if (!has_started)
        memory_start();
    has_started = true;
    run(body, context);
    term_forget_all();
    memory_release_all();
}

void harness_run_in_copy(void (*body)(void *), void *context)
{
    static uint8_t *counters; /* in which the copy hands back its own */
    size_t size = (size_t)(end_of_counters - first_counter);
    if (!counters)
        counters = harness_shared_memory(size);
    pid_t copy = fork();
    if (copy == 0) {
        setrlimit(RLIMIT_CPU, &(struct rlimit){MOST_SECONDS, MOST_SECONDS});
        run(body, context);
        struct rusage usage;
        if (getrusage(RUSAGE_SELF, &usage) == 0 && usage.ru_maxrss >> 10 > MOST_MEGABYTES)
            found("too much memory");
        memcpy(counters, first_counter, size);
        _exit(0);
    }
    int status = 1;
    while (copy > 0 && waitpid(copy, &status, 0) != copy) /* libFuzzer's timer interrupts */
        ;
    if (status != 0)
        found(WIFSIGNALED(status) ? "too much time" : "see above");
    memcpy(first_counter, counters, size);
}
