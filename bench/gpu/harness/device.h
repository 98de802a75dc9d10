/* What the benchmark needs of a dialect: cuda.cu and opencl.c each define it. All work goes on one
   queue, in order. A failure ends the program with a message. */
#ifndef DSLGEN_BENCH_DEVICE_H
#define DSLGEN_BENCH_DEVICE_H

#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct {
    void *memory;  /* a device pointer or a cl_mem */
    size_t offset; /* in bytes */
} device_place;

/* Opens the device that the generated code would choose, and returns the queue. */
void *device_open(void);
void device_describe(void *queue);

/* It lasts as long as the program. */
void *device_allocate(void *queue, size_t bytes);

/* These wait. */
void device_write(void *queue, device_place to, const void *from, size_t bytes);
void device_read(void *queue, void *to, device_place from, size_t bytes);
void device_wait(void *queue);

/* This does not. */
void device_copy(void *queue, device_place to, device_place from, size_t bytes);

#ifdef __cplusplus
}
#endif

#endif
