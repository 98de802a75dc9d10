/* The first table's workloads as a C programmer would first write them, for dense m x n pictures.
   Each returns 0. `room` holds three floats for each pixel. */
#ifndef DSLGEN_BENCH_PLAIN_H
#define DSLGEN_BENCH_PLAIN_H

#include <stddef.h>
#include <stdint.h>

int plain_sobel(const uint8_t *a, uint8_t *b, int m, int n);
int plain_sobel_rgb(const uint8_t *a, uint8_t *b, int m, int n);
int plain_average3(const uint8_t *a, uint8_t *b, int m, int n);
int plain_gauss5(const uint8_t *a, uint8_t *b, int m, int n);
int plain_unsharp(const uint8_t *a, uint8_t *b, int m, int n);
int plain_wallis(const uint8_t *a, float *b, int m, int n, float *room);
int plain_median3(const uint8_t *a, uint8_t *b, int m, int n);
int plain_open5(const uint8_t *a, uint8_t *b, int m, int n, uint8_t *room);
int plain_harris(const float *a, float *b, int m, int n, float *room);
int plain_box31(const uint8_t *a, uint8_t *b, int m, int n, int *room);
int plain_histeq(const uint8_t *a, uint8_t *b, int m, int n);
int plain_jacobi(const float *a, float *b, int m, int n, float *room);

int plain_copy(const void *a, void *b, size_t length);

#endif
