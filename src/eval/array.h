/* A dense array in memory, in row-major order. A scalar has rank 0. */
#ifndef DSLGEN_EVAL_ARRAY_H
#define DSLGEN_EVAL_ARRAY_H

#include "eval/doubt.h"

/* A stretch of a file that holds the elements of an array, with no gaps. */
typedef struct {
    const char *path;
    int64_t offset;
    word stored;     /* the type in the file, which for an input may be another */
    bool is_swapped; /* the order of each element's bytes is not this machine's */
    bool is_fortran; /* the first axis is the fastest */
} array_region;

typedef struct {
    word type;
    int rank;
    int64_t extents[HIGHEST_RANK];
    int64_t count;              /* of elements */
    void *data;                 /* in the C type of `type` */
    doubt *doubts;              /* for each element, where it matters; NULL if it does for none */
    bool has_rows_in_doubt;     /* its first extent hangs on a test that rounding could turn */
    const array_region *region; /* in place of `data`, for the ranks of a cluster; or NULL */
} array;

/* A new array of zeros. Fails if it is too large for memory. */
array *array_new(word type, int rank, const int64_t *extents);

/* The same with no data. */
array *array_shaped(word type, int rank, const int64_t *extents);

/* A new one like `a`, with another first extent; in the same region, if `a` is in one. */
array *array_with_rows(const array *a, int64_t rows);

size_t array_bytes(const array *a);
scalar array_get(const array *a, int64_t position);

/* `value` must be one that the array's type can hold. */
void array_set(array *a, int64_t position, scalar value);

/* NULL stands for a doubt that does not matter. */
static inline const doubt *array_doubt(const array *a, int64_t position)
{
    return a->doubts && doubt_matters(&a->doubts[position]) ? &a->doubts[position] : NULL;
}

void array_set_doubt(array *a, int64_t position, const doubt *d);

#endif
