/* Makes the calls of a recording on generated code, with several layouts and options, and demands
   the recorded bits. One NaN is as good as another. Each array has a heap block of exactly its
   span, so that AddressSanitizer sees any access beyond it, and the gaps are poisoned too.

   Unless the floats are strict, the first layout may give anything in an element's recorded range,
   and the others must then give the same, except for the atomic sums of a GPU.

   It needs only C's standard library and takes no arguments, so that it runs on any target. With
   COUNTS_THREADS and -Wl,--wrap=pthread_create it prints how many threads the code started. With
   ONE_CALL_IN, for a slow launcher, it makes only one call in so many, and the largest. */
#include "recording.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#if defined COUNTS_THREADS && __has_include(<sanitizer/asan_interface.h>)
#include <sanitizer/asan_interface.h>
#else
#define ASAN_POISON_MEMORY_REGION(start, size) ((void)0)
#define ASAN_UNPOISON_MEMORY_REGION(start, size) ((void)0)
#endif

/* The recording's numbers have 64 bits on every target, and are small. mingw's isnan converts. */
#pragma GCC diagnostic ignored "-Wconversion"
#pragma GCC diagnostic ignored "-Wfloat-conversion"

enum { MOST_PARAMETERS = 256, GAP = 0xA5 };

typedef enum { DENSE, PADDED, NEGATIVE, MIXED } layout;

typedef struct {
    const char *name;
    layout layout;
    int threads;
    ptrdiff_t slice_size;
} variant;

static const variant variants[] = {
    {"dense, no options", DENSE, 0, 0},
    {"padded, 3 threads, slices of 1", PADDED, 3, 1},
    {"negative strides, 2 threads, slices of 3", NEGATIVE, 2, 3},
    {"mixed layouts, 4 threads", MIXED, 4, 0},
};

/* An array in memory is `runs` stretches of `run_size` bytes, with gaps between them. */
typedef struct {
    recorded_array head;
    unsigned char *recorded, *block;
    recorded_range *ranges; /* or NULL */
    size_t block_size, run_size;
    int64_t runs;
} placed_array;

typedef struct {
    recorded_call head;
    const variant *variant;
    int is_strict;
    placed_array arrays[MOST_PARAMETERS];
    sweep_argument arguments[MOST_PARAMETERS];
} call;

static int threads_started;

#ifdef COUNTS_THREADS
#include <pthread.h>

int __real_pthread_create(pthread_t *thread, const pthread_attr_t *how, void *(*body)(void *),
                          void *data);

int __wrap_pthread_create(pthread_t *thread, const pthread_attr_t *how, void *(*body)(void *),
                          void *data)
{
    threads_started++;
    return __real_pthread_create(thread, how, body, data);
}
#endif

static void require(int holds, const char *what)
{
    if (!holds) {
        fprintf(stderr, "play: cannot %s\n", what);
        exit(2);
    }
}

/* Reports */

static void print_element(const recorded_array *head, const unsigned char *bytes)
{
    union {
        uint64_t bits;
        float single;
        double real;
    } value = {0};
    memcpy(&value, bytes, (size_t)head->element_size);
    if (head->is_float)
        fprintf(stderr, "%.17g", head->element_size == 4 ? value.single : value.real);
    else
        fprintf(stderr, "0x%" PRIX64, value.bits);
}

/* Shows the call, with each input's element at `position` if it has as many as `culprit`. */
static _Noreturn void fail(const call *c, const placed_array *culprit, int64_t position)
{
    fprintf(stderr, "\n  in kernel %d, %s, with", (int)c->head.kernel, c->variant->name);
    for (const placed_array *a = c->arrays; a < c->arrays + c->head.parameter_count; a++) {
        if (a->head.is_output)
            continue;
        fprintf(stderr, " %s%s", a->head.name, a->head.rank ? "" : "=");
        if (a->head.rank == 0) {
            print_element(&a->head, a->recorded);
        } else if (culprit && a->head.count == culprit->head.count) {
            fprintf(stderr, "[%" PRId64 "]=", position);
            print_element(&a->head, a->recorded + position * a->head.element_size);
        }
    }
    fputc('\n', stderr);
    _Exit(1);
}

/* Layouts */

static unsigned char *run_at(const placed_array *a, const sweep_argument *argument, int64_t run)
{
    ptrdiff_t offset = 0;
    for (int axis = a->head.stride_count - 1; axis >= 0; axis--) {
        offset += run % a->head.extents[axis] * argument->strides[axis];
        run /= a->head.extents[axis];
    }
    return (unsigned char *)argument->data + offset * a->head.element_size;
}

static void lay_out(placed_array *a, sweep_argument *argument, layout how, int salt)
{
    const recorded_array *head = &a->head;
    ptrdiff_t span = 1, start = 0;
    for (int axis = head->stride_count; axis < head->rank; axis++)
        span *= head->extents[axis];
    a->run_size = (size_t)(span * head->element_size);
    a->runs = head->count ? head->count / span : 0;
    for (int axis = head->stride_count - 1; axis >= 0; axis--) {
        layout here = how == MIXED ? (layout)((salt + axis) % MIXED) : how;
        ptrdiff_t step = span + (here == PADDED ? 1 + salt % 37 : 0);
        step += here == NEGATIVE ? salt % 3 : 0;
        ptrdiff_t reach = head->extents[axis] ? step * (head->extents[axis] - 1) : 0;
        argument->strides[axis] = here == NEGATIVE ? -step : step;
        start += here == NEGATIVE ? reach : 0;
        span += reach;
    }
    a->block_size = head->count ? (size_t)(span * head->element_size) : 0;
    a->block = a->block_size || how != DENSE ? malloc(a->block_size ? a->block_size : 1) : NULL;
    require(a->block || !a->block_size, "allocate an array");
    argument->data = a->block_size ? a->block + start * head->element_size : a->block;
}

/* An output starts as the complement of its result, so that a missed element shows. */
static void fill(const placed_array *a, const sweep_argument *argument, int is_to_be_written)
{
    if (!a->block)
        return;
    memset(a->block, GAP, a->block_size);
    ASAN_POISON_MEMORY_REGION(a->block, a->block_size ? a->block_size : 1);
    for (int64_t run = 0; run < a->runs; run++) {
        unsigned char *to = run_at(a, argument, run);
        ASAN_UNPOISON_MEMORY_REGION(to, a->run_size);
        memcpy(to, a->recorded + (size_t)run * a->run_size, a->run_size);
        for (size_t at = 0; is_to_be_written && at < a->run_size; at++)
            to[at] = (unsigned char)~to[at];
    }
}

/* Checks */

static double real_at(const recorded_array *head, const void *bytes)
{
    return head->element_size == 4 ? *(const float *)bytes : *(const double *)bytes;
}

static int is_nan(const recorded_array *head, const void *bytes)
{
    return head->is_float && isnan(real_at(head, bytes));
}

static int64_t integer_at(const recorded_array *head, const void *bytes)
{
    switch (head->element_size) {
    case 1: return head->is_signed ? *(const int8_t *)bytes : *(const uint8_t *)bytes;
    case 2: return head->is_signed ? *(const int16_t *)bytes : *(const uint16_t *)bytes;
    case 4: return head->is_signed ? (int64_t)(*(const int32_t *)bytes) : *(const uint32_t *)bytes;
    default: return *(const int64_t *)bytes;
    }
}

static int is_in_order(double x, double y)
{
    return x < y || (x == y && (signbit(x) || !signbit(y)));
}

static int is_in_range(const recorded_array *head, const void *bytes, recorded_range range)
{
    if (!head->is_float)
        return range.low.integer <= integer_at(head, bytes) &&
               integer_at(head, bytes) <= range.high.integer;
    double found = real_at(head, bytes);
    return (range.low.real == -INFINITY && range.high.real == INFINITY) ||
           (is_in_order(range.low.real, found) && is_in_order(found, range.high.real));
}

static void check_run(const call *c, const placed_array *a, const unsigned char *found, int64_t run)
{
    size_t size = (size_t)a->head.element_size, before = (size_t)run * a->run_size;
    unsigned char *wanted = a->recorded + before;
    int may_choose = a->ranges && !c->is_strict && (c->variant == variants || !sweep_is_repeatable);
    if (memcmp(found, wanted, a->run_size) == 0)
        return;
    for (size_t at = 0; at < a->run_size; at += size) {
        if (memcmp(found + at, wanted + at, size) == 0 ||
            (is_nan(&a->head, found + at) && is_nan(&a->head, wanted + at)))
            continue;
        if (may_choose && is_in_range(&a->head, found + at, a->ranges[(before + at) / size])) {
            memcpy(wanted + at, found + at, size);
            continue;
        }
        fprintf(stderr, "%s[%d] is ", a->head.name, (int)((before + at) / size));
        print_element(&a->head, found + at);
        fputs(", not ", stderr);
        print_element(&a->head, wanted + at);
        fail(c, a, (int64_t)((before + at) / size));
    }
}

/* Inputs are checked too: they must be as they were. */
static void check_array(const call *c, const placed_array *a, const sweep_argument *argument)
{
    if (!a->block_size)
        return;
    ASAN_UNPOISON_MEMORY_REGION(a->block, a->block_size);
    for (int64_t run = 0; run < a->runs; run++) {
        check_run(c, a, run_at(a, argument, run), run);
        memset(run_at(a, argument, run), GAP, a->run_size);
    }
    if (a->block[0] != GAP || memcmp(a->block, a->block + 1, a->block_size - 1) != 0) {
        fprintf(stderr, "a gap between the rows of %s was written", a->head.name);
        fail(c, NULL, 0);
    }
}

static void play(call *c, int number)
{
    for (int i = 0; i < c->head.parameter_count; i++) {
        placed_array *a = &c->arrays[i];
        lay_out(a, &c->arguments[i], c->variant->layout, number + i);
        fill(a, &c->arguments[i], a->head.is_output && !c->head.breaks_a_fact);
    }
    int code =
        sweep_call(c->head.kernel, c->arguments, c->variant->threads, c->variant->slice_size);
    int wanted = c->head.breaks_a_fact ? sweep_false_fact : 0;
    if (code != wanted) {
        fprintf(stderr, "the call returned %d, not %d", code, wanted);
        fail(c, NULL, 0);
    }
    for (int i = 0; i < c->head.parameter_count; i++) {
        check_array(c, &c->arrays[i], &c->arguments[i]);
        free(c->arrays[i].block);
    }
}

/* The recording */

static void read_array(FILE *recording, placed_array *a)
{
    require(fread(&a->head, sizeof a->head, 1, recording) == 1, "read an array's shape");
    size_t size = (size_t)(a->head.count * a->head.element_size);
    a->recorded = malloc(size + 1);
    require(a->recorded && fread(a->recorded, 1, size, recording) == size, "read an array");
    size = (size_t)a->head.count * sizeof *a->ranges;
    a->ranges = a->head.has_ranges ? malloc(size + 1) : NULL;
    require(!a->head.has_ranges || (a->ranges && fread(a->ranges, 1, size, recording) == size),
            "read an array's ranges");
}

/* How many of the variants to play. */
static size_t variants_for(const call *c, int number)
{
#ifdef ONE_CALL_IN
    const int64_t large = 20000;
    for (int i = 0; i < c->head.parameter_count; i++)
        if (c->arrays[i].head.count >= large)
            return 1;
    return number % ONE_CALL_IN == 0;
#else
    (void)c, (void)number;
    return sizeof variants / sizeof *variants;
#endif
}

int main(void)
{
    static call c;
    FILE *recording = fopen(sweep_recording, "rb");
    require(recording != NULL, "open the recording");
    c.is_strict = sweep_is_strict;
    int calls = 0, refused = 0;
    for (; fread(&c.head, sizeof c.head, 1, recording) == 1; calls++) {
        const int parameter_count = c.head.parameter_count;
        require(parameter_count <= MOST_PARAMETERS, "take so many parameters");
        for (int i = 0; i < parameter_count; i++)
            read_array(recording, &c.arrays[i]);
        for (size_t k = 0; k < variants_for(&c, calls); k++) {
            c.variant = &variants[k];
            play(&c, calls);
        }
        for (int i = 0; i < parameter_count; i++) {
            free(c.arrays[i].recorded);
            free(c.arrays[i].ranges);
        }
        refused += c.head.breaks_a_fact;
    }
    fclose(recording);
    require(calls > 0, "find any call in the recording");
    printf("%d calls, %d refused, %d threads started\n", calls, refused, threads_started);
    return 0;
}
