/* CUDA's language, as C++ on the CPU. Blocks run one after another, and the threads of a block are
   fibres that take turns at its barriers, so shared memory is static and any sum is atomic. */
#ifndef DSLGEN_TESTS_CUDA_RUNTIME_H
#define DSLGEN_TESTS_CUDA_RUNTIME_H

#include "cuda_runtime_api.h"

#ifdef __cplusplus

#include <utility>

#define __global__
#define __device__
#define __shared__ static
#define __forceinline__ inline
#define __align__(bytes) __attribute__((aligned(bytes)))
#define __launch_bounds__(threads, blocks)
#define __syncthreads() emulated_barrier()

#define rsqrtf(x) (1 / sqrtf(x))
#define __fmul_rn(x, y) ((x) * (y))
#define __dmul_rn(x, y) ((x) * (y))
#define __fdiv_rn(x, y) ((x) / (y))
#define __ddiv_rn(x, y) ((x) / (y))

#define EMULATED_VECTORS(name, type)                                                               \
    struct __attribute__((aligned(2 * sizeof(type)), may_alias)) name##2                           \
    {                                                                                              \
        type x, y;                                                                                 \
    };                                                                                             \
    struct __attribute__((aligned(4 * sizeof(type)), may_alias)) name##4                           \
    {                                                                                              \
        type x, y, z, w;                                                                           \
    };                                                                                             \
    inline name##2 make_##name##2(type x, type y)                                                  \
    {                                                                                              \
        return {x, y};                                                                             \
    }                                                                                              \
    inline name##4 make_##name##4(type x, type y, type z, type w)                                  \
    {                                                                                              \
        return {x, y, z, w};                                                                       \
    }

EMULATED_VECTORS(uchar, unsigned char)
EMULATED_VECTORS(char, signed char)
EMULATED_VECTORS(ushort, unsigned short)
EMULATED_VECTORS(short, short)
EMULATED_VECTORS(uint, unsigned)
EMULATED_VECTORS(int, int)
EMULATED_VECTORS(float, float)

struct longlong3 {
    long long x, y, z;
};

struct dim3 : emulated_index {
    dim3(unsigned across, unsigned down = 1, unsigned deep = 1) : emulated_index{across, down, deep}
    {
    }
};

template <typename T> inline void atomicAdd(T *place, T x)
{
    typedef T aliased __attribute__((may_alias));
    *(aliased *)place += x;
}

/* On a cluster, a kernel's pointers are moved back by the rows that its rank does not hold. */
#ifndef EMULATED_CLUSTER
template <typename T> inline void emulated_check(T *pointer)
{
    emulated_check_pointer(pointer);
}
#endif

template <typename T> inline void emulated_check(T)
{
}

template <typename... T, size_t... K>
cudaError_t emulated_start(void (*kernel)(T...), dim3 blocks, dim3 threads, void **arguments,
                           cudaStream_t stream, std::index_sequence<K...>)
{
    (emulated_check(*(T *)arguments[K]), ...);
    const auto call = [&] { kernel(*(T *)arguments[K]...); };
    return emulated_launch([](const void *own) { (*(const decltype(call) *)own)(); }, &call, blocks,
                           threads, stream);
}

template <typename... T>
cudaError_t cudaLaunchKernel(void (*kernel)(T...), dim3 blocks, dim3 threads, void **arguments,
                             size_t, cudaStream_t stream)
{
    return emulated_start(kernel, blocks, threads, arguments, stream,
                          std::index_sequence_for<T...>());
}

#endif
#endif
