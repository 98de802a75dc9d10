/* What ranks do with their emulated GPUs. There must be at least three. */
#define _POSIX_C_SOURCE 200112L
#include "devices.h"

#include "../cuda/cuda_runtime_api.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { ROWS = 48, COLUMNS = 4100, FEW = 6 }; /* the columns' totals take two loads */

static int rank, ranks;
static int32_t a[ROWS * COLUMNS], b[ROWS * COLUMNS];
static int64_t columns[COLUMNS], counts[8], place;

#define NEED(condition) need(condition, #condition, __LINE__)

static void need(int holds, const char *what, int line)
{
    if (!holds) {
        fprintf(stderr, "calls.c:%d: on rank %d, not %s\n", line, rank, what);
        MPI_Abort(MPI_COMM_WORLD, 1);
    }
}

static int32_t element(ptrdiff_t i, ptrdiff_t j)
{
    return (int32_t)((i * 7 + j * 3 + 5) % 11);
}

/* Fills this rank's block of `a`, and gives the emulator a fresh start. */
static dslgen_bounds start(ptrdiff_t m, ptrdiff_t n)
{
    dslgen_bounds block;
    NEED(varied_block(rank, ranks, "a", m, n, &block) == DSLGEN_OK);
    for (ptrdiff_t at = 0; at < block.elements; at++)
        a[at] = element(block.first[0] + at / n, at % n);
    NEED(emulated_cuda.live_allocations == 0);
    memset(&emulated_cuda, 0, sizeof emulated_cuda);
    return block;
}

static int roll(int steps, ptrdiff_t m, ptrdiff_t n)
{
    return rolled_local(MPI_COMM_WORLD, a, n, steps, b, n, columns, m, n, NULL);
}

static int device_taken(int current)
{
    start(FEW, FEW);
    emulated_cuda.more_devices = 1;
    emulated_cuda.device = current;
    const int code = roll(1, FEW, FEW);
    return code == DSLGEN_OK ? emulated_cuda.device : code;
}

static void take_devices(void)
{
    NEED(device_taken(0) == rank % 2);
    NEED(device_taken(1) == 1);
    setenv("DSLGEN_DEVICE", "0", 1);
    NEED(device_taken(1) == 0);
    setenv("DSLGEN_DEVICE", rank == 1 ? "2" : "0", 1);
    NEED(device_taken(0) == DSLGEN_NO_DEVICE);
    unsetenv("DSLGEN_DEVICE");
}

static size_t bytes_fetched(int steps)
{
    const dslgen_bounds block = start(ROWS, COLUMNS);
    NEED(roll(steps, ROWS, COLUMNS) == DSLGEN_OK);
    for (ptrdiff_t at = 0; at < block.elements; at++)
        NEED(b[at] == element((block.first[0] + at / COLUMNS + steps) % ROWS, at % COLUMNS));
    dslgen_bounds own;
    NEED(rolled_block(rank, ranks, "columns", steps, ROWS, COLUMNS, &own) == DSLGEN_OK);
    for (ptrdiff_t j = 0; j < own.elements; j++) {
        int64_t total = 0;
        for (ptrdiff_t i = 0; i < ROWS; i++)
            total += element(i, own.first[0] + j);
        NEED(columns[j] == total);
    }
    return emulated_cuda.bytes_to_host;
}

/* A step fetches the row that it sends, and at most one that its own margin repeats. Four blocks
   are on the device: the input, the output, the state and its next value. */
static void keep_blocks_on_devices(void)
{
    const size_t row = COLUMNS * sizeof *a, block = ROWS / (size_t)ranks * row;
    const size_t at_first = bytes_fetched(4), later = bytes_fetched(12);
    NEED(later - at_first >= 8 * row && later - at_first <= 16 * row);
    NEED(at_first < block + 16 * row);
    NEED(emulated_cuda.most_bytes < 5 * block);
}

static int vary(void)
{
    return varied_local(MPI_COMM_WORLD, a, FEW, b, FEW, counts, &place, FEW, FEW, NULL);
}

static int sift(void)
{
    ptrdiff_t count;
    return sifted_local(MPI_COMM_WORLD, a, FEW, b, FEW, FEW, &count, FEW, FEW, NULL);
}

static int with_failure(int (*kernel)(void), long failing_call)
{
    start(FEW, FEW);
    emulated_cuda.failing_call = rank == 1 ? failing_call : 0;
    emulated_cuda.failure = cudaErrorLaunchFailure;
    return kernel();
}

/* Short of a full run, every fifth. The last `releases` calls free a handle, and report nothing. */
static void fail_each_call_of_one_rank(int (*kernel)(void), long releases)
{
    NEED(with_failure(kernel, 0) == DSLGEN_OK);
    long calls = emulated_cuda.calls;
    MPI_Bcast(&calls, 1, MPI_LONG, 1, MPI_COMM_WORLD);
    NEED(calls > 20);
    const char *is_full = getenv("DSLGEN_FULL");
    for (long call = 1; call <= calls - releases; call += is_full && *is_full ? 1 : 5)
        NEED(with_failure(kernel, call) == DSLGEN_DEVICE_FAILED);
    NEED(with_failure(kernel, calls + 1) == DSLGEN_OK);
}

static void lack_memory_on_one_rank(void)
{
    start(FEW, FEW);
    emulated_cuda.lacks_memory = rank == 2;
    NEED(roll(1, FEW, FEW) == DSLGEN_NO_MEMORY);
    NEED(emulated_cuda.live_allocations == 0);
}

int main(int count, char **words)
{
    MPI_Init(&count, &words);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    take_devices();
    keep_blocks_on_devices();
    fail_each_call_of_one_rank(vary, 0);
    fail_each_call_of_one_rank(sift, 2);
    lack_memory_on_one_rank();
    return MPI_Finalize();
}
