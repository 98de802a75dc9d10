/* Compares the kernels of kernels.ins with qsort, on keys of many patterns, at sizes that threads
   split. The argument is the number of trials. */
#include "sobel.h" /* for dslgen_options */

#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int in_order(const int64_t *key, ptrdiff_t key_stride, int64_t *order, ptrdiff_t n, ptrdiff_t k,
             const dslgen_options *options);
int leading(const int64_t *key, ptrdiff_t key_stride, int64_t *order, ptrdiff_t n, ptrdiff_t k,
            ptrdiff_t wanted, const dslgen_options *options);
int in_batches(const int64_t *key, ptrdiff_t key_stride0, ptrdiff_t key_stride1, int64_t *order,
               ptrdiff_t order_stride, ptrdiff_t batches, ptrdiff_t n, ptrdiff_t k,
               const dslgen_options *options);
int joined(const int64_t *left, ptrdiff_t left_stride, const uint8_t *left_mask,
           const int64_t *right, ptrdiff_t right_stride, const uint8_t *right_mask, int64_t *pairs,
           ptrdiff_t pairs_capacity, ptrdiff_t *pairs_count, int64_t *first, ptrdiff_t m,
           ptrdiff_t k, ptrdiff_t n, const dslgen_options *options);
int numbered(const int64_t *key, ptrdiff_t key_stride, const uint8_t *mask, int64_t *rows,
             ptrdiff_t rows_capacity, ptrdiff_t *rows_count, int64_t *numbers, ptrdiff_t n,
             ptrdiff_t k, const dslgen_options *options);
int numbers_in_order(const int64_t *a, uint8_t down, int64_t *whole, float *floats, ptrdiff_t n,
                     ptrdiff_t wanted, const dslgen_options *options);
int bytes_in_order(const int64_t *a, uint8_t down, uint8_t *whole, int8_t *few, ptrdiff_t n,
                   ptrdiff_t wanted, const dslgen_options *options);
int bytes_numbered(const uint8_t *key, ptrdiff_t key_stride, int64_t *numbers, ptrdiff_t n,
                   ptrdiff_t k, const dslgen_options *options);

enum { PATTERNS = 10, MOST_PAIRS = 1 << 20 };

typedef struct {
    ptrdiff_t rows, columns;
    int64_t *keys;
    uint8_t *mask;
} table;

static uint64_t state = 1;
static int trial;

static uint64_t draw(void)
{
    uint64_t x = state += UINT64_C(0x9E3779B97F4A7C15);
    x = (x ^ x >> 30) * UINT64_C(0xBF58476D1CE4E5B9);
    x = (x ^ x >> 27) * UINT64_C(0x94D049BB133111EB);
    return x ^ x >> 31;
}

static ptrdiff_t below(ptrdiff_t limit)
{
    return (ptrdiff_t)(draw() % (uint64_t)limit);
}

static void expect(bool holds, const char *what)
{
    if (holds)
        return;
    fprintf(stderr, "trial %d: %s\n", trial, what);
    exit(1);
}

static int64_t *words(ptrdiff_t count)
{
    return malloc((size_t)count * sizeof(int64_t) + 1);
}

static int64_t key_of(int pattern, ptrdiff_t row, ptrdiff_t rows)
{
    switch (pattern) {
    case 0: return 7;
    case 1: return below(3) - 1;
    case 2: return row;
    case 3: return -row / 3;
    case 4: return below(rows);
    case 5: return (int64_t)((uint64_t)below(rows) << 44);
    case 6: return (int64_t)draw();
    case 7: return below(50) ? below(rows) : below(2) ? INT64_MAX : INT64_MIN;
    case 8: return row % (rows / 1024 + 8) ? rows + row : row; /* misleads a sample */
    default: return (int64_t)(draw() >> below(64));
    }
}

static table new_table(ptrdiff_t rows, ptrdiff_t columns, const int *patterns)
{
    table t = {rows, columns, words(rows * columns), malloc((size_t)rows + 1)};
    ptrdiff_t sparsity = below(2) ? 1 : 1 + below(9);
    for (ptrdiff_t row = 0; row < rows; row++) {
        t.mask[row] = below(sparsity) ? 0 : (uint8_t)(1 + below(255));
        for (ptrdiff_t c = 0; c < columns; c++)
            t.keys[row * columns + c] = key_of(patterns[c], row, rows);
    }
    return t;
}

static int compare_keys(const table *a, int64_t i, const table *b, int64_t j)
{
    for (ptrdiff_t c = 0; c < a->columns; c++) {
        int64_t x = a->keys[i * a->columns + c], y = b->keys[j * b->columns + c];
        if (x != y)
            return x < y ? -1 : 1;
    }
    return 0;
}

static const table *being_sorted;

static int compare_rows(const void *a, const void *b)
{
    int64_t i = *(const int64_t *)a, j = *(const int64_t *)b;
    int sign = compare_keys(being_sorted, i, being_sorted, j);
    return sign ? sign : (i > j) - (i < j);
}

/* Lists the rows in order, all or only those that pass the mask, and counts them. */
static ptrdiff_t sort_rows(int64_t *order, const table *t, bool is_masked)
{
    ptrdiff_t count = 0;
    for (ptrdiff_t row = 0; row < t->rows; row++)
        if (!is_masked || t->mask[row])
            order[count++] = row;
    being_sorted = t;
    qsort(order, (size_t)count, sizeof *order, compare_rows);
    return count;
}

static void try_sorts(const table *t, const dslgen_options *options)
{
    ptrdiff_t n = t->rows, k = t->columns, wanted = n ? below(1 + n / (1 + below(30))) : 0;
    int64_t *right = words(n), *order = words(n);
    sort_rows(right, t, false);
    expect(!in_order(t->keys, k, order, n, k, options), "argsort fails");
    expect(!memcmp(order, right, (size_t)n * sizeof *order), "argsort");
    memset(order, 0, (size_t)n * sizeof *order);
    expect(!leading(t->keys, k, order, n, k, wanted, options), "a partial sort fails");
    expect(!memcmp(order, right, (size_t)wanted * sizeof *order), "the leading rows");
    ptrdiff_t length = 1 + below(1 + (n >> below(12))), batches = n / length;
    expect(!in_batches(t->keys, length * k, k, order, length, batches, length, k, options),
           "a sort of batches fails");
    for (ptrdiff_t b = 0; b < batches; b++) {
        sort_rows(right, &(table){length, k, t->keys + b * length * k, NULL}, false);
        expect(!memcmp(order + b * length, right, (size_t)length * sizeof *order), "a batch");
    }
    free(right);
    free(order);
}

static int64_t clamped(int64_t x, int64_t low, int64_t high)
{
    return x < low ? low : x > high ? high : x;
}

static void try_values(const table *t, const dslgen_options *options)
{
    ptrdiff_t n = t->rows, wanted = below(1 + n / (1 + below(30)));
    int64_t *order = words(n), *whole = words(n);
    float *floats = (float *)words(wanted);
    uint8_t down = (uint8_t)below(2);
    sort_rows(order, t, false);
    expect(!numbers_in_order(t->keys, down, whole, floats, n, wanted, options), "sort fails");
    uint8_t *bytes = malloc((size_t)n + 1);
    int8_t *few = malloc((size_t)wanted + 1);
    expect(!bytes_in_order(t->keys, down, bytes, few, n, wanted, options), "sorting bytes fails");
    for (ptrdiff_t at = 0; at < n; at++) {
        int64_t right = t->keys[order[down ? n - 1 - at : at]];
        expect(bytes[at] == clamped(right, 0, 255), "a sorted byte");
        expect(at >= wanted || few[at] == clamped(right, -128, 127), "a leading byte");
        expect(whole[at] == right, "a sorted integer");
        expect(at >= wanted || floats[at] == (float)right, "a leading float");
    }
    free(order);
    free(whole);
    free(floats);
    free(bytes);
    free(few);
}

static void try_numbers(const table *t, const dslgen_options *options)
{
    ptrdiff_t n = t->rows, k = t->columns, count = 0, distinct = 0;
    int64_t *order = words(n), *rows = words(n), *numbers = words(n);
    ptrdiff_t passing = sort_rows(order, t, true);
    expect(!numbered(t->keys, k, t->mask, rows, n, &count, numbers, n, k, options),
           "numbering fails");
    for (ptrdiff_t at = 0; at < passing; at++) {
        if (at == 0 || compare_keys(t, order[at - 1], t, order[at]))
            expect(distinct < count && rows[distinct++] == order[at], "a distinct row");
        expect(numbers[order[at]] == distinct - 1, "a group's number");
    }
    expect(count == distinct, "the number of distinct rows");
    for (ptrdiff_t row = 0; row < n; row++)
        expect(t->mask[row] || numbers[row] == -1, "the number of a masked row");
    free(order);
    free(rows);
    free(numbers);
}

/* Rows of any length, which differ in a few bytes. */
static void try_text(ptrdiff_t n, const dslgen_options *options)
{
    ptrdiff_t k = below(20), stride = k + below(2);
    table t = {n, k, words(n * k), NULL};
    uint8_t *text = malloc((size_t)(n * stride) + 1);
    for (ptrdiff_t at = 0; at < n * stride; at++) {
        text[at] = at % stride < k && below(k + 1) ? 'a' : (uint8_t)below(2);
        if (at % stride < k)
            t.keys[at / stride * k + at % stride] = text[at];
    }
    int64_t *order = words(n), *numbers = words(n), number = -1;
    sort_rows(order, &t, false);
    expect(!bytes_numbered(text, stride, numbers, n, k, options), "numbering text fails");
    for (ptrdiff_t at = 0; at < n; at++) {
        number += at == 0 || compare_keys(&t, order[at - 1], &t, order[at]);
        expect(numbers[order[at]] == number, "a text's number");
    }
    free(t.keys);
    free(text);
    free(order);
    free(numbers);
}

/* How many of the sorted rows of `right` compare with the left row as less than `sign`. */
static ptrdiff_t search(const table *right, const int64_t *order, ptrdiff_t count,
                        const table *left, int64_t row, int sign)
{
    ptrdiff_t low = 0;
    while (low < count) {
        ptrdiff_t middle = (low + count) / 2;
        if (compare_keys(right, order[middle], left, row) < sign)
            low = middle + 1;
        else
            count = middle;
    }
    return low;
}

/* Rows of the left table are masked out once there are enough pairs. */
static void try_join(table *left, const table *right, const dslgen_options *options)
{
    ptrdiff_t m = left->rows, n = right->rows, k = left->columns, count = 0, expected = 0;
    int64_t *order = words(n), *first = words(m), *ranges = words(2 * m);
    ptrdiff_t passing = sort_rows(order, right, true);
    for (ptrdiff_t row = 0; row < m; row++) {
        if (n && below(2))
            memcpy(left->keys + row * k, right->keys + below(n) * k, (size_t)k * sizeof(int64_t));
        int64_t *range = ranges + 2 * row;
        range[0] = search(right, order, passing, left, row, 0);
        range[1] = search(right, order, passing, left, row, 1);
        if (expected + range[1] - range[0] > MOST_PAIRS)
            left->mask[row] = 0;
        range[1] = left->mask[row] ? range[1] : range[0];
        expected += (ptrdiff_t)(range[1] - range[0]);
    }
    int64_t *pairs = words(2 * expected), *pair = pairs;
    expect(!joined(left->keys, k, left->mask, right->keys, k, right->mask, pairs, expected, &count,
                   first, m, k, n, options),
           "a join fails");
    expect(count == expected, "the number of pairs");
    for (ptrdiff_t row = 0; row < m; row++) {
        const int64_t *range = ranges + 2 * row;
        expect(first[row] == (range[0] < range[1] ? order[range[0]] : -1), "a look-up");
        for (int64_t at = range[0]; at < range[1]; at++, pair += 2)
            expect(pair[0] == row && pair[1] == order[at], "a pair");
    }
    free(order);
    free(first);
    free(ranges);
    free(pairs);
}

static ptrdiff_t some_rows(void)
{
    return below(trial % 50 == 49 ? 150000 : (ptrdiff_t)2 << below(12));
}

int main(int argc, char **argv)
{
    for (trial = 0; argc == 2 && trial < strtol(argv[1], NULL, 10); trial++) {
        dslgen_options options = {0};
        options.threads = 1 + (int)below(trial % 10 ? 4 : 20);
        options.slice_size = below(3) ? 1 + below(100) : 0;
        int patterns[4];
        for (int c = 0; c < 4; c++)
            patterns[c] = (int)below(PATTERNS);
        ptrdiff_t columns = below(2) ? 1 : below(5);
        table a = new_table(some_rows(), columns, patterns);
        table b = new_table(some_rows(), columns, patterns);
        try_sorts(&a, &options);
        if (columns == 1)
            try_values(&a, &options);
        try_numbers(&a, &options);
        try_text(a.rows % 5000, &options);
        try_join(&a, &b, &options);
        free(a.keys);
        free(a.mask);
        free(b.keys);
        free(b.mask);
    }
    return trial == 0;
}
