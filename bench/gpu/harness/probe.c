/* Names the device, or fails if there is none. */
#include "device.h"

int main(void)
{
    device_describe(device_open());
    return 0;
}
