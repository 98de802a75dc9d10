/* Calls the kernels of vast.ins on more than 2^31 elements, all 0 but one near the end.
   The exit status is 77 if the machine or the device has too little memory. */
#define _DEFAULT_SOURCE
#include "../support/check.h"
#include "sobel.h"

#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

int smooth(const uint8_t *a, ptrdiff_t a_stride, uint8_t *b, ptrdiff_t b_stride, ptrdiff_t m,
           ptrdiff_t n, const dslgen_options *options);
int tally(const uint8_t *a, int64_t *counts, int64_t *total, ptrdiff_t n,
          const dslgen_options *options);

enum { SKIPPED = 77, INVALID_BUFFER_SIZE = -61 /* OpenCL's, for a buffer above its limit */ };

static const ptrdiff_t m = 46500, n = 46300, count = m * n, at = 46490 * n + 46290;
static int device_error;
static const dslgen_options options = {.device_error = &device_error};

static uint8_t *zeros(void)
{
    void *pages =
        mmap(NULL, (size_t)count, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    CHECK(pages != MAP_FAILED);
    return pages;
}

static void check_code(int code)
{
    if (code == DSLGEN_NO_MEMORY && device_error == INVALID_BUFFER_SIZE)
        exit(SKIPPED);
    CHECK(code == DSLGEN_OK);
}

static void take(uint8_t *element, int wanted)
{
    CHECK(*element == wanted);
    *element = 0;
}

static void check_smooth(const uint8_t *a)
{
    uint8_t *b = zeros();
    memset(b, 1, (size_t)count);
    check_code(smooth(a, n, b, n, m, n, &options));
    take(b + at + n, 10);
    take(b + at + 1, 20);
    take(b + at, 30);
    take(b + at - 1, 40);
    take(b + at - n, 50);
    CHECK(b[0] == 0 && memcmp(b, b + 1, (size_t)(count - 1)) == 0);
    munmap(b, (size_t)count);
}

static void check_tally(const uint8_t *a)
{
    int64_t counts[256], total = 0;
    memset(counts, 1, sizeof counts);
    check_code(tally(a, counts, &total, count, &options));
    CHECK(total == count + 10);
    for (int k = 0; k < 256; k++)
        CHECK(counts[k] == (k == 0 ? count - 1 : k == 10));
}

int main(void)
{
    CHECK(at > INT32_MAX);
    if (sysconf(_SC_PHYS_PAGES) < 4 * count / sysconf(_SC_PAGESIZE))
        return SKIPPED;
    uint8_t *a = zeros();
    a[at] = 10;
    check_smooth(a);
    check_tally(a);
    return 0;
}
