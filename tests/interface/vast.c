/* Calls the kernels of vast.ins on more than 2^31 elements, all 0 but one near the end. The exit
   status is 77 if the machine has too little memory. */
#define _DEFAULT_SOURCE
#include "../support/check.h"
#include "sobel.h"

#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

int smooth(const uint8_t *a, ptrdiff_t a_stride, uint8_t *b, ptrdiff_t b_stride, ptrdiff_t m,
           ptrdiff_t n, const dslgen_options *options);
int turn(const uint8_t *a, ptrdiff_t a_stride, uint8_t *b, ptrdiff_t b_stride, ptrdiff_t m,
         ptrdiff_t n, const dslgen_options *options);
int echo(const uint8_t *a, uint8_t *b, ptrdiff_t n, const dslgen_options *options);
int tally(const uint8_t *a, int64_t *counts, int64_t *total, int64_t *place, ptrdiff_t n,
          const dslgen_options *options);

static const ptrdiff_t m = 46500, n = 46300, row = 46490, column = 46290;

static uint8_t *zeros(void)
{
    void *pages =
        mmap(NULL, (size_t)(m * n), PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    CHECK(pages != MAP_FAILED);
#ifdef MADV_HUGEPAGE
    madvise(pages, (size_t)(m * n), MADV_HUGEPAGE);
#endif
    return pages;
}

static void take(uint8_t *element, int wanted)
{
    CHECK(*element == wanted);
    *element = 0;
}

/* Nothing else is set; then all is, so that the next kernel has to write it. */
static void check_rest(uint8_t *b)
{
    CHECK(b[0] == 0 && memcmp(b, b + 1, (size_t)(m * n - 1)) == 0);
    memset(b, 1, (size_t)(m * n));
}

int main(void)
{
    const ptrdiff_t count = m * n, at = row * n + column;
    CHECK(at > INT32_MAX);
    if (sysconf(_SC_PHYS_PAGES) < 3 * count / sysconf(_SC_PAGESIZE))
        return 77;
    uint8_t *a = zeros(), *b = zeros();
    a[at] = 10;

    CHECK(smooth(a, n, b, n, m, n, NULL) == DSLGEN_OK);
    take(b + at + n, 10);
    take(b + at + 1, 20);
    take(b + at, 30);
    take(b + at - 1, 40);
    take(b + at - n, 50);
    check_rest(b);

    CHECK(turn(a + count - n, -n, b, m, m, n, NULL) == DSLGEN_OK);
    take(b + column * m + (m - 1 - row), 10);
    check_rest(b);

    CHECK(echo(a, b, count, NULL) == DSLGEN_OK);
    take(b + at + 1, 10);
    take(b + at, 20);
    take(b + at - 1, 30);
    check_rest(b);

    int64_t counts[256], total, place;
    CHECK(tally(a, counts, &total, &place, count, NULL) == DSLGEN_OK);
    CHECK(counts[0] == count - 1 && counts[10] == 1 && total == count + 10 && place == at);
    return 0;
}
