/* Stands for a second generated file: linked into the pool's test, and also loaded by it. */
#include "support.h"

void run_in_other_file(int threads, void (*job)(void *, ptrdiff_t), void *data, ptrdiff_t count)
{
    dslgen_pool_run(threads, job, data, count);
}
