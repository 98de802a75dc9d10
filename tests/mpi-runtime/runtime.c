/* Tries the supports of packs/targets/mpi*.pack on random arrays and windows, on each number of
   ranks up to that which it is started with.

       runtime TRIALS
       runtime vast */
#include "supports.h"

#include "arrays.h"

enum { MOST_SOURCES = 3, STEPS = 3 };

static void try_blocks(void)
{
    __extension__ typedef __int128 wide;
    for (trial = 0; trial < 10000; trial++) {
        const dslgen_cluster cluster = {.ranks = draw(&alike, 1, trial % 2 ? 9 : INT32_MAX - 1)};
        const int64_t extent = (INT64_C(1) << draw(&alike, 12, 48)) - draw(&alike, 0, 999);
        const int rank = draw(&alike, 0, cluster.ranks - 1);
        const dslgen_range block = dslgen_block_rows(&cluster, extent, rank);
        EXPECT(block.low == (wide)rank * extent / cluster.ranks);
        EXPECT(block.high == (wide)(rank + 1) * extent / cluster.ranks);
        EXPECT(block.low == block.high || dslgen_owner(&cluster, extent, block.low) == rank);
        EXPECT(block.low == block.high || dslgen_owner(&cluster, extent, block.high - 1) == rank);
    }
}

/* Exchanges */

/* Row i of a stage reads from `before` to `after` around i * scale / 2, or the mirror of that. */
typedef struct {
    int64_t extent, scale, before, after;
    int is_mirrored, periodic, steady;
} window;

typedef struct {
    int count;
    window items[MOST_SOURCES];
} windows;

static dslgen_range rows_in(const window *w, dslgen_range rows)
{
    const int64_t low = rows.low * w->scale / 2 + w->before;
    const int64_t high = (rows.high - 1) * w->scale / 2 + w->after;
    return w->is_mirrored ? (dslgen_range){w->extent - high, w->extent - low}
                          : (dslgen_range){low, high};
}

static void answer(const void *data, ptrdiff_t first, ptrdiff_t end, dslgen_source *sources)
{
    const windows *all = data;
    EXPECT(first < end);
    for (int k = 0; k < all->count; k++)
        sources[k].reads = rows_in(&all->items[k], (dslgen_range){first, end});
}

static dslgen_exchange exchange_of(dslgen_cluster *cluster, int64_t extent, dslgen_source *sources,
                                   const windows *all)
{
    return (dslgen_exchange){.cluster = cluster,
                             .extent = extent,
                             .sources = sources,
                             .source_count = all->count,
                             .ask = answer,
                             .data = all};
}

static dslgen_range rows_read(const window *w, dslgen_range rows)
{
    if (rows.low == rows.high || w->extent == 0)
        return (dslgen_range){0, 0};
    return cut_to(rows_in(w, rows), w->periodic ? (dslgen_range){INT64_MIN, INT64_MAX}
                                                : (dslgen_range){0, w->extent});
}

static window draw_window(int64_t stage_extent)
{
    const int reach = draw(&alike, 0, 4) ? 3 : 70;
    window w = {stage_extent, 2, -draw(&alike, 0, reach), draw(&alike, 1, reach), 0, 0, 0};
    if (draw(&alike, 0, 3) == 0) {
        w.scale = draw(&alike, 0, 8);
        w.extent = draw(&alike, 0, 1) ? stage_extent * w.scale / 2 : draw_extent();
        w.before = draw(&alike, -reach, reach);
        w.after = w.before + draw(&alike, 0, 4);
        w.is_mirrored = draw(&alike, 0, 2) == 0;
    }
    w.periodic = draw(&alike, 0, 1);
    w.steady = draw(&alike, 0, 3) == 0;
    return w;
}

/* The rows of this rank that the others read, each counted once for each of them. */
static uint64_t rows_wanted(const dslgen_cluster *cluster, int64_t stage_extent, const window *w)
{
    const dslgen_range own = block_in(cluster, w->extent, cluster->rank);
    uint64_t wanted = 0;
    for (int rank = 0; rank < cluster->ranks; rank++) {
        const dslgen_range read = rows_read(w, block_in(cluster, stage_extent, rank));
        for (int64_t row = own.low; row < own.high && rank != cluster->rank; row++) {
            int is_read = 0;
            for (int64_t k = read.low; k < read.high; k++)
                is_read |= (k - row) % w->extent == 0;
            wanted += (uint64_t)is_read;
        }
    }
    return wanted;
}

static void check_views(const dslgen_exchange *x, const windows *all, int step)
{
    for (int k = 0; k < all->count; k++) {
        const window *w = &all->items[k];
        const dslgen_range read = rows_read(w, x->rows);
        const dslgen_range own = block_in(x->cluster, w->extent, x->cluster->rank);
        dslgen_slab view = x->sources[k].array;
        view.data = dslgen_view_data(x, k);
        for (int axis = 0; axis < view.rank; axis++)
            view.strides[axis] = dslgen_view_stride(x, k, axis);
        EXPECT(holds(view, read, w->extent, w->steady ? k : k + step));
        if (read.low < read.high && own.low <= read.low && read.high <= own.high)
            EXPECT(view.data == x->sources[k].array.data);
    }
}

/* The arrays move between steps, as the states of a loop do. */
static void try_step(dslgen_exchange *x, const windows *all, int step)
{
    dslgen_cluster *cluster = x->cluster;
    stored arrays[MOST_SOURCES];
    uint64_t sent = cluster->sent;
    for (int k = 0; k < all->count; k++) {
        const window *w = &all->items[k];
        const dslgen_range own = block_in(cluster, w->extent, cluster->rank);
        arrays[k] = store(x->sources[k].array, own, 0);
        x->sources[k].array = arrays[k].slab;
        fill(arrays[k].slab, own, w->steady ? k : k + step);
        if (step == 0 || !w->steady)
            sent += rows_wanted(cluster, x->extent, w) * row_bytes(arrays[k].slab);
    }

    uint64_t done = 0;
    dslgen_start_exchange(x);
    while (dslgen_next_rows(x)) {
        const uint64_t rows = ((uint64_t)1 << x->rows.high) - ((uint64_t)1 << x->rows.low);
        EXPECT(x->rows.low < x->rows.high && !(done & rows));
        done |= rows;
        check_views(x, all, step);
    }
    const dslgen_range block = block_in(cluster, x->extent, cluster->rank);
    EXPECT(done == ((uint64_t)1 << block.high) - ((uint64_t)1 << block.low));
    EXPECT(cluster->sent == sent);
    for (int k = 0; k < all->count; k++)
        free(arrays[k].memory);
}

static void try_exchange(dslgen_cluster *cluster)
{
    const int64_t extent = draw_extent();
    windows all = {.count = draw(&alike, 1, MOST_SOURCES)};
    dslgen_source sources[MOST_SOURCES];
    for (int k = 0; k < all.count; k++) {
        const window w = all.items[k] = draw_window(extent);
        const dslgen_slab a = draw_shape(w.extent);
        sources[k] =
            dslgen_new_source(a.element_size, a.rank, a.axis, a.extents, w.periodic, w.steady);
    }
    dslgen_exchange x = exchange_of(cluster, extent, sources, &all);
    dslgen_memory memory = {NULL, 0};
    EXPECT(dslgen_plan_exchange(&x, &memory, DSLGEN_OK) == DSLGEN_OK);
    x.portion = draw(&apart, 1, 8);
    for (int step = 0; step < STEPS; step++)
        try_step(&x, &all, step);
    dslgen_release(&memory, x.allocated);
}

/* Of a long array, all but the halo's rows are in the interior, and only neighbours send. Where
   one rank alone has a window too long for any memory, all are told. */
static void try_plans(dslgen_cluster *cluster)
{
    const int64_t extent = INT64_C(1) << 48, shape[] = {extent, 5};
    const int has_before = cluster->rank > 0, has_after = cluster->rank + 1 < cluster->ranks;
    windows all = {1, {{extent, 2, -2, 4, 0, 0, 0}}};
    dslgen_source source = dslgen_new_source(4, 2, 0, shape, 0, 0);
    dslgen_exchange x = exchange_of(cluster, extent, &source, &all);
    dslgen_memory memory = {NULL, 0};
    EXPECT(dslgen_plan_exchange(&x, &memory, DSLGEN_OK) == DSLGEN_OK);
    const dslgen_range block = block_in(cluster, extent, cluster->rank);
    EXPECT(x.parts[DSLGEN_INTERIOR].low == block.low + 2 * has_before);
    EXPECT(x.parts[DSLGEN_INTERIOR].high == block.high - 3 * has_after);
    EXPECT(x.transfer_count == 2 * (size_t)(has_before + has_after));
    dslgen_release(&memory, x.allocated);

    all.items[0] = (window){3, 2, INT64_MIN / 2, INT64_MAX / 2, 0, 1, 0};
    source = dslgen_new_source(4, 1, 0, &all.items[0].extent, 1, 0);
    x = exchange_of(cluster, 1, &source, &all);
    EXPECT(dslgen_plan_exchange(&x, &memory, DSLGEN_OK) == DSLGEN_NO_MEMORY);
    EXPECT(!x.allocated == !has_after);
    dslgen_release(&memory, x.allocated);
}

/* Rank 0 gets its whole interior, in portions, before the others have even started. */
static void try_overlap(dslgen_cluster *cluster)
{
    const int64_t extent = INT64_C(100) * cluster->ranks;
    const windows all = {1, {{extent, 2, -1, 2, 0, 0, 0}}};
    dslgen_source source = dslgen_new_source(1, 2, 0, (int64_t[]){extent, 8192}, 0, 0);
    dslgen_exchange x = exchange_of(cluster, extent, &source, &all);
    dslgen_memory memory = {NULL, 0};
    EXPECT(dslgen_plan_exchange(&x, &memory, DSLGEN_OK) == DSLGEN_OK);
    const stored a = store(source.array, block_in(cluster, extent, cluster->rank), 1);
    source.array = a.slab;
    if (cluster->rank == 0) {
        int portions = 0;
        for (dslgen_start_exchange(&x); x.rows.high < 99; portions++)
            EXPECT(dslgen_next_rows(&x));
        EXPECT(cluster->ranks == 1 ? portions == 1 : portions > 3);
    }
    MPI_Barrier(cluster->communicator);
    if (cluster->rank > 0)
        dslgen_start_exchange(&x);
    while (dslgen_next_rows(&x))
        EXPECT(cluster->rank > 0 || x.rows.low == 99);
    free(a.memory);
    dslgen_release(&memory, x.allocated);
}

/* Gathers and messages */

static void try_gather(dslgen_cluster *cluster)
{
    const int64_t extent = draw_extent(), period = extent > 0 ? extent : 1;
    const dslgen_slab shape = draw_shape(extent);
    const dslgen_range all = {0, extent}, own = block_in(cluster, extent, cluster->rank);
    dslgen_range asked = all;
    if (draw(&alike, 0, 1))
        asked = (dslgen_range){draw(&alike, -3, 30), draw(&alike, -3, 70)};
    const dslgen_range rows = cut_to(asked, all), given = cut_to(rows, own);
    const stored split = store(shape, own, 0), copy = store(shape, rows, 1);
    fill(split.slab, own, 0);
    cluster->sent = 0;
    dslgen_gather(cluster, copy.slab, split.slab, asked.low, asked.high);
    EXPECT(holds(copy.slab, rows, period, 0));
    EXPECT(cluster->sent ==
           (uint64_t)((given.high - given.low) * (cluster->ranks - 1)) * row_bytes(shape));

    const stored whole = store(shape, all, 0);
    fill(whole.slab, all, 1);
    dslgen_keep_block(cluster, split.slab, whole.slab, asked.high);
    EXPECT(holds(split.slab, cut_to(own, (dslgen_range){0, asked.high}), period, 1));
    EXPECT(holds(split.slab, cut_to(own, (dslgen_range){asked.high, extent}), period, 0));

    if (cluster->rank > 0)
        dslgen_send_slab(cluster, dslgen_block_of(cluster, whole.slab, cluster->rank), 0);
    for (int rank = 1; rank < cluster->ranks && cluster->rank == 0; rank++) {
        fill(whole.slab, block_in(cluster, extent, rank), 2);
        dslgen_receive_slab(cluster, dslgen_block_of(cluster, whole.slab, rank), rank);
    }
    EXPECT(holds(whole.slab, all, period, 1));
    free(split.memory);
    free(copy.memory);
    free(whole.memory);
}

static void try_errors(dslgen_cluster *cluster)
{
    const int is_last = cluster->rank == cluster->ranks - 1;
    EXPECT(dslgen_agree(cluster, DSLGEN_OK) == DSLGEN_OK);
    EXPECT(dslgen_agree(cluster, is_last ? DSLGEN_BAD_SIZE : DSLGEN_OK) == DSLGEN_BAD_SIZE);
    if (is_last)
        dslgen_send_slab(cluster, dslgen_bytes("?", 1), cluster->ranks);
    EXPECT(dslgen_agree(cluster, DSLGEN_OK) == DSLGEN_MPI_FAILED);
}

/* Each of two ranks gets a block of more than 2^31 bytes from the other. */
static void try_vast(dslgen_cluster *cluster)
{
    const dslgen_range all = {0, (INT64_C(1) << 32) + 6};
    const dslgen_range own = block_in(cluster, all.high, cluster->rank);
    const stored a = store(dslgen_bytes(NULL, (size_t)all.high), all, 1);
    uint8_t *bytes = a.memory;
    for (int64_t k = own.low; k < own.high; k++)
        bytes[k] = (uint8_t)(k + (k >> 29));
    dslgen_share_rows(cluster, a.slab, all.low, all.high);
    int64_t wrong = 0;
    for (int64_t k = 0; k < all.high; k++)
        wrong += bytes[k] != (uint8_t)(k + (k >> 29));
    EXPECT(wrong == 0);
    EXPECT(cluster->sent == (uint64_t)(own.high - own.low) * (uint64_t)(cluster->ranks - 1));
    free(bytes);
}

/* The first `some` ranks make one cluster, and the rest another. */
static void try_clusters(int rank, int some, const char *what)
{
    MPI_Comm communicator;
    dslgen_cluster cluster;
    MPI_Comm_split(MPI_COMM_WORLD, rank < some, rank, &communicator);
    EXPECT(dslgen_open_cluster(&cluster, communicator) == DSLGEN_OK);
    if (strcmp(what, "vast") == 0)
        try_vast(&cluster);
    for (trial = 0; trial < strtol(what, NULL, 10); trial++) {
        alike = value_of(trial, cluster.ranks, 0);
        apart = value_of(trial, cluster.rank, 1);
        try_exchange(&cluster);
        try_gather(&cluster);
    }
    try_plans(&cluster);
    try_overlap(&cluster);
    try_errors(&cluster);
    dslgen_close_cluster(&cluster);
    MPI_Comm_free(&communicator);
}

int main(int count, char **words)
{
    int rank, ranks;
    MPI_Init(&count, &words);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    try_blocks();
    for (int some = 0; 2 * some <= ranks; some++)
        try_clusters(rank, some, words[1]);
    MPI_Finalize();
    return 0;
}
