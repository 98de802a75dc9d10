/* What the tests of values and files share: arrays written as text, and tables of outcomes. */
#ifndef DSLGEN_TESTS_ARRAYS_H
#define DSLGEN_TESTS_ARRAYS_H

#include "formats/formats.h"
#include "harness.h"

/* A parameter named x. A positive `last` is its last extent; all others are left open. */
const parameter *declared_as(word type, int rank, int last);

array *array_of(word type, const char *text);

/* Such as "u8 (1 2) 5 6". */
const char *shown(const array *a);

/* The same, then a colon and the changes. */
const char *shown_with_changes(const array *a, const transfer *t);

bool same(const array *a, const array *b);

/* Of the file that `name` would stand for on the command line. */
transfer *transfer_for(const char *name, const parameter *declared);

/* Most tables give one text for each row: the whole result, or "!" and a part of the error. */
typedef struct {
    int row;
    const char *result;
} attempt;

void assert_outcome(void (*body)(void *), int row, const char *expected);

#endif
