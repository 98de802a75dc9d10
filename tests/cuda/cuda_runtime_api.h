/* As much of CUDA's runtime as generated code uses, on the CPU and for tests only.

   It ends the program with a message if a kernel is given a pointer that is not to device memory, a
   copy or a write leaves its allocation, or the threads of a block disagree about a barrier. Device
   memory lies against a guard page, and the host cannot touch it. */
#ifndef DSLGEN_TESTS_CUDA_RUNTIME_API_H
#define DSLGEN_TESTS_CUDA_RUNTIME_API_H

#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef enum {
    cudaSuccess = 0,
    cudaErrorMemoryAllocation = 2,
    cudaErrorInitializationError = 3,
    cudaErrorInvalidConfiguration = 9,
    cudaErrorStubLibrary = 34,
    cudaErrorInsufficientDriver = 35,
    cudaErrorCallRequiresNewerDriver = 36,
    cudaErrorDevicesUnavailable = 46,
    cudaErrorInvalidDeviceFunction = 98,
    cudaErrorNoDevice = 100,
    cudaErrorNoKernelImageForDevice = 209,
    cudaErrorJitCompilerNotFound = 221,
    cudaErrorUnsupportedPtxVersion = 222,
    cudaErrorJitCompilationDisabled = 223,
    cudaErrorLaunchOutOfResources = 701,
    cudaErrorLaunchFailure = 719,
    cudaErrorNotSupported = 801,
    cudaErrorSystemNotReady = 802,
    cudaErrorSystemDriverMismatch = 803,
    cudaErrorCompatNotSupportedOnDevice = 804
} cudaError_t;

enum cudaDeviceAttr { cudaDevAttrMemoryPoolsSupported = 115 };

enum cudaMemcpyKind {
    cudaMemcpyHostToDevice = 1,
    cudaMemcpyDeviceToHost = 2,
    cudaMemcpyDeviceToDevice = 3
};

typedef struct CUstream_st *cudaStream_t;
#define cudaStreamPerThread ((cudaStream_t)2)

cudaError_t cudaGetDevice(int *device);
cudaError_t cudaGetDeviceCount(int *count);
cudaError_t cudaSetDevice(int device);
cudaError_t cudaDeviceGetAttribute(int *value, enum cudaDeviceAttr attribute, int device);
cudaError_t cudaGetLastError(void);
cudaError_t cudaMalloc(void **memory, size_t bytes);
cudaError_t cudaMallocAsync(void **memory, size_t bytes, cudaStream_t stream);
cudaError_t cudaFree(void *memory);
cudaError_t cudaFreeAsync(void *memory, cudaStream_t stream);
cudaError_t cudaMemcpyAsync(void *to, const void *from, size_t bytes, enum cudaMemcpyKind kind,
                            cudaStream_t stream);
cudaError_t cudaMemcpy2DAsync(void *to, size_t to_pitch, const void *from, size_t from_pitch,
                              size_t width, size_t rows, enum cudaMemcpyKind kind,
                              cudaStream_t stream);
cudaError_t cudaStreamSynchronize(cudaStream_t stream);

/* What a test may set and look at. */
typedef struct {
    long calls;        /* that could have failed, so far */
    long failing_call; /* the one of those, from 1, that gives `failure` */
    cudaError_t failure;
    int lacks_pools, lacks_memory;
    int more_devices, device; /* besides the first, all with one memory; and the current one */
    long allocations, live_allocations, copies, launches, waits;
    size_t live_bytes, most_bytes, bytes_to_host;
    cudaStream_t stream; /* if not NULL, all work must be queued on this one */
} emulated_cuda_state;

extern emulated_cuda_state emulated_cuda;

/* For cuda_runtime.h. */

typedef struct {
    unsigned x, y, z;
} emulated_index;

extern emulated_index threadIdx, blockIdx;

void emulated_check_pointer(const void *pointer);
void emulated_barrier(void);
cudaError_t emulated_launch(void (*thread)(const void *), const void *context,
                            emulated_index blocks, emulated_index threads, cudaStream_t stream);

#ifdef __cplusplus
}
#endif

#endif
