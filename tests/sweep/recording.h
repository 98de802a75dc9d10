/* What record.c writes and play.c reads: for each call, a recorded_call and then, for each of the
   kernel's parameters, a recorded_array and its elements, dense and in row-major order.
   A recorded_range for each element follows if it has_ranges. */
#ifndef DSLGEN_TESTS_RECORDING_H
#define DSLGEN_TESTS_RECORDING_H

#include <stddef.h>
#include <stdint.h>

enum { RECORDED_RANK = 6 };

typedef struct {
    int32_t kernel, parameter_count;
    int32_t breaks_a_fact; /* then the outputs are what the call finds, and must leave */
} recorded_call;

typedef struct {
    char name[48];
    int32_t is_output, is_float, is_signed, has_ranges, element_size, rank, stride_count;
    int64_t extents[RECORDED_RANK], count;
} recorded_array;

/* What regrouped floats may give, as in src/eval/doubt.h. */
typedef struct {
    union {
        int64_t integer;
        double real;
    } low, high;
} recorded_range;

typedef struct {
    void *data;
    ptrdiff_t strides[RECORDED_RANK];
} sweep_argument;

/* Calls a kernel with these options, or with none if `threads` is 0. record.c writes it. */
int sweep_call(int kernel, const sweep_argument *sweep_arguments, int threads,
               ptrdiff_t slice_size);

/* DSLGEN_FALSE_FACT, as the generated header has it. */
extern const int sweep_false_fact;

/* The recording's path, and whether call.c was compiled with IS_STRICT and IS_REPEATABLE. */
extern const char sweep_recording[];
extern const int sweep_is_strict, sweep_is_repeatable;

#endif
