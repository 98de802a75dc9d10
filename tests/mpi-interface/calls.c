/* Calls the kernels of kernels.ins on communicators of 1 to 4 ranks. Those named plain_ are the
   same kernels for one processor, and give the right answers. */
#define _GNU_SOURCE
#include "../support/check.h"
#include "plain.h"
#include "ranks.h"

#include <sched.h>
#include <string.h>

enum { MOST = 9, PADDED = MOST + 3, UNTOUCHED = -7 };

static MPI_Comm group;
static int rank, ranks;
static const int32_t weights[2] = {3, 5};

/* The test compiles the kernels with these in place of malloc and calloc. */
static int allocations, failing;
static size_t largest;

void *counted_malloc(size_t bytes)
{
    largest = bytes > largest ? bytes : largest;
    return ++allocations == failing ? NULL : malloc(bytes);
}

void *counted_calloc(size_t count, size_t bytes)
{
    return ++allocations == failing ? NULL : calloc(count, bytes);
}

static dslgen_options in_group(void)
{
    return (dslgen_options){.communicator = &group};
}

static int32_t sample(ptrdiff_t k)
{
    return (int32_t)((k * 37 + 11) % 101 - 30);
}

static void fill(int32_t *values, ptrdiff_t count)
{
    for (ptrdiff_t k = 0; k < count; k++)
        values[k] = sample(k);
}

static void clear(int32_t *values, ptrdiff_t count)
{
    for (ptrdiff_t k = 0; k < count; k++)
        values[k] = UNTOUCHED;
}

/* On the heap, where a sanitizer sees both ends. */
static int32_t *new_block(const dslgen_bounds *block)
{
    return block->elements ? malloc((size_t)block->elements * sizeof(int32_t)) : NULL;
}

static void test_bounds(void)
{
    dslgen_bounds b;
    CHECK(blur_block(1, 3, "a", 0, 10, 7, &b) == DSLGEN_OK);
    CHECK(b.axes == 2 && b.split == 1 && b.first[0] == 3 && b.extent[0] == 3);
    CHECK(b.first[1] == 0 && b.extent[1] == 7 && b.elements == 21);
    CHECK(planes_block(2, 3, "b", 10, 7, &b) == DSLGEN_OK);
    CHECK(b.split == 2 && b.extent[0] == 3 && b.first[1] == 6 && b.elements == 3 * 4 * 7);
    CHECK(blur_block(2, 3, "weights", 0, 10, 7, &b) == DSLGEN_OK && !b.split && b.elements == 2);
    CHECK(blur_block(2, 3, "total", 0, 10, 7, &b) == DSLGEN_OK && !b.axes && b.elements == 1);
    CHECK(positives_block(1, 2, "b", 9, 100, &b) == DSLGEN_OK && b.first[0] == 4);
    CHECK(blur_block(0, 4, "b", 0, 2, 7, &b) == DSLGEN_OK && b.elements == 0);
    const ptrdiff_t vast = (ptrdiff_t)1 << 48;
    CHECK(blur_block(INT32_MAX - 1, INT32_MAX, "a", 0, vast, 1, &b) == DSLGEN_OK);
    CHECK(b.first[0] + b.extent[0] == vast && b.extent[0] == 131073);

    CHECK(blur_block(0, 1, "a", 0, vast, vast, &b) == DSLGEN_BAD_SIZE);
    CHECK(blur_block(0, 1, "a", 0, -1, 7, &b) == DSLGEN_BAD_SIZE);
    CHECK(positives_block(0, 1, "b", -1, 7, &b) == DSLGEN_BAD_SIZE);
    CHECK(blur_block(0, 1, "a", 10, 1, 7, &b) == DSLGEN_FALSE_FACT);
    CHECK(blur_block(0, 1, "steps", 0, 1, 7, &b) == DSLGEN_NO_SUCH_BLOCK);
    CHECK(blur_block(3, 3, "a", 0, 1, 7, &b) == DSLGEN_NO_SUCH_BLOCK);
    CHECK(blur_block(0, 0, "a", 0, 1, 7, &b) == DSLGEN_NO_SUCH_BLOCK);
    CHECK(blur_block(0, 1, NULL, 0, 1, 7, &b) == DSLGEN_NULL_POINTER);
    CHECK(strstr(blur_message(DSLGEN_RANKS_DISAGREE), "ranks differ"));
}

static void test_without_mpi(void)
{
    int32_t value = 1;
    dslgen_prepared *handle = (dslgen_prepared *)&value;
    CHECK(names(1, &value, &value, &value, 1, NULL) == DSLGEN_NO_MPI);
    CHECK(lookup(NULL, NULL, NULL, 0, NULL) == DSLGEN_NO_MPI);
    CHECK(lookup_local_prepare(MPI_COMM_WORLD, NULL, NULL, 0, &handle, NULL) == DSLGEN_NO_MPI);
    CHECK(!handle && blur_scratch_size(1, 8, 8, NULL) > 2 * 8 * 8 * sizeof(int32_t));
}

/* The input's rows are padded, and the output's run backwards. */
static void test_ordinary(ptrdiff_t m, ptrdiff_t n)
{
    int32_t a[MOST * PADDED], b[MOST * PADDED], wanted[MOST * PADDED];
    int64_t total = 0, wanted_total;
    const ptrdiff_t last = (MOST - 1) * PADDED;
    const dslgen_options options = in_group();
    fill(a, MOST * PADDED), clear(b, MOST * PADDED), clear(wanted, MOST * PADDED);
    CHECK(!plain_blur(a, PADDED, weights, 3, wanted + last, -PADDED, &wanted_total, m, n, NULL));
    if (rank > 0) {
        CHECK(blur(NULL, 0, NULL, 0, NULL, 0, NULL, 0, 0, &options) == DSLGEN_OK);
        CHECK(blur(a, -1, NULL, 99, a, 0, &total, -1, -1, &options) == DSLGEN_OK && total == 0);
        return;
    }
    CHECK(blur(a, PADDED, weights, 3, b + last, -PADDED, &total, m, n, &options) == DSLGEN_OK);
    CHECK(!memcmp(b, wanted, sizeof b) && total == wanted_total);
    /* One rank's output lies over another's input. */
    CHECK(blur(a, PADDED, weights, 3, a + last, -PADDED, &total, m, n, &options) == DSLGEN_OK);
    for (ptrdiff_t i = 0; i < m; i++)
        CHECK(!memcmp(a + last - i * PADDED, b + last - i * PADDED, (size_t)n * sizeof *a));
}

/* Odd ranks hold their rows backwards, and work in place. */
static void test_local(ptrdiff_t m, ptrdiff_t n)
{
    int32_t whole[MOST * MOST], wanted[MOST * MOST];
    int64_t total, wanted_total;
    dslgen_bounds block;
    fill(whole, m * n);
    CHECK(!plain_blur(whole, n, weights, 3, wanted, n, &wanted_total, m, n, NULL));
    CHECK(blur_block(rank, ranks, "a", 3, m, n, &block) == DSLGEN_OK);
    int32_t *const input = new_block(&block), *const output = new_block(&block);
    CHECK((input && output) || block.elements == 0);
    const int is_odd = rank % 2 && input;
    const ptrdiff_t stride = is_odd ? -n : n;
    int32_t *a = is_odd ? input + block.elements - n : input, *b = is_odd ? a : output;
    for (ptrdiff_t k = 0; k < block.elements; k++)
        a[k / n * stride + k % n] = whole[block.first[0] * n + k];
    CHECK(blur_local(group, a, stride, weights, 3, b, stride, &total, m, n, NULL) == DSLGEN_OK);
    CHECK(total == wanted_total);
    for (ptrdiff_t k = 0; k < block.elements; k++)
        CHECK(b[k / n * stride + k % n] == wanted[block.first[0] * n + k]);
    free(input), free(output);
}

static void test_planes(ptrdiff_t m, ptrdiff_t n)
{
    int16_t a[3][MOST][MOST], b[3][MOST][MOST] = {0}, wanted[3][MOST][MOST] = {0};
    const ptrdiff_t plane = MOST * MOST;
    const dslgen_options options = in_group();
    for (int k = 0; k < 3 * plane; k++)
        a[k / plane][k / MOST % MOST][k % MOST] = (int16_t)sample(k);
    CHECK(!plain_planes(*a[2], -plane, MOST, **wanted, plane, MOST, m, n, NULL));
    CHECK(planes(*a[2], -plane, MOST, **b, plane, MOST, m, n, &options) == DSLGEN_OK);
    CHECK(rank > 0 || !memcmp(b, wanted, sizeof b));
}

static void test_capacities(ptrdiff_t n)
{
    int32_t a[MOST], b[2 * MOST], wanted[2 * MOST];
    ptrdiff_t count = -1, wanted_count;
    const dslgen_options options = in_group();
    dslgen_bounds input, output;
    fill(a, n), clear(b, 2 * MOST), clear(wanted, 2 * MOST);
    CHECK(!plain_positives(a, wanted, 2 * MOST, &wanted_count, n, NULL));
    CHECK(positives(a, NULL, 0, &count, n, &options) == (wanted_count ? DSLGEN_NO_CAPACITY : 0));
    CHECK(count == (rank == 0 ? wanted_count : -1));
    CHECK(positives(a, b, n + 2, &count, n, &options) == DSLGEN_OK);
    CHECK(rank > 0 || !memcmp(b, wanted, sizeof b));

    clear(b, 2 * MOST);
    CHECK(!positives_block(rank, ranks, "a", n + 2, n, &input));
    CHECK(!positives_block(rank, ranks, "b", n + 2, n, &output));
    CHECK(positives_local(group, a + input.first[0], b, n + 2, &count, n, NULL) == DSLGEN_OK);
    CHECK(count == wanted_count && b[output.elements] == UNTOUCHED);
    CHECK(!memcmp(b, wanted + output.first[0], (size_t)output.elements * sizeof *b));
}

/* Only the last rank is at fault, or rank 0 where the arguments are there. */
static void test_errors(void)
{
    enum { M = 8, N = 4 };
    int32_t a[M * N], b[M * N], other[2] = {3, 5};
    int64_t t;
    const int bad = rank == ranks - 1, differ = ranks > 1 ? DSLGEN_RANKS_DISAGREE : DSLGEN_OK;
    const dslgen_options o = in_group();
    fill(a, M * N), clear(b, M * N);
    CHECK(blur_local(group, bad ? NULL : a, N, weights, 1, b, N, &t, M, N, NULL) ==
          DSLGEN_NULL_POINTER);
    CHECK(blur_local(group, a, N, weights, 1, b, N, bad ? NULL : &t, M, N, NULL) ==
          DSLGEN_NULL_POINTER);
    CHECK(blur_local(group, a, N, weights, 1, b, N, &t, bad ? -1 : M, N, NULL) == DSLGEN_BAD_SIZE);
    CHECK(blur_local(group, a, N, weights, bad ? 10 : 1, b, N, &t, M, N, NULL) ==
          DSLGEN_FALSE_FACT);
    CHECK(blur_local(group, a, N, weights, 1, b, bad ? 1 : N, &t, M, N, NULL) ==
          DSLGEN_OUTPUTS_OVERLAP);
    CHECK(blur_local(MPI_COMM_NULL, a, N, weights, 1, b, N, &t, M, N, NULL) == DSLGEN_NO_MPI);
    ptrdiff_t count;
    CHECK(positives_local(group, a, b, bad ? -1 : M, &count, M, NULL) == DSLGEN_BAD_SIZE);

    CHECK(blur(rank ? a : NULL, N, weights, 1, b, N, &t, M, N, &o) == DSLGEN_NULL_POINTER);
    CHECK(blur(a, N, weights, 1, b, N, &t, rank ? M : -1, N, &o) == DSLGEN_BAD_SIZE);
    CHECK(blur(a, N, weights, rank ? 1 : 10, b, N, &t, M, N, &o) == DSLGEN_FALSE_FACT);
    CHECK(blur(a, N, weights, 1, b, rank ? N : 1, &t, M, N, &o) == DSLGEN_OUTPUTS_OVERLAP);
    CHECK(positives(a, b, -1, &count, M, &o) == DSLGEN_BAD_SIZE);
    CHECK(positives(a, b, M, rank ? &count : NULL, M, &o) == DSLGEN_NULL_POINTER);
    for (int k = 0; k < M * N; k++)
        CHECK(b[k] == UNTOUCHED);

    other[1] += bad;
    CHECK(blur_local(group, a, N, weights, 1, b, N, &t, M - bad, N, NULL) == differ);
    CHECK(blur_local(group, a, N, weights, 1 + bad, b, N, &t, M, N, NULL) == differ);
    CHECK(blur_local(group, a, N, other, 1, b, N, &t, M, N, NULL) == differ);
    CHECK(positives_local(group, a, b, M + bad, &count, M, NULL) == differ);
}

static void test_handles(void)
{
    enum { N = 7 };
    int32_t places[N] = {6, 0, 3, 3, 5, 1, 0}, x[N], y[N], wanted[N];
    const char *broken = NULL;
    dslgen_prepared *first, *second, *alone;
    dslgen_options o = {.communicator = &group, .broken = &broken};
    dslgen_bounds block;
    const int bad = rank == ranks - 1, wrong = ranks > 1 ? DSLGEN_WRONG_HANDLE : DSLGEN_OK;
    fill(x, N);
    CHECK(!plain_lookup(places, x, wanted, N, NULL) && !lookup_block(rank, ranks, "x", N, &block));
    int32_t *const own_places = places + block.first[0], *const own_x = x + block.first[0];

    CHECK(lookup_prepare(rank ? NULL : places, NULL, rank ? 0 : N, &first, &o) == DSLGEN_OK);
    CHECK(lookup_local_prepare(group, own_places, NULL, N, &second, NULL) == DSLGEN_OK);
    const dslgen_prepared *const handles[] = {NULL, first, second};
    for (int k = 0; k < 3; k++) {
        o.prepared = handles[k];
        clear(y, N);
        CHECK(lookup(k ? NULL : places, x, y, N, &o) == DSLGEN_OK);
        CHECK(rank > 0 || !memcmp(y, wanted, sizeof y));
        clear(y, N);
        CHECK(lookup_local(group, k ? NULL : own_places, own_x, y, N, &o) == DSLGEN_OK);
        CHECK(!memcmp(y, wanted + block.first[0], (size_t)block.elements * sizeof *y));
    }

    CHECK(lookup_local(group, NULL, own_x, y, N - bad, &o) == DSLGEN_WRONG_HANDLE);
    CHECK(lookup_local_prepare(MPI_COMM_SELF, places, NULL, N, &alone, NULL) == DSLGEN_OK);
    const dslgen_prepared *const unfit[] = {bad ? NULL : first, bad ? second : first, alone};
    for (int k = 0; k < 3; k++) {
        o.prepared = unfit[k];
        CHECK(lookup_local(group, own_places, own_x, y, N, &o) == wrong);
        CHECK(lookup(places, x, y, N, &o) == wrong);
    }
    o.prepared = first;
    x[N - 1] = -100;
    CHECK(lookup_local(group, NULL, own_x, y, N, &o) == DSLGEN_INVALID && strstr(broken, "above"));
    lookup_release(first), lookup_release(second), lookup_release(alone);

    CHECK(lookup_prepare(places, NULL, N, bad ? NULL : &first, &o) == DSLGEN_NULL_POINTER);
    places[N - 1] = N;
    CHECK(lookup_prepare(places, NULL, N, &first, &o) == DSLGEN_INVALID);
    CHECK(!first && strstr(broken, "inside x"));
}

/* A call of each kind that allocates, in place where that needs a copy. */
static int allocating_call(int which, const dslgen_options *options)
{
    int32_t a[MOST * MOST], places[MOST] = {0};
    int64_t total;
    ptrdiff_t count;
    fill(a, MOST * MOST);
    switch (which) {
    case 0: return blur(a, MOST, weights, 2, a, MOST, &total, MOST, MOST, options);
    case 1: return positives(a, a, MOST, &count, MOST, options);
    default: return lookup(places, a, a, MOST, options);
    }
}

static void test_no_memory(int which, int poor_rank)
{
    const dslgen_options options = in_group();
    allocations = 0;
    CHECK(allocating_call(which, &options) == DSLGEN_OK);
    int all = allocations;
    MPI_Bcast(&all, 1, MPI_INT, poor_rank, group);
    CHECK(all >= 3);
    for (int k = 1; k <= all; k++) {
        allocations = 0, failing = rank == poor_rank ? k : 0;
        CHECK(allocating_call(which, &options) == DSLGEN_NO_MEMORY);
    }
    failing = 0;
}

/* With the scratch that is asked for, no array comes from the heap. */
static void test_scratch(void)
{
    enum { M = 400, N = 50 };
    static int32_t a[M * N], b[M * N];
    int64_t total;
    uint64_t sent = 1, sent_in_all;
    dslgen_options o = {.communicator = &group, .bytes_sent = &sent};
    const size_t local = blur_local_scratch_size(group, 2, M, N, &o);
    CHECK(local < 3 * sizeof a / (size_t)ranks);
    for (int is_local = 0; is_local < 2; is_local++) {
        o.scratch_size = is_local ? local : blur_scratch_size(2, M, N, &o);
        o.scratch = malloc(o.scratch_size);
        largest = 0;
        CHECK(is_local ? !blur_local(group, a, N, weights, 2, b, N, &total, M, N, &o)
                       : !blur(a, N, weights, 2, b, N, &total, M, N, &o));
        CHECK(largest < sizeof a / 8);
        /* Halos are counted, and dealing out the blocks is not. */
        MPI_Allreduce(&sent, &sent_in_all, 1, MPI_UINT64_T, MPI_SUM, group);
        CHECK(sent_in_all >= 2 * 3 * N * sizeof *a * (size_t)(ranks - 1));
        CHECK(ranks > 1 ? sent_in_all < sizeof a : sent_in_all == 0);
        free(o.scratch);
    }
}

static void run_in_turn(void *calls, void (*job)(void *, ptrdiff_t), void *data, ptrdiff_t count)
{
    ++*(int *)calls;
    for (ptrdiff_t k = 0; k < count; k++)
        job(data, k);
}

/* The ranks share two cores at most, so each has one thread unless it asks for more. */
static void test_threads(void)
{
    int calls = 0;
    dslgen_options o = {
        .communicator = &group, .slice_size = 1, .parallel_for = run_in_turn, .pool = &calls};
    CHECK(allocating_call(0, &o) == DSLGEN_OK && (calls == 0 || ranks == 1));
    o.threads = rank == 0 ? 2 : 0;
    CHECK(allocating_call(0, &o) == DSLGEN_OK && (calls > 0) == (rank == 0));
}

static void keep_two_cores(void)
{
    cpu_set_t allowed;
    CHECK(sched_getaffinity(0, sizeof allowed, &allowed) == 0);
    for (size_t core = 0; CPU_COUNT(&allowed) > 2; core++)
        CPU_CLR(core, &allowed);
    CHECK(sched_setaffinity(0, sizeof allowed, &allowed) == 0);
}

static void test_group(void)
{
    static const ptrdiff_t shapes[][2] = {{9, 9}, {7, 3}, {2, 5}, {1, 1}, {0, 4}, {4, 0}};
    MPI_Comm_rank(group, &rank);
    MPI_Comm_size(group, &ranks);
    for (size_t k = 0; k < sizeof shapes / sizeof *shapes; k++) {
        test_ordinary(shapes[k][0], shapes[k][1]);
        test_local(shapes[k][0], shapes[k][1]);
        test_planes(shapes[k][0], shapes[k][1]);
        test_capacities(shapes[k][0]);
    }
    test_errors();
    test_handles();
    for (int which = 0; which < 3; which++) {
        test_no_memory(which, 0);
        test_no_memory(which, ranks - 1);
    }
    test_scratch();
    test_threads();
}

/* With no options, in the presence of a message of the caller's own. */
static void test_world(int place)
{
    int32_t in[3] = {1, 2, 3}, out[3] = {0}, block = 0, own = 0;
    MPI_Request request;
    MPI_Irecv(&own, 1, MPI_INT32_T, MPI_ANY_SOURCE, MPI_ANY_TAG, MPI_COMM_WORLD, &request);
    const int code = names(10, in, out, &block, 3, NULL);
    MPI_Send(&in[1], 1, MPI_INT32_T, place, 0, MPI_COMM_WORLD);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    CHECK(code == DSLGEN_OK && own == 2);
    CHECK(place > 0 || (out[0] == 11 && out[2] == 13 && block == 10));
}

int main(void)
{
    int place, level;
    keep_two_cores();
    test_bounds();
    test_without_mpi();
    MPI_Init_thread(NULL, NULL, MPI_THREAD_FUNNELED, &level);
    MPI_Comm_rank(MPI_COMM_WORLD, &place);
    test_world(place);
    /* Four ranks as 4, as 1 and 3, and as 2 and 2, each in reverse order. */
    for (int cut = 0; cut < 3; cut++) {
        MPI_Comm_split(MPI_COMM_WORLD, place < cut, -place, &group);
        test_group();
        MPI_Comm_free(&group);
    }
    MPI_Finalize();
    test_without_mpi();
    return 0;
}
