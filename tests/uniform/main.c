/* Calls drawn.ins on a unit square, whose first triangle is below the diagonal. */
#include "sobel.h" /* for the options */

/* The test puts the generated header before this, so that they must agree. */
int drawn(const double *m_positions, const int32_t *m_corners, uint8_t *flat, uint8_t *turned,
          double *total, ptrdiff_t nv, ptrdiff_t nc, const dslgen_options *options);

int main(void)
{
    const double positions[] = {0, 0, 1, 0, 1, 1, 0, 1};
    const int32_t corners[] = {0, 1, 2, 0, 2, 3};
    uint8_t flat[4 * 6 * 3], turned[4 * 6 * 3];
    double total = 0;
    return drawn(positions, corners, flat, turned, &total, 4, 2, NULL);
}
