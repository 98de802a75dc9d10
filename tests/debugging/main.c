/* Calls the kernels of two generated files, as often as its argument says. The picture is that of
   pattern.ins, stored from the bottom up, and both it and the output have padded rows. */
#include "sobel.h" /* any generated header has dslgen_options */

#include <stdlib.h>

int tour(const uint8_t *a, ptrdiff_t a_stride, float gain, uint8_t *b, ptrdiff_t b_stride,
         int64_t *total, ptrdiff_t m, ptrdiff_t n, const dslgen_options *options);
int brights(const uint8_t *a, ptrdiff_t a_stride, int64_t *count, ptrdiff_t m, ptrdiff_t n,
            const dslgen_options *options);
int darks(const uint8_t *a, ptrdiff_t a_stride, int64_t *count, ptrdiff_t m, ptrdiff_t n,
          const dslgen_options *options);

enum { ROWS = 12, COLUMNS = 70, STRIDE = 83 };

int main(int count, char **arguments)
{
    static uint8_t a[ROWS][STRIDE], b[ROWS][STRIDE];
    for (int i = 0; i < ROWS; i++)
        for (int j = 0; j < COLUMNS; j++)
            a[ROWS - 1 - i][j] = (uint8_t)((i * i * 7 + j * j * 3 + i * j) % 251);
    const uint8_t *top = &a[0][0] + (ptrdiff_t)(ROWS - 1) * STRIDE;
    const dslgen_options options = {.threads = 2, .slice_size = 1};
    int64_t total;
    int status = 0;
    for (long calls = count > 1 ? strtol(arguments[1], NULL, 10) : 1; calls > 0; calls--)
        status |= tour(top, -STRIDE, 1.5F, b[0], STRIDE, &total, ROWS, COLUMNS, &options);
    status |= brights(top, -STRIDE, &total, ROWS, COLUMNS, NULL);
    status |= darks(top, -STRIDE, &total, ROWS, COLUMNS, NULL);
    return status != 0;
}
