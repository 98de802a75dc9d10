/* One line of bench/gpu/workloads, as the benchmark sees it. prepare writes the definitions. */
#ifndef DSLGEN_BENCH_WORKLOAD_H
#define DSLGEN_BENCH_WORKLOAD_H

#include "device.h"
#include "picture.h"

/* An array as NAME_device takes it. The generated header, included first, tells the dialect. */
#ifdef DSLGEN_OPENCL_INTERFACE
#define ON_DEVICE(place) ((dslgen_opencl_array){(place).memory, (place).offset})
#else
#define ON_DEVICE(place) ((void *)((char *)(place).memory + (place).offset))
#endif

typedef struct {
    device_place a, b;
    ptrdiff_t a_stride, b_stride, m, n;
    void *scratch;
    size_t scratch_size;
    void *queue;
} workload_call;

typedef struct {
    const char *name;
    size_t (*scratch_size)(ptrdiff_t m, ptrdiff_t n);
    int (*start)(const workload_call *call); /* returns NAME_device's code */
} workload_design;

/* The default, its tunings, and then one with no name. */
extern const workload_design workload_designs[];
extern const picture_agreement workload_agreement;

picture_shape workload_input(ptrdiff_t m, ptrdiff_t n);
picture_shape workload_output(ptrdiff_t m, ptrdiff_t n);

/* The same spec, generated for the platform c. */
int workload_reference(const picture *a, const picture *b, ptrdiff_t m, ptrdiff_t n);

const char *workload_message(int code);

#endif
