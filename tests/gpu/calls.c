/* What callers of code for a GPU can count on, whatever the dialect. `calls CHECK KERNEL...` puts
   each kernel through one check, and `calls CHECK` runs one of the dialect's own. */
#include "../support/check.h"
#include "kernels.h"

#include <pthread.h>
#include <string.h>

#define COUNT(array) ((int)(sizeof(array) / sizeof *(array)))

/* Arguments */

static void results(const char *name)
{
    trial t = trial_small(name);
    trial_check(&t);
    trial_free(&t);
}

/* Rows of 70 are padded on the device, and those of 5 are not. */
static void layouts(const char *name)
{
    static const struct {
        problem problem;
        long copies, moves; /* that NAME makes, and NAME_device */
    } cases[] = {
        {{3, 4, 70, {0, 280, 70}, {1000, 280, 70}}, 2, 0},      /* dense */
        {{3, 4, 5, {1, 28, 7}, {1003, 36, 9}}, 2, 0},           /* padded rows */
        {{3, 4, 5, {1, 23, 5}, {1003, 21, 5}}, 2, 0},           /* padded planes */
        {{3, 4, 70, {1, 300, 71}, {1003, 310, 73}}, 6, 0},      /* both */
        {{3, 4, 70, {770, -280, -70}, {1210, 280, -70}}, 2, 0}, /* backwards */
        {{3, 4, 5, {0, 5, 15}, {1010, -5, 15}}, 6, 0},          /* interleaved planes */
        {{3, 4, 70, {0, 0, 0}, {1000, 280, 70}}, 2, 0},         /* one row, repeated */
        {{1, 4, 5, {0, 0, 2}, {1000, PTRDIFF_MAX, 5}}, 5, 0},   /* rows that overlap */
        {{3, 4, 5, {0, 40, 10}, {5, 40, 10}}, 2, 0},            /* side by side */
        {{3, 4, 70, {0, 280, 70}, {0, 280, 70}}, 2, 1},         /* in place */
        {{3, 4, 5, {600, -300, 50}, {152, 300, -50}}, 6, 3},    /* overlapping, and sparse */
        {{3, 0, 5, {0, 0, 5}, {0, 0, 5}}, 0, 0},                /* empty */
    };
    for (int k = 0; k < COUNT(cases); k++) {
        trial t = trial_new(kernel_named(name), cases[k].problem, 2000);
        trial_check(&t);
        const long start = device_counts().copies;
        CHECK(trial_from_host(&t, NULL) == DSLGEN_OK);
        CHECK(device_counts().copies == start + cases[k].copies);
        CHECK(trial_on_device(&t, NULL) == DSLGEN_OK);
        CHECK(device_counts().copies == start + cases[k].copies + cases[k].moves);
        trial_free(&t);
    }
}

static void bad_arguments(const char *name)
{
    static const struct {
        problem problem;
        int has_a, has_b, code;
    } cases[] = {
        {{2, 3, 5, {0, 15, 5}, {30, 15, 5}}, 0, 1, DSLGEN_NULL_POINTER},
        {{2, 3, 5, {0, 15, 5}, {30, 15, 5}}, 1, 0, DSLGEN_NULL_POINTER},
        {{2, 0, 5, {0, 15, 5}, {30, 15, 5}}, 0, 0, DSLGEN_OK},
        {{2, -1, 5, {0, 15, 5}, {30, 15, 5}}, 1, 1, DSLGEN_BAD_SIZE},
        {{0, 3, -1, {0, 15, 5}, {30, 15, 5}}, 1, 1, DSLGEN_BAD_SIZE},
        {{PTRDIFF_MAX, 3, 5, {0, 15, 5}, {30, 15, 5}}, 1, 1, DSLGEN_BAD_SIZE},
        {{2, 3, 5, {0, PTRDIFF_MAX, 5}, {30, 15, 5}}, 1, 1, DSLGEN_BAD_SIZE},
        {{2, 3, 5, {0, 15, 5}, {30, 15, 4}}, 1, 1, DSLGEN_OUTPUTS_OVERLAP},
        {{2, 3, 5, {0, 15, 5}, {30, 0, 5}}, 1, 1, DSLGEN_OUTPUTS_OVERLAP},
        {{2, 3, 999, {0, 0, 0}, {30, 0, 0}}, 1, 1, DSLGEN_FALSE_FACT},
    };
    trial t = trial_small(name);
    trial_check(&t);
    trial_upload(&t);
    memcpy(t.found, t.before, t.bytes);
    const long live = device_counts().live;
    for (int k = 0; k < COUNT(cases); k++) {
        const problem q = cases[k].problem;
        int32_t *a = cases[k].has_a ? t.found : NULL, *b = cases[k].has_b ? t.found : NULL;
        const place none = {NULL, 0};
        int error = 0;
        const dslgen_options options = {.device_error = &error};
        CHECK(call_on_cpu(t.kernel, q, a, b) == cases[k].code);
        CHECK(call_from_host(t.kernel, q, a, b, &options) == cases[k].code);
        CHECK(call_on_device(t.kernel, q, a ? t.mirror : none, b ? t.mirror : none, &options) ==
              cases[k].code);
        CHECK(error == 0 && device_counts().live == live);
    }
    CHECK(trial_is_untouched(&t));
    trial_download(&t);
    CHECK(trial_is_untouched(&t));
    trial_free(&t);
}

/* Failures */

static int call(trial *t, int is_on_device, const dslgen_options *options)
{
    return is_on_device ? trial_on_device(t, options) : trial_from_host(t, options);
}

static void check_next_call(trial *t, int is_on_device)
{
    if (is_on_device)
        trial_upload(t);
    CHECK(call(t, is_on_device, NULL) == DSLGEN_OK);
    if (is_on_device)
        trial_download(t);
    CHECK(trial_is_right(t));
}

/* After the copy back, NAME only waits and frees its two arrays. */
static void fail_each_call(trial *t, int is_on_device)
{
    trial_upload(t);
    const counts start = device_counts();
    CHECK(call(t, is_on_device, NULL) == DSLGEN_OK);
    const long calls = device_counts().calls - start.calls;
    const long copy_back = calls - 1 - 2 * device_calls_to_free();
    CHECK(calls > 2);
    for (long k = 1; k <= calls; k++) {
        const failure f = device_failures[k % device_failure_count];
        int error = 0;
        const dslgen_options options = {.device_error = &error};
        trial_upload(t);
        device_fail(device_counts().calls + k, f.error);
        CHECK(call(t, is_on_device, &options) == f.code && error == f.error);
        CHECK(device_counts().live == start.live);
        CHECK(is_on_device || (k <= copy_back ? trial_is_untouched(t) : trial_is_right(t)));
        check_next_call(t, is_on_device);
    }
}

static void failures(const char *name)
{
    trial apart = trial_small(name);
    trial_check(&apart);
    fail_each_call(&apart, 0);
    fail_each_call(&apart, 1);
    trial_free(&apart);

    trial overlapping = trial_new(apart.kernel, (problem){2, 3, 5, {0, 19, 6}, {2, 15, 5}}, 40);
    fail_each_call(&overlapping, 1);
    trial_free(&overlapping);
}

static void no_device(const char *name)
{
    trial t = trial_small(name);
    for (int k = 0; k < 2; k++) {
        int error = 0;
        const dslgen_options options = {.device_error = &error};
        CHECK(trial_from_host(&t, &options) == DSLGEN_NO_DEVICE && error != 0);
        CHECK(trial_is_untouched(&t) && device_counts().live == 0);
    }
    CHECK(call_on_device(t.kernel, t.problem, t.mirror, t.mirror, NULL) == DSLGEN_NO_DEVICE);
    trial_free(&t);
}

/* With no memory but the scratch, each failure asks for more, until there is enough. */
static void no_memory(const char *name)
{
    trial t = trial_new(kernel_named(name), (problem){2, 3, 5, {0, 15, 5}, {0, 15, 5}}, 30);
    trial_check(&t);
    trial_upload(&t);
    const place scratch = device_new(1 << 16);
    const long live = device_counts().live;
    size_t needed = 1;
    dslgen_options options = {.scratch_needed = &needed};
    device_lack_memory(1);
    CHECK(trial_from_host(&t, &options) == DSLGEN_NO_MEMORY && needed == 0);
    CHECK(trial_is_untouched(&t));
    int code;
    while ((code = trial_on_device(&t, &options)) == DSLGEN_NO_MEMORY) {
        CHECK(needed > options.scratch_size && needed <= 1 << 16);
        options.scratch = device_scratch(scratch);
        options.scratch_size = needed;
    }
    device_lack_memory(0);
    trial_download(&t);
    CHECK(code == DSLGEN_OK && options.scratch && trial_is_right(&t));
    CHECK(device_counts().live == live);
    device_free(scratch);
    trial_free(&t);
}

/* The data ask for a state of 4 TB, and the sizes for stages beyond any address. */
static void too_large(const char *name)
{
    const ptrdiff_t vast = (ptrdiff_t)1 << 40;
    trial t = trial_small(name);
    trial_check(&t);
    CHECK(scratch_on_device(kernel_named("march"), dense_problem(vast, 1, 1)) > (size_t)vast * 8);
    CHECK(scratch_on_device(kernel_named("march"), (problem){.p = vast, .m = vast, .n = vast}) ==
          SIZE_MAX);
    const long live = device_counts().live;
    t.before[0] = 1 << 20;
    CHECK(trial_from_host(&t, NULL) == DSLGEN_NO_MEMORY && trial_is_untouched(&t));
    CHECK(device_counts().live == live);
    trial_free(&t);
}

/* What NAME_device does, and does not do */

static counts cost_on_device(trial *t, const dslgen_options *options)
{
    trial_upload(t);
    const counts before = device_counts();
    device_confine(1);
    CHECK(trial_on_device(t, options) == DSLGEN_OK);
    device_confine(0);
    const counts after = device_counts();
    trial_download(t);
    CHECK(trial_is_right(t));
    return (counts){.allocations = after.allocations - before.allocations,
                    .copies = after.copies - before.copies,
                    .waits = after.waits - before.waits,
                    .bytes_to_host = after.bytes_to_host - before.bytes_to_host};
}

static void no_waits(const char *name)
{
    trial t = trial_new(kernel_named(name), dense_problem(2, 3, 70), 840);
    const counts cost = cost_on_device(&t, NULL);
    CHECK(cost.copies == 0 && cost.waits == 0);
    trial_free(&t);
}

/* One number for each step of the loop, or for the extent. */
static void few_bytes(const char *name)
{
    trial t = trial_small(name);
    const counts cost = cost_on_device(&t, NULL);
    CHECK(cost.copies >= 1 && cost.copies <= 3 && cost.waits == cost.copies);
    CHECK(cost.bytes_to_host == 8 * (size_t)cost.copies);
    trial_free(&t);
}

static void scratch(const char *name)
{
    enum { GUARD = 0x5A };
    static unsigned char bytes[1 << 14];
    trial t = trial_new(kernel_named(name), dense_problem(2, 3, 70), 840);
    const size_t size = scratch_on_device(t.kernel, t.problem);
    const place block = device_new(sizeof bytes);
    CHECK(size > 0 && size + 256 < sizeof bytes);
    for (size_t offset = 0; offset <= device_most_scratch_offset; offset++) {
        const dslgen_options options = {.scratch = device_scratch((place){block.memory, offset}),
                                        .scratch_size = size};
        memset(bytes, GUARD, sizeof bytes);
        device_write(block, bytes, sizeof bytes);
        CHECK(cost_on_device(&t, &options).allocations == 0);
        device_read(bytes, block, sizeof bytes);
        for (size_t k = 0; k < sizeof bytes; k++)
            CHECK(bytes[k] == GUARD || (k >= offset && k < offset + size));
    }
    const dslgen_options half = {.scratch = device_scratch(block), .scratch_size = size / 2};
    CHECK(cost_on_device(&t, &half).allocations > 0);

    /* NAME has no use for scratch, which to it is host memory. */
    const dslgen_options on_host = {.scratch = bytes, .scratch_size = sizeof bytes};
    CHECK(trial_from_host(&t, &on_host) == DSLGEN_OK && trial_is_right(&t));
    device_free(block);
    trial_free(&t);
}

/* Two for the long chain; one more each for an extent and for a stage of another type. */
static void few_rooms(const char *name)
{
    trial t = trial_small(name);
    CHECK(cost_on_device(&t, NULL).allocations <= (strcmp(name, "chain") == 0 ? 2 : 4));
    trial_free(&t);
}

/* Threads, which meet first at whatever is set up once. */

static void *call_often(void *name)
{
    for (int k = 0; k < 20; k++)
        results(name);
    return NULL;
}

static void threads(const char *name)
{
    pthread_t others[4];
    for (int k = 0; k < COUNT(others); k++)
        CHECK(pthread_create(&others[k], NULL, call_often, (void *)name) == 0);
    for (int k = 0; k < COUNT(others); k++)
        CHECK(pthread_join(others[k], NULL) == 0);
}

/* More than 65,535 blocks in a direction */

static void check_shape(const char *name, ptrdiff_t p, ptrdiff_t m, ptrdiff_t n)
{
    trial t = trial_new(kernel_named(name), dense_problem(p, m, n), 2 * p * m * n);
    CHECK(trial_from_host(&t, NULL) == DSLGEN_OK && trial_is_right(&t));
    trial_free(&t);
}

/* No tile has more than 64 rows. */
static void tall(const char *name)
{
    check_shape(name, 1, 65536 * 64 + 1, 1);
}

static void deep(const char *name)
{
    check_shape(name, 65540, 1, 2);
}

/* Rows that are long enough for a tree. */
static void many_rows(const char *name)
{
    check_shape(name, 65540, 1, 64);
}

int main(int count, char **words)
{
    static const struct {
        const char *name;
        void (*run)(const char *);
    } checks[] = {
        {"results", results},     {"layouts", layouts},     {"bad-arguments", bad_arguments},
        {"failures", failures},   {"no-device", no_device}, {"no-memory", no_memory},
        {"too-large", too_large}, {"no-waits", no_waits},   {"few-bytes", few_bytes},
        {"scratch", scratch},     {"few-rooms", few_rooms}, {"threads", threads},
        {"tall", tall},           {"deep", deep},           {"many-rows", many_rows},
    };
    CHECK(count >= 2);
    if (count == 2)
        return !device_check(words[1]);
    int k = 0;
    while (k < COUNT(checks) && strcmp(checks[k].name, words[1]) != 0)
        k++;
    CHECK(k < COUNT(checks));
    if (checks[k].run != no_device)
        device_open();
    for (int at = 2; at < count; at++)
        checks[k].run(words[at]);
    return 0;
}
