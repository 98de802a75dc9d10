/* What the checks need of a GPU. cuda.c and opencl.c each supply it. */
#ifndef DSLGEN_TESTS_GPU_DEVICE_H
#define DSLGEN_TESTS_GPU_DEVICE_H

#include <stddef.h>

typedef struct {
    void *memory;
    size_t offset; /* in bytes */
} place;

/* Totals since the program began. */
typedef struct {
    long calls, allocations, copies, waits;
    long live; /* allocations and other objects that have not been released */
    size_t bytes_to_host;
} counts;

/* A driver's own code, and the one that a kernel must make of it. */
typedef struct {
    int error, code;
} failure;

extern const failure device_failures[];
extern const int device_failure_count;

/* The caller's stream or queue. */
extern void *device_stream;

/* Comes before any use of device_stream or of memory. */
void device_open(void);

place device_new(size_t bytes);
void device_free(place p);
void device_write(place to, const void *from, size_t bytes);
void device_read(void *to, place from, size_t bytes);

/* What options->scratch takes. Only CUDA's may have an offset. */
void *device_scratch(place p);
extern const size_t device_most_scratch_offset;

counts device_counts(void);

/* The call of this number, as device_counts numbers them, gives the error. None is 0. */
void device_fail(long call, int error);

/* The calls that it takes to release an allocation. */
int device_calls_to_free(void);

void device_lack_memory(int lacks);

/* While this is set, work on any stream but device_stream ends the program. */
void device_confine(int confines);

/* Runs the dialect's own check of this name. Returns 0 if it has none. */
int device_check(const char *name);

#endif
