/* Calls two kernels of kernels.ins on every rank's own blocks. Their results are held against plain
   loops, and the bytes that they send against ghosts that are counted here. */
#include "ghosts.h"

#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static int rank, ranks;

#define EXPECT(condition) expect(condition, #condition, __LINE__)

static void expect(bool holds, const char *condition, int line)
{
    if (holds)
        return;
    fprintf(stderr, "line %d, on rank %d: %s is false\n", line, rank, condition);
    MPI_Abort(MPI_COMM_WORLD, 1);
}

/* The generated code's heap */

static long until_failure = -1, blocks;
static size_t asked;

void *counted_malloc(size_t bytes);
void counted_free(void *block);

void *counted_malloc(size_t bytes)
{
    if (until_failure-- == 0)
        return NULL;
    blocks++;
    asked += bytes;
    return malloc(bytes);
}

void counted_free(void *block)
{
    blocks -= block != NULL;
    free(block);
}

/* Graphs */

enum { WIDTH = 3, STEPS = 3 };

typedef enum { BAND, FEW_JUMPS, SCATTERED } pattern;

typedef struct {
    ptrdiff_t n;
    int32_t *links;  /* WIDTH for each row */
    int64_t *starts; /* for the same as compressed rows */
} graph;

static void *zeros(ptrdiff_t count, size_t size)
{
    void *block = calloc((size_t)count + (count == 0), size);
    if (!block)
        abort();
    return block;
}

static graph graph_of(ptrdiff_t n, pattern kind)
{
    graph g = {n, zeros(WIDTH * n, sizeof(int32_t)), zeros(n + 1, sizeof(int64_t))};
    uint64_t random = 1;
    for (ptrdiff_t k = 0; k < WIDTH * n; k++) {
        random = random * 6364136223846793005U + 1442695040888963407U;
        const bool jumps = kind == SCATTERED || (kind == FEW_JUMPS && random >> 50 == 0);
        const ptrdiff_t near = k / WIDTH + 7 * n + (k % WIDTH - 1) * 7;
        g.links[k] = (int32_t)((jumps ? (ptrdiff_t)(random >> 20 & 0xFFFFFFF) : near) % n);
        g.starts[k / WIDTH + 1] = k + 1;
    }
    return g;
}

static void release(graph g)
{
    free(g.links);
    free(g.starts);
}

static ptrdiff_t first_of(ptrdiff_t extent, int which)
{
    return extent * which / ranks;
}

/* A copy of this rank's block alone, so that a sanitiser sees any read outside it. */
static void *block_of(const void *whole, ptrdiff_t extent, size_t row)
{
    const ptrdiff_t first = first_of(extent, rank), count = first_of(extent, rank + 1) - first;
    return memcpy(zeros(count, row), (const char *)whole + (size_t)first * row,
                  (size_t)count * row);
}

static uint64_t total(uint64_t own)
{
    MPI_Allreduce(MPI_IN_PLACE, &own, 1, MPI_UINT64_T, MPI_SUM, MPI_COMM_WORLD);
    return own;
}

static uint64_t count_ghosts(graph g)
{
    const ptrdiff_t first = first_of(g.n, rank), end = first_of(g.n, rank + 1);
    bool *seen = zeros(g.n, sizeof *seen);
    uint64_t count = 0;
    for (ptrdiff_t i = first; i < end; i++)
        for (int64_t k = g.starts[i]; k < g.starts[i + 1]; k++) {
            const int32_t other = g.links[k];
            count += (other < first || other >= end) && !seen[other];
            seen[other] = true;
        }
    free(seen);
    return total(count);
}

/* Each step gives a row the total of those that it links to, less `own` times itself. */
static int64_t *after_steps(graph g, int steps, int64_t own)
{
    int64_t *x = zeros(g.n, sizeof *x), *next = zeros(g.n, sizeof *x);
    for (ptrdiff_t i = 0; i < g.n; i++)
        x[i] = i % 1009;
    for (int step = 0; step < steps; step++) {
        for (ptrdiff_t i = 0; i < g.n; i++) {
            next[i] = -own * x[i];
            for (int64_t k = g.starts[i]; k < g.starts[i + 1]; k++)
                next[i] += x[g.links[k]];
        }
        memcpy(x, next, (size_t)g.n * sizeof *x);
    }
    free(next);
    return x;
}

/* The kernels. Each call checks its result, if it has one. */

typedef int kernel(graph g, int steps, uint64_t *sent);

static int call_fixed(graph g, int steps, uint64_t *sent)
{
    const ptrdiff_t first = first_of(g.n, rank), count = first_of(g.n, rank + 1) - first;
    int64_t *start = after_steps(g, 0, 1), *right = after_steps(g, steps, 1);
    int64_t *own = block_of(start, g.n, sizeof *own), *end = zeros(count, sizeof *end);
    int32_t *links = block_of(g.links, g.n, WIDTH * sizeof *links);
    const dslgen_options options = {.bytes_sent = sent};
    const int status = fixed_local(MPI_COMM_WORLD, links, own, steps, end, g.n, &options);
    EXPECT(status != DSLGEN_OK || memcmp(end, right + first, (size_t)count * sizeof *end) == 0);
    free(start), free(right), free(own), free(end), free(links);
    return status;
}

static int call_compressed(graph g, int steps, uint64_t *sent)
{
    const ptrdiff_t first = first_of(g.n, rank), count = first_of(g.n, rank + 1) - first;
    const ptrdiff_t entries = WIDTH * g.n;
    int64_t *start = after_steps(g, 0, 0), *right = after_steps(g, steps, 0);
    int64_t *starts = block_of(g.starts, g.n + 1, sizeof *starts);
    int32_t *columns = block_of(g.links, entries, sizeof *columns);
    const ptrdiff_t own_entries = first_of(entries, rank + 1) - first_of(entries, rank);
    double *values = zeros(own_entries, sizeof *values), *own = zeros(count, sizeof *own);
    double *once = zeros(count, sizeof *once), *end = zeros(count, sizeof *end);
    for (ptrdiff_t k = 0; k < own_entries; k++)
        values[k] = 1;
    for (ptrdiff_t i = 0; i < count; i++)
        own[i] = (double)start[first + i];
    const dslgen_options options = {.bytes_sent = sent};
    const int status = compressed_local(MPI_COMM_WORLD, starts, columns, values, own, steps, once,
                                        end, g.n, entries, &options);
    for (ptrdiff_t i = 0; status == DSLGEN_OK && i < count; i++)
        EXPECT(end[i] == (double)right[first + i]);
    free(start), free(right), free(starts), free(columns);
    free(values), free(own), free(once), free(end);
    return status;
}

/* The tests */

/* Gives the bytes that are sent once. */
static uint64_t sends_only_ghosts(kernel *call, graph g)
{
    uint64_t planned, stepped;
    EXPECT(call(g, 0, &planned) == DSLGEN_OK);
    EXPECT(call(g, STEPS, &stepped) == DSLGEN_OK);
    EXPECT(total(stepped - planned) == STEPS * sizeof(double) * count_ghosts(g));
    return total(planned);
}

static void test_graph(ptrdiff_t n, pattern kind)
{
    const graph g = graph_of(n, kind);
    EXPECT(n < 1000 || count_ghosts(g) > 0);
    EXPECT(sends_only_ghosts(call_fixed, g) == sizeof(int64_t) * count_ghosts(g));
    sends_only_ghosts(call_compressed, g);
    release(g);
}

/* Row 1 reads a ghost, and shares its entries with row 20, which is among many that do not. */
static void test_shared_entries(void)
{
    const graph g = graph_of(400, BAND);
    g.starts[2] = g.starts[21];
    sends_only_ghosts(call_compressed, g);
    release(g);
}

/* A row needs two states and its local indices. A whole field would be `ranks` states more. */
static void test_memory(void)
{
    const graph g = graph_of(100000, BAND);
    uint64_t sent;
    asked = 0;
    EXPECT(call_fixed(g, STEPS, &sent) == DSLGEN_OK);
    EXPECT(asked < (2 * sizeof(int64_t) + WIDTH * sizeof(int32_t) + 3) * (size_t)(g.n / ranks));
    release(g);
}

/* Each allocation of the last rank fails in turn. */
static void test_failures(kernel *call)
{
    const graph g = graph_of(200, BAND);
    long count = 0;
    for (bool has_failed = true; has_failed; count++) {
        uint64_t sent;
        until_failure = rank == ranks - 1 ? count : -1;
        const int status = call(g, STEPS, &sent);
        has_failed = total(rank == ranks - 1 && until_failure < 0) > 0;
        EXPECT(status == (has_failed ? DSLGEN_NO_MEMORY : DSLGEN_OK));
        EXPECT(blocks == 0);
    }
    until_failure = -1;
    EXPECT(count > 10);
    release(g);
}

int main(int argc, char **argv)
{
    int given;
    MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &given);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    for (ptrdiff_t n = 0; n <= ranks; n++)
        test_graph(n, SCATTERED);
    test_graph(150001, BAND);
    test_graph(150001, FEW_JUMPS);
    test_graph(5003, SCATTERED);
    test_shared_entries();
    test_memory();
    test_failures(call_fixed);
    test_failures(call_compressed);
    MPI_Finalize();
    return 0;
}
