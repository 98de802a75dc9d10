/* Kernels with the faults that the emulation of CUDA must catch. `faults NAME` commits one, and
   `faults none` takes the same steps without any. */
#include <cuda_runtime.h>
#include <stdio.h>
#include <string.h>

enum { THREADS = 64 };

/* Each thread takes the value of its left neighbour. */
static __global__ void rotate(int *a, int waiting)
{
    __shared__ int tile[THREADS];
    tile[threadIdx.x] = (int)threadIdx.x + 1;
    if ((int)threadIdx.x < waiting)
        __syncthreads();
    a[threadIdx.x] = tile[(threadIdx.x + THREADS - 1) % THREADS];
}

static __global__ void store(int *a, int at)
{
    a[at] = 1;
}

static __global__ void load(int *a, int at)
{
    a[0] = a[at];
}

static __global__ void store_four(int *a, int at)
{
    *(int4 *)(a + at) = make_int4(1, 2, 3, 4);
}

static void launch(void (*kernel)(int *, int), int *a, int number)
{
    void *arguments[] = {&a, &number};
    cudaLaunchKernel(kernel, dim3(1), dim3(THREADS), arguments, 0, cudaStreamPerThread);
}

int main(int, char **words)
{
    const auto is = [&](const char *fault) { return strcmp(words[1], fault) == 0; };
    int host[THREADS], *a, *b;
    cudaMalloc((void **)&a, sizeof host);
    cudaMalloc((void **)&b, sizeof host);

    launch(rotate, is("host-pointer") ? host : a,
           is("no-barrier") ? 0 : is("divergent-barrier") ? THREADS / 2 : THREADS);
    cudaMemcpyAsync(host, a, sizeof host + is("long-copy"), cudaMemcpyDeviceToHost,
                    cudaStreamPerThread);
    for (int k = 0; k < THREADS; k++)
        if (host[(k + 1) % THREADS] != k + 1)
            return fputs("a wrong result\n", stderr), 1;

    /* `a` starts at a guard page, and `b` ends at one. */
    launch(store, a, THREADS - 1 + is("write-after"));
    launch(store, b, -is("write-before"));
    launch(load, b, THREADS - 1 + is("read-after"));
    launch(load, a, -is("read-before"));
    launch(store_four, a, 4 + is("misaligned"));
    if (is("host-access"))
        *(volatile int *)a = 0;
    if (!is("early-free"))
        cudaStreamSynchronize(cudaStreamPerThread);
    cudaFree(a);
    cudaFree(b);
    return 0;
}
