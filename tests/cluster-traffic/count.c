/* Counts what kernels send in two ways: by their own count, and by standing between them and MPI.

   Each has the inputs a, of f32 (m n), and k, and an output b that is no larger. For every call and
   each number of ranks, rank 0 prints a line: the kernel, m, n, k, the ranks, the bytes that
   NAME_local sent, those of its busiest rank, and what NAME sent besides. */
#include "traffic.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

/* The wrappers. Bytes count once for each other rank that gets them. */

static int64_t wrapped;

static int rank_in(MPI_Comm ranks)
{
    int rank;
    PMPI_Comm_rank(ranks, &rank);
    return rank;
}

static int others_in(MPI_Comm ranks)
{
    int count;
    PMPI_Comm_size(ranks, &count);
    return count - 1;
}

/* Codes, sizes and plans go in the two types that no array's elements do. */
static void note(int count, MPI_Datatype type, int receivers)
{
    int size;
    PMPI_Type_size(type, &size);
    if (type != MPI_INT && type != MPI_LONG_LONG)
        wrapped += (int64_t)count * size * receivers;
}

int MPI_Send(const void *data, int count, MPI_Datatype type, int to, int tag, MPI_Comm ranks)
{
    note(count, type, to != rank_in(ranks));
    return PMPI_Send(data, count, type, to, tag, ranks);
}

int MPI_Isend(const void *data, int count, MPI_Datatype type, int to, int tag, MPI_Comm ranks,
              MPI_Request *request)
{
    note(count, type, to != rank_in(ranks));
    return PMPI_Isend(data, count, type, to, tag, ranks, request);
}

int MPI_Bcast(void *data, int count, MPI_Datatype type, int root, MPI_Comm ranks)
{
    note(count, type, root == rank_in(ranks) ? others_in(ranks) : 0);
    return PMPI_Bcast(data, count, type, root, ranks);
}

int MPI_Allgather(const void *own, int own_count, MPI_Datatype own_type, void *all, int count,
                  MPI_Datatype type, MPI_Comm ranks)
{
    note(count, type, others_in(ranks));
    return PMPI_Allgather(own, own_count, own_type, all, count, type, ranks);
}

int MPI_Allgatherv(const void *own, int own_count, MPI_Datatype own_type, void *all,
                   const int *counts, const int *offsets, MPI_Datatype type, MPI_Comm ranks)
{
    note(counts[rank_in(ranks)], type, others_in(ranks));
    return PMPI_Allgatherv(own, own_count, own_type, all, counts, offsets, type, ranks);
}

int MPI_Allreduce(const void *own, void *all, int count, MPI_Datatype type, MPI_Op op,
                  MPI_Comm ranks)
{
    note(count, type, others_in(ranks));
    return PMPI_Allreduce(own, all, count, type, op, ranks);
}

int MPI_Exscan(const void *own, void *before, int count, MPI_Datatype type, MPI_Op op,
               MPI_Comm ranks)
{
    note(count, type, others_in(ranks) - rank_in(ranks));
    return PMPI_Exscan(own, before, count, type, op, ranks);
}

/* The calls */

typedef struct {
    const char *name;
    int (*local)(MPI_Comm, const float *, ptrdiff_t, int32_t, float *, ptrdiff_t, ptrdiff_t,
                 ptrdiff_t, const dslgen_options *);
    int (*ordinary)(const float *, ptrdiff_t, int32_t, float *, ptrdiff_t, ptrdiff_t, ptrdiff_t,
                    const dslgen_options *);
    int m, n, k;
} call;

#define KERNEL(name) #name, name##_local, name

/* With 2 or 3 rows some ranks are idle, and with 7 a halo of 4 spans several blocks. */
static const call calls[] = {
    {KERNEL(with_clamp), 40, 5, 0},   {KERNEL(with_wrap), 40, 5, 0},   {KERNEL(with_wrap), 3, 5, 0},
    {KERNEL(with_mirror), 3, 5, 0},   {KERNEL(with_reflect), 7, 5, 0}, {KERNEL(with_skip), 6, 5, 0},
    {KERNEL(with_constant), 9, 5, 0}, {KERNEL(with_edge), 11, 5, 0},   {KERNEL(wide), 7, 3, 4},
    {KERNEL(wide), 7, 3, 30},         {KERNEL(wide), 0, 3, 1},         {KERNEL(heat), 23, 6, 9},
    {KERNEL(heat), 4, 6, 0},          {KERNEL(drift), 20, 2, 6},       {KERNEL(nested), 9, 2, 4},
    {KERNEL(guarded), 9, 2, 0},       {KERNEL(guarded), 9, 2, 1},      {KERNEL(halved), 21, 4, 0},
    {KERNEL(total), 70, 9, 0},        {KERNEL(total), 2, 9, 0},        {KERNEL(binned), 70, 9, 0},
    {KERNEL(summed), 30, 4, 0},       {KERNEL(summed), 2, 4, 0},       {KERNEL(picked), 11, 3, 0},
    {KERNEL(picked), 2, 3, 0},        {KERNEL(echoed), 7, 600, 0},     {KERNEL(levels), 1500, 2, 0},
    {KERNEL(levels), 3, 2, 0},        {KERNEL(framed), 6, 11, 0},      {KERNEL(turned), 13, 7, 0},
    {KERNEL(turned), 2, 3, 0},
};

static void need(int holds, const call *c, const char *what)
{
    if (!holds) {
        fprintf(stderr, "%s with m=%d n=%d k=%d: %s\n", c->name, c->m, c->n, c->k, what);
        MPI_Abort(MPI_COMM_WORLD, 1);
        abort();
    }
}

static int64_t over_ranks(int64_t own, MPI_Op op, MPI_Comm ranks)
{
    int64_t all;
    PMPI_Allreduce(&own, &all, 1, MPI_INT64_T, op, ranks);
    return all;
}

static void count_call(const call *c, MPI_Comm ranks)
{
    size_t elements = (size_t)c->m * (size_t)c->n;
    float *a = calloc(2 * elements + 1, sizeof *a), *b = a + elements;
    need(a != NULL, c, "no memory");
    for (size_t at = 0; at < elements; at++)
        a[at] = (float)(at * 7 % 23);
    const float *block = a + (int64_t)c->m * rank_in(ranks) / (others_in(ranks) + 1) * c->n;
    uint64_t counted = 0;
    const dslgen_options options = {.communicator = &ranks, .bytes_sent = &counted};

    wrapped = 0;
    need(!c->local(ranks, block, c->n, c->k, b, c->n, c->m, c->n, &options), c, "a call failed");
    need((int64_t)counted == wrapped, c, "a rank's count is not what it gave to MPI");
    int64_t sent = over_ranks(wrapped, MPI_SUM, ranks), most = over_ranks(wrapped, MPI_MAX, ranks);

    wrapped = 0;
    need(!c->ordinary(a, c->n, c->k, b, c->n, c->m, c->n, &options), c, "a call failed");
    int64_t besides = over_ranks(wrapped, MPI_SUM, ranks) - sent;
    if (rank_in(ranks) == 0)
        printf("%s %d %d %d %d %" PRId64 " %" PRId64 " %" PRId64 "\n", c->name, c->m, c->n, c->k,
               others_in(ranks) + 1, sent, most, besides);
    free(a);
}

int main(int count, char **words)
{
    MPI_Init(&count, &words);
    for (int size = 1; size <= others_in(MPI_COMM_WORLD) + 1; size++) {
        MPI_Comm ranks;
        int rank = rank_in(MPI_COMM_WORLD);
        MPI_Comm_split(MPI_COMM_WORLD, rank < size ? 0 : MPI_UNDEFINED, rank, &ranks);
        if (ranks == MPI_COMM_NULL)
            continue;
        for (size_t k = 0; k < sizeof calls / sizeof *calls; k++)
            count_call(&calls[k], ranks);
        MPI_Comm_free(&ranks);
    }
    return MPI_Finalize();
}
