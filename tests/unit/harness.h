/* What the unit tests share. A test program defines add_tests; main is here, and has called
   memory_start. Each test runs in a process of its own, in a scratch directory.

   DSLGEN_SOURCE_DIRECTORY, from the build, is the absolute path of the source tree. */
#ifndef DSLGEN_TESTS_HARNESS_H
#define DSLGEN_TESTS_HARNESS_H

#include "sexpr/diag.h"

#include <check.h>

void add_tests(TCase *tests);

#define COUNT_OF(items) ((int)(sizeof(items) / sizeof *(items)))

/* Adds a test that runs once for each row of `table`, with Check's _i as the row. */
#define ADD_TABLE_TEST(tests, test, table) tcase_add_loop_test(tests, test, 0, COUNT_OF(table))

#define ASSERT_CONTAINS(text, part) harness_assert_contains(text, part, __FILE__, __LINE__)

/* body(context) must end in an error whose text contains `part`. */
#define ASSERT_FAILS(body, context, part) ASSERT_CONTAINS(diag_catch(body, (void *)(context)), part)

void harness_assert_contains(const char *text, const char *part, const char *file, int line);

/* The path of a file or directory in the public data that is kept outside the tree. If it is
   absent, says in the log that its tests are skipped, and returns NULL. */
const char *harness_data(const char *name);

#endif
