/* unload LIBRARY [threads-end]: loads a shared library that holds sobel, calls it and unloads it at
   once, many times. This program does not itself link the threading library. */
#include "system.h"

#include "kernels.h"

#include <string.h>

int main(int count, char **arguments)
{
    static uint8_t picture[M * N], expected[M * N], found[M * N];
    CHECK(count > 1);
    fail_if_hung();
    for (uint32_t at = 0; at < M * N; at++)
        picture[at] = (uint8_t)(at * at * 2654435761U >> 27);
    const int before = threads_in_process();
    for (int round = 0; round < 30; round++) {
        void *library = LOAD(arguments[1]);
        CHECK(library != NULL);
        kernel *loaded = (kernel *)FUNCTION(library, "sobel");
        CHECK(loaded != NULL);
        const dslgen_options options = {.threads = 1 + round % 4, .slice_size = 3};
        memset(found, 0x5A, sizeof found);
        CHECK(loaded(picture, N, round ? found : expected, N, M, N, &options) == DSLGEN_OK);
        UNLOAD(library, arguments[1]);
        CHECK(round == 0 || memcmp(found, expected, sizeof found) == 0);
        doze(); /* a thread that is left in unloaded code has time to crash */
    }
    while (count > 2 && threads_in_process() > before)
        doze();
    return 0;
}
