/* Arrays of random shapes and layouts, whose elements tell where they belong. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static int trial;

#define EXPECT(condition)                                                                          \
    ((condition) ? (void)0                                                                         \
                 : (void)(fprintf(stderr, "%s:%d: in trial %d, it is false that %s\n", __FILE__,   \
                                  __LINE__, trial, #condition),                                    \
                          MPI_Abort(MPI_COMM_WORLD, 1)))

/* All ranks draw alike from the first, and each for itself from the second. */
static uint64_t alike, apart;

static int draw(uint64_t *state, int least, int most)
{
    *state = *state * 6364136223846793005U + 1442695040888963407U;
    return least + (int)((*state >> 33) % (uint64_t)(most - least + 1));
}

static int draw_extent(void)
{
    return draw(&alike, 0, draw(&alike, 0, 2) ? 60 : 6);
}

static dslgen_slab draw_shape(int64_t rows)
{
    dslgen_slab a = {NULL, (size_t)1 << draw(&alike, 0, 3), draw(&alike, 1, 4), 0, {0}, {0}};
    a.axis = draw(&alike, 0, 1) ? 0 : draw(&alike, 0, a.rank - 1);
    for (int axis = 0; axis < a.rank; axis++)
        a.extents[axis] = axis == a.axis ? rows : draw(&alike, draw(&alike, 0, 15) > 0, 3);
    return a;
}

typedef struct {
    dslgen_slab slab;
    void *memory; /* no more than its rows need, so that a sanitizer sees any other access */
} stored;

/* Unless it is dense, its axes may be padded or run backwards. */
static stored store(dslgen_slab a, dslgen_range rows, int is_dense)
{
    int64_t span = 1, start = 0;
    for (int axis = a.rank - 1; axis >= 0; axis--) {
        const int64_t extent = axis == a.axis ? rows.high - rows.low : a.extents[axis];
        const int64_t stride = span + (!is_dense && draw(&apart, 0, 3) == 0);
        const int is_reversed = !is_dense && draw(&apart, 0, 4) == 0;
        a.strides[axis] = is_reversed ? -stride : stride;
        start += is_reversed ? (extent - 1) * stride : 0;
        span = extent > 0 && span > 0 ? span + (extent - 1) * stride : 0;
    }
    void *memory = span > 0 ? calloc((size_t)span, a.element_size) : NULL;
    a.data = dslgen_shifted(memory, start - rows.low * a.strides[a.axis], 1, a.element_size);
    return (stored){a, memory};
}

static int64_t row_elements(dslgen_slab a)
{
    int64_t elements = 1;
    for (int axis = 0; axis < a.rank; axis++)
        elements *= axis == a.axis ? 1 : a.extents[axis];
    return elements;
}

static uint64_t row_bytes(dslgen_slab a)
{
    return (uint64_t)row_elements(a) * a.element_size;
}

static void *element_at(dslgen_slab a, int64_t row, int64_t place)
{
    int64_t offset = row * a.strides[a.axis];
    for (int axis = 0; axis < a.rank; axis++)
        if (axis != a.axis) {
            offset += place % a.extents[axis] * a.strides[axis];
            place /= a.extents[axis];
        }
    return dslgen_shifted(a.data, offset, 1, a.element_size);
}

static uint64_t value_of(int64_t row, int64_t place, int version)
{
    uint64_t state = (uint64_t)(row * 1000003 + place * 1009 + version + 1) * 0x9E3779B97F4A7C15U;
    return state ^ state >> 31;
}

static void fill(dslgen_slab a, dslgen_range rows, int version)
{
    for (int64_t row = rows.low; row < rows.high; row++)
        for (int64_t place = 0; place < row_elements(a); place++) {
            const uint64_t value = value_of(row, place, version);
            memcpy(element_at(a, row, place), &value, a.element_size);
        }
}

/* Whether each row k is as `fill` made the row k mod period. */
static int holds(dslgen_slab a, dslgen_range rows, int64_t period, int version)
{
    for (int64_t k = rows.low; k < rows.high; k++)
        for (int64_t place = 0; place < row_elements(a); place++) {
            const uint64_t value = value_of((k % period + period) % period, place, version);
            if (memcmp(element_at(a, k, place), &value, a.element_size) != 0)
                return 0;
        }
    return 1;
}

static dslgen_range block_in(const dslgen_cluster *cluster, int64_t extent, int rank)
{
    return (dslgen_range){rank * extent / cluster->ranks, (rank + 1) * extent / cluster->ranks};
}

static dslgen_range cut_to(dslgen_range rows, dslgen_range limits)
{
    rows.low = rows.low > limits.low ? rows.low : limits.low;
    rows.high = rows.high < limits.high ? rows.high : limits.high;
    return rows.low < rows.high ? rows : (dslgen_range){0, 0};
}
