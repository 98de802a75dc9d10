/* The kernels of products.ins at sizes that cross tiles, blocks, runs and parts. Whole numbers make
   every order of summing exact, so plain loops give the answers. */
#include "sobel.h" /* for dslgen_options */

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int plain(const float *a, ptrdiff_t a_stride, const float *b, ptrdiff_t b_stride, float *c,
          ptrdiff_t c_stride, ptrdiff_t m, ptrdiff_t k, ptrdiff_t n, const dslgen_options *options);
int crossed(const double *a, ptrdiff_t a_stride, const double *b, ptrdiff_t b_stride, double *c,
            ptrdiff_t c_stride, ptrdiff_t k, ptrdiff_t m, ptrdiff_t n,
            const dslgen_options *options);
int paths(const int16_t *a, ptrdiff_t a_stride, const int16_t *b, ptrdiff_t b_stride, int32_t *c,
          ptrdiff_t c_stride, ptrdiff_t m, ptrdiff_t k, ptrdiff_t n, const dslgen_options *options);

typedef struct {
    ptrdiff_t m, k, n;
} shape;

static int faults;

static void expect(int holds, const char *what, shape s)
{
    if (!holds)
        printf("%s is wrong for %td by %td by %td\n", what, s.m, s.k, s.n);
    faults += !holds;
}

static int left(ptrdiff_t i, ptrdiff_t q)
{
    return (int)((i * 31 + q * 17 + i * q) % 11) - 5;
}

static int right(ptrdiff_t q, ptrdiff_t j)
{
    return (int)((q * 13 + j * 7 + q * j) % 13) - 6;
}

static void *room(ptrdiff_t count, size_t size)
{
    void *memory = calloc(count > 0 ? (size_t)count : 1, size);
    if (!memory)
        exit(2);
    return memory;
}

static void try_plain(shape s, const dslgen_options *options)
{
    float *a = room(s.m * s.k, sizeof *a), *b = room(s.k * s.n, sizeof *b);
    float *c = room(s.m * s.n, sizeof *c);
    for (ptrdiff_t q = 0; q < s.k; q++) {
        for (ptrdiff_t i = 0; i < s.m; i++)
            a[i * s.k + q] = (float)left(i, q);
        for (ptrdiff_t j = 0; j < s.n; j++)
            b[(s.k - 1 - q) * s.n + j] = (float)right(q, j);
    }
    const float *last_row = b + (s.k ? s.k - 1 : 0) * s.n;
    int holds = !plain(a, s.k, last_row, -s.n, c, s.n, s.m, s.k, s.n, options);
    for (ptrdiff_t at = 0; at < s.m * s.n; at++) {
        int total = 0;
        for (ptrdiff_t q = 0; q < s.k; q++)
            total += left(at / s.n, q) * right(q, at % s.n);
        holds &= c[at] == (float)total;
    }
    expect(holds, "plain", s);
    free(a), free(b), free(c);
}

static void try_crossed(shape s, const dslgen_options *options)
{
    double *a = room(s.m * s.k, sizeof *a), *b = room(s.k * s.n, sizeof *b);
    double *c = room(s.m * s.n, sizeof *c);
    for (ptrdiff_t q = 0; q < s.k; q++) {
        for (ptrdiff_t i = 0; i < s.m; i++)
            a[q * s.m + i] = left(i, q) - 1;
        for (ptrdiff_t j = 0; j < s.n; j++)
            b[j * s.k + q] = right(q, j);
    }
    int holds = !crossed(a, s.m, b, s.k, c, s.n, s.k, s.m, s.n, options);
    for (ptrdiff_t at = 0; at < s.m * s.n; at++) {
        int total = 0;
        for (ptrdiff_t q = 0; q < s.k; q++)
            total += left(at / s.n, q) * right(q, at % s.n);
        holds &= c[at] == (total > 0 ? total : 0);
    }
    expect(holds, "crossed", s);
    free(a), free(b), free(c);
}

static void try_paths(shape s, const dslgen_options *options)
{
    int16_t *a = room(s.m * s.k, sizeof *a), *b = room(s.k * s.n, sizeof *b);
    int32_t *c = room(s.m * s.n, sizeof *c);
    for (ptrdiff_t at = 0; at < s.m * s.k; at++)
        a[at] = (int16_t)(at * 7919 % 32749);
    for (ptrdiff_t at = 0; at < s.k * s.n; at++)
        b[at] = (int16_t)(at * 4093 % 32719);
    int holds = !paths(a, s.k, b, s.n, c, s.n, s.m, s.k, s.n, options);
    for (ptrdiff_t at = 0; at < s.m * s.n; at++) {
        int32_t least = INT32_MAX;
        for (ptrdiff_t q = 0; q < s.k; q++) {
            int32_t length = a[at / s.n * s.k + q] + b[q * s.n + at % s.n];
            least = length < least ? length : least;
        }
        holds &= c[at] == least;
    }
    expect(holds, "paths", s);
    free(a), free(b), free(c);
}

/* With numbers that do round: any threads and slices give one answer, and it is a close one. */
static void try_rounding(shape s)
{
    float *a = room(s.m * s.k, sizeof *a), *b = room(s.k * s.n, sizeof *b);
    float *c = room(s.m * s.n, sizeof *c), *again = room(s.m * s.n, sizeof *c);
    for (ptrdiff_t at = 0; at < s.m * s.k; at++)
        a[at] = 0.1f * (float)(at % 3 + 1);
    for (ptrdiff_t at = 0; at < s.k * s.n; at++)
        b[at] = 1 / (float)(at % 7 + 1);
    plain(a, s.k, b, s.n, c, s.n, s.m, s.k, s.n, &(dslgen_options){.threads = 1});
    plain(a, s.k, b, s.n, again, s.n, s.m, s.k, s.n,
          &(dslgen_options){.threads = 3, .slice_size = 1});
    expect(!memcmp(c, again, (size_t)(s.m * s.n) * sizeof *c), "plain on three threads", s);
    double exact = 0;
    for (ptrdiff_t q = 0; q < s.k; q++)
        exact += (double)a[q] * b[q * s.n];
    expect(fabs(c[0] - exact) < 1e-6 * exact, "the accuracy of plain", s);
    free(a), free(b), free(c), free(again);
}

int main(void)
{
    static const shape shapes[] = {{1, 1, 1},     {7, 0, 5},     {0, 3, 4},    {25, 129, 17},
                                   {250, 5, 273}, {49, 300, 81}, {5, 8200, 3}, {33, 12301, 18}};
    for (size_t at = 0; at < sizeof shapes / sizeof *shapes; at++) {
        const dslgen_options options = {.threads = 1 + (int)at % 3, .slice_size = (int)at % 2 * 5};
        try_plain(shapes[at], &options);
        try_crossed(shapes[at], &options);
        try_paths(shapes[at], &options);
    }
    try_rounding((shape){100, 700, 300});
    try_rounding((shape){2, 1000003, 3});
    return faults > 0;
}
