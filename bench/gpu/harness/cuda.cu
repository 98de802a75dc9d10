/* device.h for CUDA. Only nvcc's own runtime has names for errors and devices: the tests' emulator
   does not. */
#include "device.h"

#include <cuda_runtime_api.h>
#include <stdio.h>
#include <stdlib.h>

static void require(cudaError_t error, const char *what)
{
    if (error == cudaSuccess)
        return;
    fprintf(stderr, "cannot %s: CUDA error %d\n", what, (int)error);
#ifdef __NVCC__
    fprintf(stderr, "%s\n", cudaGetErrorString(error));
#endif
    exit(EXIT_FAILURE);
}

static int device_number(void)
{
    int number = 0;
    require(cudaGetDevice(&number), "find a device");
    return number;
}

void *device_open(void)
{
    device_number();
    return cudaStreamPerThread;
}

void device_describe(void *)
{
#ifdef __NVCC__
    cudaDeviceProp device;
    int driver = 0;
    require(cudaGetDeviceProperties(&device, device_number()), "ask about the device");
    require(cudaDriverGetVersion(&driver), "ask about the driver");
    printf("Device: %s, compute capability %d.%d, %d MB of L2, driver for CUDA %d.%d\n",
           device.name, device.major, device.minor, device.l2CacheSize >> 20, driver / 1000,
           driver % 1000 / 10);
#else
    puts("Device: an emulator (not a GPU)");
#endif
}

void *device_allocate(void *, size_t bytes)
{
    void *memory = NULL;
    require(cudaMalloc(&memory, bytes), "allocate");
    return memory;
}

static char *address(device_place place)
{
    return (char *)place.memory + place.offset;
}

static void copy(void *queue, void *to, const void *from, size_t bytes, cudaMemcpyKind way)
{
    require(cudaMemcpyAsync(to, from, bytes, way, (cudaStream_t)queue), "copy");
}

void device_write(void *queue, device_place to, const void *from, size_t bytes)
{
    copy(queue, address(to), from, bytes, cudaMemcpyHostToDevice);
    device_wait(queue);
}

void device_read(void *queue, void *to, device_place from, size_t bytes)
{
    copy(queue, to, address(from), bytes, cudaMemcpyDeviceToHost);
    device_wait(queue);
}

void device_wait(void *queue)
{
    require(cudaStreamSynchronize((cudaStream_t)queue), "finish the work");
}

void device_copy(void *queue, device_place to, device_place from, size_t bytes)
{
    copy(queue, address(to), address(from), bytes, cudaMemcpyDeviceToDevice);
}
