/* An assertion that NDEBUG cannot turn off. */
#ifndef DSLGEN_TESTS_SUPPORT_CHECK_H
#define DSLGEN_TESTS_SUPPORT_CHECK_H

#include <stdio.h>
#include <stdlib.h>

#define CHECK(condition) ((condition) ? (void)0 : check_failed(__FILE__, __LINE__, #condition))

__attribute__((noreturn)) static void check_failed(const char *file, int line, const char *text)
{
    (void)fprintf(stderr, "%s:%d: failed: %s\n", file, line, text);
    _Exit(EXIT_FAILURE);
}

#endif
