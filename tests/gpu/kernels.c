#include "kernels.h"

#include "../support/check.h"

#include <string.h>

/* The compiler holds these to the generated header, which is included ahead of this file. */
#ifdef DSLGEN_OPENCL_INTERFACE
#define ARRAY(type) dslgen_opencl_array
#define ARRAY_AT(p, first) ((dslgen_opencl_array){(p).memory, (p).offset + 4 * (size_t)(first)})
typedef struct _cl_command_queue *stream;
#else
#define ARRAY(type) type *
#define ARRAY_AT(p, first) ((int32_t *)((char *)(p).memory + (p).offset) + (first))
typedef struct CUstream_st *stream;
#endif

typedef int host_function(const int32_t *, ptrdiff_t, ptrdiff_t, int32_t *, ptrdiff_t, ptrdiff_t,
                          ptrdiff_t, ptrdiff_t, ptrdiff_t, const dslgen_options *);
typedef int device_function(ARRAY(const int32_t), ptrdiff_t, ptrdiff_t, ARRAY(int32_t), ptrdiff_t,
                            ptrdiff_t, ptrdiff_t, ptrdiff_t, ptrdiff_t, const dslgen_options *,
                            stream);
typedef size_t size_function(ptrdiff_t, ptrdiff_t, ptrdiff_t, const dslgen_options *);

struct kernel {
    const char *name;
    host_function *on_cpu, *from_host;
    device_function *on_device;
    size_function *scratch_size;
};

#define KERNELS(DO)                                                                                \
    DO(stencil)                                                                                    \
    DO(rowwise) DO(counted) DO(march) DO(settle) DO(ragged) DO(nested) DO(chain) DO(ragged_chain)
#define DECLARE(name)                                                                              \
    host_function cpu_##name, name;                                                                \
    device_function name##_device;                                                                 \
    size_function name##_device_scratch_size;
#define DESCRIBE(name) {#name, cpu_##name, name, name##_device, name##_device_scratch_size},

KERNELS(DECLARE)

const kernel *kernel_named(const char *name)
{
    static const kernel kernels[] = {KERNELS(DESCRIBE){0}};
    const kernel *k = kernels;
    while (k->name && strcmp(k->name, name) != 0)
        k++;
    CHECK(k->name);
    return k;
}

problem dense_problem(ptrdiff_t p, ptrdiff_t m, ptrdiff_t n)
{
    return (problem){p, m, n, {0, m * n, n}, {p * m * n, m * n, n}};
}

static int call(host_function *function, problem q, const int32_t *a, int32_t *b,
                const dslgen_options *options)
{
    return function(a ? a + q.a.first : NULL, q.a.plane, q.a.row, b ? b + q.b.first : NULL,
                    q.b.plane, q.b.row, q.p, q.m, q.n, options);
}

int call_on_cpu(const kernel *k, problem q, const int32_t *a, int32_t *b)
{
    return call(k->on_cpu, q, a, b, NULL);
}

int call_from_host(const kernel *k, problem q, const int32_t *a, int32_t *b,
                   const dslgen_options *options)
{
    return call(k->from_host, q, a, b, options);
}

int call_on_device(const kernel *k, problem q, place a, place b, const dslgen_options *options)
{
    return k->on_device(ARRAY_AT(a, a.memory ? q.a.first : 0), q.a.plane, q.a.row,
                        ARRAY_AT(b, b.memory ? q.b.first : 0), q.b.plane, q.b.row, q.p, q.m, q.n,
                        options, device_stream);
}

size_t scratch_on_device(const kernel *k, problem q)
{
    return k->scratch_size(q.p, q.m, q.n, NULL);
}

/* Trials */

trial trial_new(const kernel *k, problem q, ptrdiff_t elements)
{
    const size_t bytes = (size_t)elements * sizeof(int32_t);
    trial t = {k, q, bytes, malloc(bytes), malloc(bytes), malloc(bytes), {NULL, 0}};
    CHECK(t.before && t.wanted && t.found);
    for (ptrdiff_t i = 0; i < elements; i++)
        t.before[i] = (int32_t)((uint32_t)(i + 1) * 2654435761U >> 28);
    memcpy(t.wanted, t.before, bytes);
    CHECK(call_on_cpu(k, q, t.wanted, t.wanted) == DSLGEN_OK);
    return t;
}

trial trial_small(const char *name)
{
    trial t = trial_new(kernel_named(name), dense_problem(2, 3, 5), 60);
    CHECK(memcmp(t.before, t.wanted, t.bytes) != 0);
    return t;
}

void trial_free(trial *t)
{
    free(t->before);
    free(t->wanted);
    free(t->found);
    if (t->mirror.memory)
        device_free(t->mirror);
}

int trial_from_host(trial *t, const dslgen_options *options)
{
    memcpy(t->found, t->before, t->bytes);
    return call_from_host(t->kernel, t->problem, t->found, t->found, options);
}

void trial_upload(trial *t)
{
    if (!t->mirror.memory)
        t->mirror = device_new(t->bytes);
    device_write(t->mirror, t->before, t->bytes);
}

int trial_on_device(const trial *t, const dslgen_options *options)
{
    return call_on_device(t->kernel, t->problem, t->mirror, t->mirror, options);
}

void trial_download(trial *t)
{
    device_read(t->found, t->mirror, t->bytes);
}

int trial_is_right(const trial *t)
{
    return memcmp(t->found, t->wanted, t->bytes) == 0;
}

int trial_is_untouched(const trial *t)
{
    return memcmp(t->found, t->before, t->bytes) == 0;
}

void trial_check(trial *t)
{
    CHECK(trial_from_host(t, NULL) == DSLGEN_OK && trial_is_right(t));
    trial_upload(t);
    CHECK(trial_on_device(t, NULL) == DSLGEN_OK);
    trial_download(t);
    CHECK(trial_is_right(t));
}
