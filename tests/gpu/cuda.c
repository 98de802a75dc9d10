/* device.h, on the emulation of CUDA. With NO_POOLS set, the device has no memory pools. */
#include "../cuda/cuda_runtime_api.h"
#include "../support/check.h"
#include "kernels.h"

#include <string.h>

const failure device_failures[] = {
    {cudaErrorLaunchFailure, DSLGEN_DEVICE_FAILED},
    {cudaErrorMemoryAllocation, DSLGEN_NO_MEMORY},
    {cudaErrorNoDevice, DSLGEN_NO_DEVICE},
    {cudaErrorNoKernelImageForDevice, DSLGEN_UNFIT_DEVICE},
    {cudaErrorNotSupported, DSLGEN_DEVICE_FAILED},
    {cudaErrorSystemNotReady, DSLGEN_NO_DEVICE},
    {cudaErrorLaunchOutOfResources, DSLGEN_UNFIT_DEVICE},
};
const int device_failure_count = sizeof device_failures / sizeof *device_failures;
const size_t device_most_scratch_offset = 64;
void *device_stream = &device_stream;

void device_open(void)
{
    emulated_cuda.lacks_pools = getenv("NO_POOLS") != NULL;
}

place device_new(size_t bytes)
{
    place p = {NULL, 0};
    CHECK(cudaMalloc(&p.memory, bytes) == cudaSuccess);
    return p;
}

void device_free(place p)
{
    CHECK(cudaStreamSynchronize(device_stream) == cudaSuccess && cudaFree(p.memory) == cudaSuccess);
}

/* A failure that a kernel has reported must not be left for its caller to find. */
static void copy(void *to, const void *from, size_t bytes, enum cudaMemcpyKind kind)
{
    CHECK(cudaGetLastError() == cudaSuccess);
    CHECK(cudaMemcpyAsync(to, from, bytes, kind, device_stream) == cudaSuccess);
    CHECK(cudaStreamSynchronize(device_stream) == cudaSuccess);
}

void device_write(place to, const void *from, size_t bytes)
{
    copy(device_scratch(to), from, bytes, cudaMemcpyHostToDevice);
}

void device_read(void *to, place from, size_t bytes)
{
    copy(to, device_scratch(from), bytes, cudaMemcpyDeviceToHost);
}

void *device_scratch(place p)
{
    return (char *)p.memory + p.offset;
}

counts device_counts(void)
{
    const emulated_cuda_state *e = &emulated_cuda;
    return (counts){e->calls, e->allocations,      e->copies,
                    e->waits, e->live_allocations, e->bytes_to_host};
}

void device_fail(long call, int error)
{
    emulated_cuda.failing_call = call;
    emulated_cuda.failure = (cudaError_t)error;
}

int device_calls_to_free(void)
{
    return emulated_cuda.lacks_pools ? 2 : 1;
}

void device_lack_memory(int lacks)
{
    emulated_cuda.lacks_memory = lacks;
}

void device_confine(int confines)
{
    emulated_cuda.stream = confines ? device_stream : NULL;
}

/* A call that succeeds leaves an earlier error for the caller to find. */
static void earlier_error(void)
{
    int device;
    trial t = trial_small("march");
    device_fail(emulated_cuda.calls + 1, cudaErrorInvalidConfiguration);
    CHECK(cudaGetDevice(&device) == cudaErrorInvalidConfiguration);
    CHECK(trial_from_host(&t, NULL) == DSLGEN_OK);
    CHECK(cudaGetLastError() == cudaErrorInvalidConfiguration);
    trial_free(&t);
}

/* The emulation ends the program. */
static void host_pointers(void)
{
    trial t = trial_small("stencil");
    call_on_device(t.kernel, t.problem, (place){t.before, 0}, (place){t.found, 0}, NULL);
    trial_free(&t);
}

int device_check(const char *name)
{
    device_open();
    if (strcmp(name, "earlier-error") == 0)
        earlier_error();
    else if (strcmp(name, "host-pointers") == 0)
        host_pointers();
    else
        return 0;
    return 1;
}
