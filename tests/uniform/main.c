/* Calls drawn.ins on a unit square, whose first triangle is below the diagonal. */
#include "drawn.h"

int main(void)
{
    const double positions[] = {0, 0, 1, 0, 1, 1, 0, 1};
    const int32_t corners[] = {0, 1, 2, 0, 2, 3};
    uint8_t flat[4 * 6 * 3], turned[4 * 6 * 3];
    double total = 0;
    return drawn(positions, corners, flat, turned, &total, 4, 2, NULL);
}
