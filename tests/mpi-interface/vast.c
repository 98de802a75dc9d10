/* On two ranks, collects and then deals out a block of more than 2^31 bytes. */
#include "vast.h"
#include "../support/check.h"

int main(void)
{
    const ptrdiff_t n = ((ptrdiff_t)1 << 32) + 1000;
    int rank;
    int64_t count = 0;
    MPI_Init(NULL, NULL);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    uint8_t *a = rank == 0 ? malloc((size_t)n) : NULL;
    CHECK(ramp(a, n, NULL) == DSLGEN_OK);
    for (ptrdiff_t i = 0; a && i < n; i++)
        CHECK(a[i] == i % 251);
    CHECK(rises(a, &count, n, NULL) == DSLGEN_OK);
    CHECK(rank > 0 || count == n - 1 - (n - 1) / 251);
    free(a);
    MPI_Finalize();
    return 0;
}
