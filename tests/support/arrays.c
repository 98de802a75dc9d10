/* dslgen_admit, against the enumeration of every byte of seeded random views. */
#define _GNU_SOURCE
#include <stdlib.h>

static int malloc_fails;
#define malloc(size) (malloc_fails ? NULL : malloc(size))
#include "support.h"
#undef malloc

#include "check.h"
#include <sanitizer/asan_interface.h>

enum { ARENA = 1024, MOST_ARRAYS = 6, TRIALS = 60000, HANG_SECONDS = 60 };

static unsigned char arena[ARENA] __attribute__((aligned(16)));

static int random_below(int limit)
{
    static uint64_t state = 1;
    state = state * 6364136223846793005U + 1442695040888963407U;
    return (int)((state >> 33) % (uint64_t)limit);
}

static ptrdiff_t count_of(const dslgen_array *a)
{
    ptrdiff_t count = 1;
    for (int axis = 0; axis < a->rank; axis++)
        count *= a->extents[axis];
    return count;
}

/* In bytes, of the k'th element in row-major order. */
static ptrdiff_t offset_of(const dslgen_array *a, ptrdiff_t k)
{
    ptrdiff_t offset = 0;
    for (int axis = a->rank - 1; axis >= 0; axis--) {
        offset += k % a->extents[axis] * a->strides[axis];
        k /= a->extents[axis];
    }
    return offset * (ptrdiff_t)a->element_size;
}

static const unsigned char *element_of(const dslgen_array *a, ptrdiff_t k)
{
    return (const unsigned char *)a->data + offset_of(a, k);
}

/* A view with extents and strides of its own, which last for the next few trials. */
static dslgen_array copy_of(const dslgen_array *a)
{
    enum { KEPT = 4 * MOST_ARRAYS };
    static int64_t extents[KEPT][6];
    static ptrdiff_t strides[KEPT][6];
    static int next;
    next = (next + 1) % KEPT;
    for (int axis = 0; axis < a->rank; axis++) {
        extents[next][axis] = a->extents[axis];
        strides[next][axis] = a->strides[axis];
    }
    return (dslgen_array){a->data, a->element_size, a->rank, extents[next], strides[next]};
}

static int admit(dslgen_array *arrays, int inputs, int outputs, void **copies)
{
    return dslgen_admit(arrays, inputs, outputs, &(dslgen_memory){NULL, 0}, copies);
}

/* Half of the views borrow strides from `like`, as views of one picture do. */
static dslgen_array random_view(const dslgen_array *like)
{
    for (;;) {
        dslgen_array a = {NULL, (size_t)1 << random_below(4), random_below(7), (int64_t[6]){0},
                          (ptrdiff_t[6]){0}};
        int borrow = like != NULL && random_below(2);
        if (borrow && random_below(4))
            a.element_size = like->element_size;
        ptrdiff_t below = 0, above = (ptrdiff_t)a.element_size;
        for (int axis = 0; axis < a.rank; axis++) {
            a.extents[axis] = random_below(40) ? 1 + random_below(a.rank > 3 ? 2 : 7) : 0;
            a.strides[axis] = random_below(3) ? random_below(81) - 40 : random_below(5) - 1;
            if (borrow && axis < like->rank && random_below(4))
                a.strides[axis] = like->strides[axis];
            ptrdiff_t reach = a.extents[axis] == 0 ? 0 : (a.extents[axis] - 1) * a.strides[axis];
            *(reach < 0 ? &below : &above) += labs(reach) * (ptrdiff_t)a.element_size;
        }
        if (below + above <= ARENA) {
            a.data = arena + below + random_below((int)(ARENA - below - above + 1));
            return copy_of(&a);
        }
    }
}

/* Does `a` cover a byte that is already taken? If `take`, it takes its bytes as it goes. */
static int collides(const dslgen_array *a, char *taken, int take)
{
    int collision = 0;
    for (ptrdiff_t k = 0; k < count_of(a); k++) {
        char *element = taken + (element_of(a, k) - arena);
        collision |= memchr(element, 1, a->element_size) != NULL;
        if (take)
            memset(element, 1, a->element_size);
    }
    return collision;
}

/* Only the inputs' elements may be read, to within the 8 bytes that ASan can tell apart. */
static int admit_guarded(dslgen_array *arrays, int inputs, int outputs, void **copies)
{
    ASAN_POISON_MEMORY_REGION(arena, ARENA);
    for (int i = 0; i < inputs; i++)
        for (ptrdiff_t k = 0; k < count_of(&arrays[i]); k++)
            ASAN_UNPOISON_MEMORY_REGION(element_of(&arrays[i], k), arrays[i].element_size);
    int status = admit(arrays, inputs, outputs, copies);
    ASAN_UNPOISON_MEMORY_REGION(arena, ARENA);
    return status;
}

static void check_dense_copy(const dslgen_array *copy, const dslgen_array *original)
{
    CHECK((uintptr_t)copy->data - (uintptr_t)arena >= ARENA);
    CHECK((uintptr_t)copy->data % copy->element_size == 0);

    for (ptrdiff_t k = 0; k < count_of(original); k++) {
        CHECK(offset_of(copy, k) == k * (ptrdiff_t)copy->element_size);
        CHECK(memcmp(element_of(copy, k), element_of(original, k), copy->element_size) == 0);
    }
}

typedef enum { REFUSED, COPIED, UNTOUCHED, OUTCOMES } outcome;

static outcome random_trial(void)
{
    int inputs = random_below(4), outputs = 1 + random_below(3);
    dslgen_array given[MOST_ARRAYS] = {0}, arrays[MOST_ARRAYS];
    for (int i = 0; i < inputs + outputs; i++) {
        given[i] = random_view(i > 0 ? &given[i - 1] : NULL);
        arrays[i] = copy_of(&given[i]);
    }

    char written[ARENA] = {0};
    int overlap = 0;
    for (int i = inputs; i < inputs + outputs; i++)
        overlap |= collides(&given[i], written, 1);

    void *copies = arena;
    int status = admit_guarded(arrays, inputs, outputs, &copies);
    CHECK(status == (overlap ? DSLGEN_OUTPUTS_OVERLAP : DSLGEN_OK));
    int copied = 0;
    for (int i = 0; i < inputs + outputs; i++) {
        const size_t rank = (size_t)given[i].rank;
        CHECK(memcmp(arrays[i].extents, given[i].extents, rank * sizeof(int64_t)) == 0);
        if (!overlap && i < inputs && collides(&given[i], written, 0)) {
            check_dense_copy(&arrays[i], &given[i]);
            copied = 1;
        } else {
            CHECK(arrays[i].data == given[i].data);
            CHECK(memcmp(arrays[i].strides, given[i].strides, rank * sizeof(ptrdiff_t)) == 0);
        }
    }
    CHECK((copies != NULL) == copied);
    free(copies);
    if (overlap)
        return REFUSED;
    return copied ? COPIED : UNTOUCHED;
}

static void test_random_views(void)
{
    unsigned char before[ARENA];
    for (int i = 0; i < ARENA; i++)
        before[i] = arena[i] = (unsigned char)random_below(256);
    int seen[OUTCOMES] = {0};
    for (int trial = 0; trial < TRIALS; trial++)
        seen[random_trial()]++;
    for (int i = 0; i < OUTCOMES; i++)
        CHECK(seen[i] > TRIALS / 10);
    CHECK(memcmp(arena, before, ARENA) == 0);
}

static dslgen_array picture(const void *data, ptrdiff_t rows, ptrdiff_t columns, ptrdiff_t stride)
{
    return copy_of(
        &(dslgen_array){data, 1, 2, (int64_t[]){rows, columns}, (ptrdiff_t[]){stride, 1}});
}

/* Admits two arrays, of which the first `inputs` are inputs, expecting no copy. */
static int admit_pair(int inputs, dslgen_array a, dslgen_array b)
{
    dslgen_array arrays[] = {copy_of(&a), copy_of(&b)};
    void *copies = arena;
    int status = admit(arrays, inputs, 2 - inputs, &copies);
    CHECK(copies == NULL);
    return status;
}

/* What is said of `a`, which must be the same whether it is an input or an output. */
static int admit_one(dslgen_array a)
{
    dslgen_array empty = picture(NULL, 0, 0, 0);
    int status = admit_pair(1, a, empty);
    CHECK(admit_pair(1, empty, a) == status);
    return status;
}

static void test_bad_arguments(void)
{
    const ptrdiff_t largest = DSLGEN_LARGEST_EXTENT;
    CHECK(admit_one(picture(arena, -1, 4, 4)) == DSLGEN_BAD_SIZE);
    CHECK(admit_one(picture(arena, PTRDIFF_MIN, 0, 4)) == DSLGEN_BAD_SIZE);
    CHECK(admit_one(picture(arena, 0, largest + 1, 4)) == DSLGEN_BAD_SIZE);
    CHECK(admit_one(picture(arena, 0, largest, 4)) == DSLGEN_OK);

    CHECK(admit_one(picture(arena, largest, 1, largest)) == DSLGEN_BAD_SIZE);
    CHECK(admit_one(picture(arena, 2, 1, PTRDIFF_MAX)) == DSLGEN_BAD_SIZE);
    CHECK(admit_one(picture(arena, 3, 1, PTRDIFF_MIN)) == DSLGEN_BAD_SIZE);
    CHECK(admit_one(picture(arena, 2, 1, -(ptrdiff_t)arena - 1)) == DSLGEN_BAD_SIZE);
    CHECK(admit_one((dslgen_array){arena, 8, 1, (int64_t[]){2},
                                   (ptrdiff_t[]){(ptrdiff_t)1 << 61}}) == DSLGEN_BAD_SIZE);
    CHECK(admit_one(picture(arena, 1, 4, PTRDIFF_MIN)) == DSLGEN_OK);
    CHECK(admit_one(picture(arena, 9, 0, PTRDIFF_MAX)) == DSLGEN_OK);

    CHECK(admit_one(picture(NULL, 2, 2, -2)) == DSLGEN_NULL_POINTER);
    CHECK(admit_one((dslgen_array){NULL, 4, 0, NULL, NULL}) == DSLGEN_NULL_POINTER);
    CHECK(admit_one(picture(NULL, 2, 0, 2)) == DSLGEN_OK);
}

static void test_no_memory(void)
{
    dslgen_array small = picture(arena, 4, 4, 4);
    dslgen_array vast = picture(arena, DSLGEN_LARGEST_EXTENT, DSLGEN_LARGEST_EXTENT, 0);
    vast.strides[1] = 0;
    CHECK(admit_pair(1, vast, small) == DSLGEN_NO_MEMORY);
    malloc_fails = 1;
    CHECK(admit_pair(1, small, small) == DSLGEN_NO_MEMORY);
    CHECK(admit_pair(1, small, picture(arena + 16, 4, 4, 4)) == DSLGEN_OK);
    malloc_fails = 0;
}

/* These views are never read. A search that grew too fast with their rows would not finish. */
static void test_tall_pictures(void)
{
    ptrdiff_t rows = (ptrdiff_t)1 << 40;
    CHECK(admit_pair(0, picture(arena, rows, 8, 16), picture(arena + 8, rows, 8, 16)) == DSLGEN_OK);
    CHECK(admit_pair(0, picture(arena, rows, 8, 16), picture(arena + 8, rows, 9, 16)) ==
          DSLGEN_OUTPUTS_OVERLAP);
    rows = 200000;
    CHECK(admit_pair(1, picture(arena, rows, 8, 16), picture(arena + 8, rows, 8, 32)) == DSLGEN_OK);
}

int main(void)
{
    alarm(HANG_SECONDS);
    test_random_views();
    test_bad_arguments();
    test_no_memory();
    test_tall_pictures();
    return 0;
}
