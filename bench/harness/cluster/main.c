/* Times a kernel of heat in a cube, on one thread: as a single process, or on each rank's block if
   it was generated for a cluster. With -DPICTURE it has the parameters of heat-3d.ins, and
   otherwise those of heat-stencil.ins.

       main SIDE STEPS CALLS

   Each process prints its peak memory and what it sent in a call, in bytes, a weighted sum of its
   temperatures, and the seconds of each call. Linux only. */
#define _GNU_SOURCE /* NOLINT: the C library's own switch */
#include "heat.h"

#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

typedef struct {
    ptrdiff_t first, count;
} rows;

static int rank = 0, ranks = 1;

#ifdef MPI_VERSION
#define ON_OWN_ROWS(suffix, ...) heat_local##suffix(MPI_COMM_WORLD, __VA_ARGS__)
#else
#define ON_OWN_ROWS(suffix, ...) heat##suffix(__VA_ARGS__)
#endif

static void require(int holds, const char *otherwise)
{
    if (!holds) {
        fprintf(stderr, "%s\n", otherwise);
        exit(EXIT_FAILURE);
    }
}

static rows own_rows(ptrdiff_t extent)
{
    const ptrdiff_t first = rank * extent / ranks;
    return (rows){first, (rank + 1) * extent / ranks - first};
}

static void *allocate(size_t bytes)
{
    void *memory = calloc(bytes + 1, 1);
    require(memory != NULL, "out of memory");
    return memory;
}

/* The ranks take the allowed cores in turn. */
static void pin(void)
{
    cpu_set_t allowed, own;
    sched_getaffinity(0, sizeof allowed, &allowed);
    CPU_ZERO(&own);
    for (int core = 0, seen = 0; core < CPU_SETSIZE; core++)
        if (CPU_ISSET(core, &allowed) && seen++ == rank % CPU_COUNT(&allowed))
            CPU_SET(core, &own);
    sched_setaffinity(0, sizeof own, &own);
}

/* The time once all ranks have come this far. */
static double now(void)
{
#ifdef MPI_VERSION
    MPI_Barrier(MPI_COMM_WORLD);
#endif
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

/* getrusage would count the peak of the program that started this one too. */
static long peak_memory(void)
{
    char text[8192] = "";
    FILE *status = fopen("/proc/self/status", "r");
    require(status && fread(text, 1, sizeof text - 1, status) > 0, "there is no /proc");
    fclose(status);
    const char *peak = strstr(text, "VmHWM:");
    require(peak != NULL, "the kernel tells no peak of memory");
    return 1024 * strtol(peak + strlen("VmHWM:"), NULL, 10);
}

static float noise(ptrdiff_t place)
{
    return (float)((uint64_t)place * 0x9E3779B97F4A7C15U >> 40) / (1 << 24);
}

static void measure(ptrdiff_t n, int32_t steps, long calls)
{
    const rows own = own_rows(n);
    const ptrdiff_t plane = n * n, cells = own.count * plane;
    float *temperature = allocate((size_t)cells * sizeof(float));
#ifdef PICTURE
    uint8_t *other = allocate((size_t)(own_rows(8 * n).count * 8 * n * 3));
#define ARRAYS temperature, plane, n, other, 8 * n * 3
#else
    float *other = allocate((size_t)cells * sizeof(float));
    for (ptrdiff_t k = 0; k < cells; k++)
        other[k] = noise(own.first * plane + k);
#define ARRAYS other, plane, n, temperature, plane, n
#endif
    uint64_t sent = 0;
    dslgen_options options = {.threads = 1, .bytes_sent = &sent};
    options.scratch_size = ON_OWN_ROWS(_scratch_size, steps, n, n, n, &options);
    options.scratch = allocate(options.scratch_size);

    /* A first call with one step touches the memory. */
    double *seconds = allocate((size_t)(calls + 1) * sizeof(double));
    for (long call = 0; call <= calls; call++) {
        const double start = now();
        const int code = ON_OWN_ROWS(, call ? steps : 1, ARRAYS, n, n, n, &options);
        require(code == DSLGEN_OK, heat_message(code));
        seconds[call] = now() - start;
    }

    double sum = 0;
    for (ptrdiff_t k = 0; k < cells; k++)
        sum += (double)temperature[k] * (noise(own.first * plane + k) - 0.25);
    printf("%ld %llu %.17g", peak_memory(), (unsigned long long)sent, sum);
    for (long call = 1; call <= calls; call++)
        printf(" %.9f", seconds[call]);
    printf("\n");
    free(seconds);
    free(options.scratch);
    free(other);
    free(temperature);
}

int main(int count, char **words)
{
    static char line[1 << 16];
    setvbuf(stdout, line, _IOFBF, sizeof line); /* so that the ranks' lines stay whole */
    require(count == 4, "usage: main SIDE STEPS CALLS");
#ifdef MPI_VERSION
    MPI_Init(&count, &words);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
#endif
    pin();
    measure(strtol(words[1], NULL, 10), (int32_t)strtol(words[2], NULL, 10),
            strtol(words[3], NULL, 10));
#ifdef MPI_VERSION
    MPI_Finalize();
#endif
    return EXIT_SUCCESS;
}
