/* What a caller sees of outputs whose first extent is ?. */
#include "../support/check.h"
#include "sobel.h" /* for the codes and the options */

/* The test puts the generated header before these, so that they must agree. */
int split(const int32_t *a, int32_t *odd, ptrdiff_t odd_capacity, ptrdiff_t *odd_count,
          int32_t *even, ptrdiff_t even_capacity, ptrdiff_t *even_count, ptrdiff_t n,
          const dslgen_options *options);
int copies(const int64_t *counts, int64_t *b, ptrdiff_t b_capacity, ptrdiff_t *b_count, ptrdiff_t n,
           const dslgen_options *options);

enum { N = 100003, UNTOUCHED = -7 };

static int32_t a[N], odd[N + 1], even[N + 1][2];
static char scratch[1 << 20];
static dslgen_options options = {
    .threads = 3, .slice_size = 1, .scratch = scratch, .scratch_size = sizeof scratch};

/* Returns how many of the new inputs are odd. Some long runs have none. */
static ptrdiff_t start_afresh(void)
{
    ptrdiff_t odds = 0;
    for (int i = 0; i < N; i++) {
        a[i] = 2 * i + (i / 20000 != 2 && i * 7919 % 11 < 4);
        odds += a[i] % 2;
    }
    for (int i = 0; i <= N; i++)
        odd[i] = even[i][0] = even[i][1] = UNTOUCHED;
    return odds;
}

static void check_split(const int32_t *found_odd)
{
    ptrdiff_t odds = 0, evens = 0;
    for (int i = 0; i < N; i++)
        if (i / 20000 != 2 && i * 7919 % 11 < 4)
            CHECK(found_odd[odds++] == 2 * i + 1);
        else
            CHECK(even[evens][0] == 2 * i && even[evens++][1] == -2 * i);
    CHECK(odd[odds] == UNTOUCHED && even[evens][0] == UNTOUCHED);
}

static void test_capacities(void)
{
    const ptrdiff_t odds = start_afresh(), evens = N - odds;
    ptrdiff_t p = -1, q = -1;
    CHECK(split(a, NULL, 0, &p, NULL, 0, &q, N, &options) == DSLGEN_NO_CAPACITY);
    CHECK(p == odds && q == evens);

    p = q = -1;
    CHECK(split(a, odd, odds - 1, &p, even[0], N, &q, N, &options) == DSLGEN_NO_CAPACITY);
    CHECK(p == odds && q == evens && odd[odds - 1] == UNTOUCHED);

    CHECK(split(a, odd, odds, &p, even[0], N + 1, &q, N, &options) == DSLGEN_OK);
    CHECK(p == odds && q == evens);
    check_split(odd);

    CHECK(split(NULL, NULL, 0, &p, NULL, 0, &q, 0, &options) == DSLGEN_OK && !p && !q);
}

static void test_in_place(void)
{
    ptrdiff_t p, q;
    start_afresh();
    CHECK(split(a, a, N, &p, even[0], N, &q, N, &options) == DSLGEN_OK);
    check_split(a);
}

static void test_refusals(void)
{
    ptrdiff_t p[2] = {-1, -1}, q = -1;
    start_afresh();
    CHECK(split(a, odd, N, NULL, even[0], N, &q, N, &options) == DSLGEN_NULL_POINTER);
    CHECK(split(a, NULL, 1, p, even[0], N, &q, N, &options) == DSLGEN_NULL_POINTER);
    CHECK(split(a, odd, -1, p, even[0], N, &q, N, &options) == DSLGEN_BAD_SIZE);
    CHECK(split(a, odd, N, &q, even[0], N, &q, N, &options) == DSLGEN_OUTPUTS_OVERLAP);
    CHECK(split(a, (int32_t *)p, 1, p, even[0], N, &q, N, &options) == DSLGEN_OUTPUTS_OVERLAP);
    CHECK(split(a, odd, N, p, odd + N - 1, 1, &q, N, &options) == DSLGEN_OUTPUTS_OVERLAP);
    CHECK(p[0] == -1 && q == -1 && odd[0] == UNTOUCHED && even[0][0] == UNTOUCHED);
}

/* These counts add up to 2 in 64 bits. */
static void test_vast_counts(void)
{
    const int64_t counts[] = {4, INT64_MAX, INT64_MIN, INT64_MAX};
    int64_t b[7] = {0};
    ptrdiff_t count = 0;
    CHECK(copies(counts, b, 6, &count, 4, &options) == DSLGEN_NO_CAPACITY);
    CHECK(count == ((int64_t)1 << (sizeof count > 4 ? 48 : 26)) + 1 && b[6] == 0);
}

int main(void)
{
    test_capacities();
    test_in_place();
    test_refusals();
    test_vast_counts();
    return 0;
}
