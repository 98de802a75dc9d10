/* The shipped programs as a C programmer would first write them, for dense m x n pictures. */
#ifndef DSLGEN_BENCH_PLAIN_H
#define DSLGEN_BENCH_PLAIN_H

#include <stdint.h>

void plain_sobel(const uint8_t *a, uint8_t *b, int m, int n);
void plain_average(const uint8_t *a, uint8_t *b, int m, int n);
void plain_unsharp(const uint8_t *a, uint8_t *b, int m, int n);

/* `logs` is room for m * n values, so that each logarithm is taken once. */
void plain_wallis(const uint8_t *a, float *b, int m, int n, float *logs);

#endif
