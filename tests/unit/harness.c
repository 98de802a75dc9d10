#include "harness.h"

#include "run/files.h"
#include "sexpr/memory.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* Only there to end a test that hangs. */
enum { LONGEST_TEST_SECONDS = 600 };

void harness_assert_contains(const char *text, const char *part, const char *file, int line)
{
    /* Check cannot carry a message of more than a few kilobytes. */
    ck_assert_msg(text && strstr(text, part), "%s:%d: expected \"%s\" in: %.2000s", file, line,
                  part, text ? text : "(no text, or no error)");
}

const char *harness_data(const char *name)
{
    const char *path = text_format("%s/../shared/data/%s", DSLGEN_SOURCE_DIRECTORY, name);
    if (access(path, R_OK) == 0)
        return path;
    printf("SKIP: the tests that read %s\n", path);
    return NULL;
}

static const char *scratch;

static void enter_new_directory(void)
{
    const char *directory = files_make_directory(scratch);
    ck_assert_int_eq(chdir(directory), 0);
}

int main(int count, char **arguments)
{
    memory_start();
    setenv("DSLGEN_CACHE", "off", 1);
    TCase *tests = tcase_create("all");
    tcase_set_timeout(tests, LONGEST_TEST_SECONDS);
    tcase_add_checked_fixture(tests, enter_new_directory, NULL);
    add_tests(tests);
    Suite *suite = suite_create(count ? arguments[0] : "tests");
    suite_add_tcase(suite, tests);

    SRunner *runner = srunner_create(suite);
    scratch = files_make_directory(NULL);
    srunner_run_all(runner, CK_ENV);
    files_remove_directory(scratch);
    bool passed = srunner_ntests_failed(runner) == 0 && srunner_ntests_run(runner) > 0;
    srunner_free(runner);
    return passed ? EXIT_SUCCESS : EXIT_FAILURE;
}
