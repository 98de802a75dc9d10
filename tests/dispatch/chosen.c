/* Prints the address of every function that a call of Sobel enters, for a picture of the given
   width. Sobel's file is compiled with -finstrument-functions. */
#include "sobel.h"

#include <stdio.h>
#include <stdlib.h>

enum { WIDEST = 200 };

void __cyg_profile_func_enter(void *function, void *caller)
{
    (void)caller;
    printf("%016llx\n", (unsigned long long)(uintptr_t)function);
}

void __cyg_profile_func_exit(void *function, void *caller)
{
    (void)function, (void)caller;
}

int main(int count, char **words)
{
    static uint8_t a[3][WIDEST], b[3][WIDEST];
    const long width = count == 2 ? strtol(words[1], NULL, 10) : 0;
    return width > WIDEST || sobel(a[0], WIDEST, b[0], WIDEST, 3, width, NULL) != DSLGEN_OK;
}
