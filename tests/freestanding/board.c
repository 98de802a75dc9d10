/* Calls specs/image/canny.ins on a board with 32-bit pointers, and measures its stack. */
#include "../support/check.h"
#include "sobel.h"

#include <string.h>

int canny(const uint8_t *a, ptrdiff_t a_stride, uint16_t low, uint16_t high, uint8_t *b,
          ptrdiff_t b_stride, ptrdiff_t m, ptrdiff_t n, const dslgen_options *options);
size_t canny_scratch_size(uint16_t low, uint16_t high, ptrdiff_t m, ptrdiff_t n,
                          const dslgen_options *options);

enum { M = 120, N = 160, BOTH = 2 * N, PAINTED = 16384, PAINT = 0x5A, MOST_STACK = 4096 };

static uint8_t picture[M][BOTH], edges[M][N], scratch[1 << 18];

/* Paints the stack below the caller's frame, and returns how much had been used since last time. */
__attribute__((noinline)) static int repaint(void)
{
    volatile uint8_t below[PAINTED];
    __asm__("" : "=m"(below));
    int used = 0;
    for (int k = PAINTED - 1; k >= 0; k--) {
        used = below[k] != PAINT ? PAINTED - k : used;
        below[k] = PAINT;
    }
    return used;
}

/* The input is the left half of the picture. */
static int call(uint8_t *b, ptrdiff_t b_stride, const dslgen_options *options)
{
    repaint();
    const int code = canny(picture[0], BOTH, 50, 150, b, b_stride, M, N, options);
    const int used = repaint();
    CHECK(used > 0 && used < MOST_STACK);
    return code;
}

static void check_edges(int column)
{
    for (int i = 0; i < M; i++)
        CHECK(memcmp(&picture[i][column], edges[i], N) == 0);
}

int main(void)
{
    for (int i = 0; i < M; i++)
        for (int j = 0; j < N; j++)
            picture[i][j] = (i / 20 + j / 20) % 2 ? 200 : 10;
    size_t needed = 0;
    dslgen_options options = {.scratch = scratch, .scratch_needed = &needed};
    CHECK(call(edges[0], N, NULL) == DSLGEN_NO_MEMORY);
    CHECK(call(edges[0], N, &options) == DSLGEN_NO_MEMORY);
    CHECK(needed == canny_scratch_size(50, 150, M, N, &options) && needed <= sizeof scratch);

    options.scratch_size = needed;
    CHECK(call(edges[0], N, &options) == DSLGEN_OK);
    CHECK(memchr(edges, 1, sizeof edges));

    /* Rows that interleave take the longest search for an overlap. */
    CHECK(call(&picture[0][N], BOTH, &options) == DSLGEN_OK);
    check_edges(N);

    CHECK(call(picture[0], BOTH, &options) == DSLGEN_NO_MEMORY);
    CHECK(needed > options.scratch_size && needed <= sizeof scratch);
    options.scratch_size = needed;
    CHECK(call(picture[0], BOTH, &options) == DSLGEN_OK);
    check_edges(0);

    CHECK(canny(NULL, 0, 50, 150, NULL, 0, 0, 1 << 26, &options) != DSLGEN_BAD_SIZE);
    CHECK(canny(NULL, 0, 50, 150, NULL, 0, 0, (1 << 26) + 1, &options) == DSLGEN_BAD_SIZE);
    return 0;
}
