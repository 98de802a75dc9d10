#include "highest.h"
#include "rugged.h"

#include <stdio.h>

enum { POINTS = 6 };

int main(void)
{
    const uint8_t height[POINTS] = {1, 2, 4, 8, 16, 32};
    uint8_t rise[POINTS];
    uint8_t top;
    if (rugged(height, rise, POINTS, NULL) != DSLGEN_OK ||
        highest(height, &top, POINTS, NULL) != DSLGEN_OK)
        return 1;
    printf("top %d, rises", top);
    for (int i = 0; i < POINTS; i++)
        printf(" %d", rise[i]);
    printf("\n");
    return 0;
}
