/* Prints the supports of a kernel's header and those that a file of C mentions, for it to test.

       supports PLATFORM FILE */
#include "frameworks/file.h"
#include "frameworks/generate.h"

#include <stdio.h>
#include <stdlib.h>

static void print_supports(void *context)
{
    char **words = context;
    generate_request request = {.spec = source_from_text("one.ins", "(output x u8) (= x 1)"),
                                .platform = words[0],
                                .home = DSLGEN_SOURCE_DIRECTORY};
    generator *g = generator_new(&request);
    const char *text = text_format("%s%s", generator_header(g), source_read(words[1], NULL)->text);
    fputs(file_of_supports(generator_runner(g), text), stdout);
}

int main(int count, char **words)
{
    memory_start();
    if (count != 3) {
        fputs("usage: supports PLATFORM FILE\n", stderr);
        return 2;
    }
    const char *error = diag_catch(print_supports, words + 1);
    fputs(error ? error : "", stderr);
    return error ? EXIT_FAILURE : EXIT_SUCCESS;
}
