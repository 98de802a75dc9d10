/* Replaces the weak function of Halide's runtime, which aborts. The pipeline returns a code. */
#include <stdio.h>

void halide_error(void *context, const char *message)
{
    (void)context;
    fprintf(stderr, "Halide: %s\n", message);
}
