/* device.h for OpenCL. */
#include "device.h"

#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <stdio.h>
#include <stdlib.h>

enum { MOST = 32, LONGEST_TEXT = 1024 };

static void require(cl_int error, const char *what)
{
    if (error != CL_SUCCESS) {
        fprintf(stderr, "cannot %s: OpenCL error %d\n", what, (int)error);
        exit(EXIT_FAILURE);
    }
}

static cl_uint list_devices(cl_device_id devices[MOST])
{
    cl_platform_id platforms[MOST];
    cl_uint platform_count = 0, count = 0;
    require(clGetPlatformIDs(MOST, platforms, &platform_count), "find a platform");
    for (cl_uint k = 0; k < platform_count && k < MOST && count < MOST; k++) {
        cl_uint more = 0;
        if (clGetDeviceIDs(platforms[k], CL_DEVICE_TYPE_ALL, MOST - count, devices + count,
                           &more) == CL_SUCCESS)
            count += more;
    }
    return count < MOST ? count : MOST;
}

static void ask_device(cl_device_id device, cl_device_info what, size_t size, void *answer)
{
    require(clGetDeviceInfo(device, what, size, answer, NULL), "ask about the device");
}

static void ask_queue(void *queue, cl_command_queue_info what, size_t size, void *answer)
{
    require(clGetCommandQueueInfo(queue, what, size, answer, NULL), "ask about the queue");
}

static int is_gpu(cl_device_id device)
{
    cl_device_type type = 0;
    ask_device(device, CL_DEVICE_TYPE, sizeof type, &type);
    return (type & CL_DEVICE_TYPE_GPU) != 0;
}

/* The one that DSLGEN_DEVICE numbers; or the first GPU; or the first of all. */
static cl_device_id choose_device(void)
{
    cl_device_id devices[MOST] = {NULL};
    const cl_uint count = list_devices(devices);
    const char *wanted = getenv("DSLGEN_DEVICE");
    char *end = NULL;
    const unsigned long number = wanted && *wanted ? strtoul(wanted, &end, 10) : 0;
    if (number >= count || (end && *end))
        require(CL_DEVICE_NOT_FOUND, "find a device");
    for (cl_uint k = 0; !end && k < count; k++)
        if (is_gpu(devices[k]))
            return devices[k];
    return devices[number];
}

void *device_open(void)
{
    cl_device_id device = choose_device();
    cl_int error = CL_SUCCESS;
    cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, &error);
    require(error, "make a context");
    cl_command_queue queue = clCreateCommandQueue(context, device, 0, &error);
    require(error, "make a queue");
    return queue;
}

void device_describe(void *queue)
{
    cl_device_id device = NULL;
    char name[LONGEST_TEXT], version[LONGEST_TEXT], driver[LONGEST_TEXT];
    ask_queue(queue, CL_QUEUE_DEVICE, sizeof device, &device);
    ask_device(device, CL_DEVICE_NAME, sizeof name, name);
    ask_device(device, CL_DEVICE_VERSION, sizeof version, version);
    ask_device(device, CL_DRIVER_VERSION, sizeof driver, driver);
    printf("Device: %s%s, %s, driver %s\n", name, is_gpu(device) ? "" : " (not a GPU)", version,
           driver);
}

void *device_allocate(void *queue, size_t bytes)
{
    cl_context context = NULL;
    cl_int error = CL_SUCCESS;
    ask_queue(queue, CL_QUEUE_CONTEXT, sizeof context, &context);
    cl_mem memory = clCreateBuffer(context, CL_MEM_READ_WRITE, bytes, NULL, &error);
    require(error, "allocate");
    return memory;
}

void device_write(void *queue, device_place to, const void *from, size_t bytes)
{
    require(clEnqueueWriteBuffer(queue, to.memory, CL_TRUE, to.offset, bytes, from, 0, NULL, NULL),
            "write to the device");
}

void device_read(void *queue, void *to, device_place from, size_t bytes)
{
    require(clEnqueueReadBuffer(queue, from.memory, CL_TRUE, from.offset, bytes, to, 0, NULL, NULL),
            "read from the device");
}

void device_wait(void *queue)
{
    require(clFinish(queue), "finish the work");
}

void device_copy(void *queue, device_place to, device_place from, size_t bytes)
{
    require(clEnqueueCopyBuffer(queue, from.memory, to.memory, from.offset, to.offset, bytes, 0,
                                NULL, NULL),
            "copy");
}
