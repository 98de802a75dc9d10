/* The emulated device: its memory, and the fibres that run its threads. */
#define _DEFAULT_SOURCE
#include "cuda_runtime_api.h"

#include <pthread.h>
#include <signal.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <ucontext.h>
#include <unistd.h>

enum { PAGE = 1 << 16, ALIGNMENT = 16, GARBAGE = 0xCD, MOST_ALLOCATIONS = 4096 };
enum { MOST_THREADS = 1024, STACK_BYTES = 1 << 18, MOST_BLOCKS_DOWN = 65535 };

emulated_cuda_state emulated_cuda;
emulated_index threadIdx, blockIdx;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static _Thread_local cudaError_t last_error;
static _Thread_local int has_queued; /* since the last wait */

static void require(int holds, const char *what)
{
    if (!holds) {
        fprintf(stderr, "emulated CUDA: %s\n", what);
        abort();
    }
}

/* Each call takes the device, and learns whether it is to fail. */
static cudaError_t enter(const cudaStream_t *stream)
{
    pthread_mutex_lock(&lock);
    require(!stream || !emulated_cuda.stream || *stream == emulated_cuda.stream,
            "work was queued on another stream");
    return ++emulated_cuda.calls == emulated_cuda.failing_call ? emulated_cuda.failure
                                                               : cudaSuccess;
}

static cudaError_t leave(cudaError_t error)
{
    pthread_mutex_unlock(&lock);
    last_error = error == cudaSuccess ? last_error : error;
    return error;
}

cudaError_t cudaGetLastError(void)
{
    const cudaError_t error = last_error;
    last_error = cudaSuccess;
    return error;
}

cudaError_t cudaGetDevice(int *device)
{
    *device = emulated_cuda.device;
    return leave(enter(NULL));
}

cudaError_t cudaGetDeviceCount(int *count)
{
    *count = 1 + emulated_cuda.more_devices;
    return leave(enter(NULL));
}

cudaError_t cudaSetDevice(int device)
{
    require(device >= 0 && device <= emulated_cuda.more_devices, "no such device");
    emulated_cuda.device = device;
    return leave(enter(NULL));
}

cudaError_t cudaDeviceGetAttribute(int *value, enum cudaDeviceAttr attribute, int device)
{
    require(attribute == cudaDevAttrMemoryPoolsSupported && device == emulated_cuda.device,
            "no such attribute");
    *value = !emulated_cuda.lacks_pools;
    return leave(enter(NULL));
}

cudaError_t cudaStreamSynchronize(cudaStream_t stream)
{
    const cudaError_t error = enter(&stream);
    emulated_cuda.waits++;
    has_queued = 0;
    return leave(error);
}

/* Memory. By turns, an allocation starts just after a guard page or ends just before one. The rest
   of its pages must stay as they were. */

typedef struct {
    char *pages, *start; /* the first is after the guard */
    size_t usable, bytes;
} allocation;

static allocation allocations[MOST_ALLOCATIONS];

static void protect_all(int protection)
{
    for (const allocation *a = allocations; a < allocations + emulated_cuda.live_allocations; a++)
        require(mprotect(a->pages, a->usable, protection) == 0, "cannot protect memory");
}

/* The one that holds the `bytes` from `pointer` on; or NULL. */
static allocation *holder_of(const void *pointer, size_t bytes)
{
    for (allocation *a = allocations; a < allocations + emulated_cuda.live_allocations; a++) {
        const size_t offset = (uintptr_t)pointer - (uintptr_t)a->start;
        if (offset <= a->bytes && bytes <= a->bytes - offset)
            return a;
    }
    return NULL;
}

/* It then faults again, with no handler. */
static void report_fault(int number)
{
    static const char text[] = "emulated CUDA: code touched memory that is out of its reach\n";
    if (write(STDERR_FILENO, text, sizeof text - 1) < 0)
        _exit(EXIT_FAILURE);
    signal(number, SIG_DFL);
}

static int is_garbage(const char *from, const char *to)
{
    return from == to ||
           ((unsigned char)*from == GARBAGE && !memcmp(from, from + 1, (size_t)(to - from - 1)));
}

static cudaError_t allocate(void **memory, size_t bytes)
{
    const size_t largest = (size_t)16 << 30, most_spoilt = 1 << 24;
    const size_t usable = (bytes / PAGE + 1) * PAGE;
    if (emulated_cuda.lacks_memory || bytes > largest ||
        emulated_cuda.live_allocations == MOST_ALLOCATIONS)
        return cudaErrorMemoryAllocation;
    char *pages = mmap(NULL, usable + PAGE + PAGE, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (pages == MAP_FAILED)
        return cudaErrorMemoryAllocation;
    if (!emulated_cuda.allocations)
        signal(SIGSEGV, report_fault);
    allocation *a = &allocations[emulated_cuda.live_allocations++];
    *a = (allocation){pages + PAGE, pages + PAGE, usable, bytes};
    if (emulated_cuda.allocations++ % 2)
        a->start += (usable - bytes) / ALIGNMENT * ALIGNMENT;
    require(mprotect(a->pages, usable, PROT_READ | PROT_WRITE) == 0, "cannot open memory");
    memset(a->pages, GARBAGE, usable < most_spoilt ? usable : most_spoilt);
    memset(a->pages + usable - PAGE, GARBAGE, PAGE);
    protect_all(PROT_NONE);
    emulated_cuda.live_bytes += bytes;
    if (emulated_cuda.live_bytes > emulated_cuda.most_bytes)
        emulated_cuda.most_bytes = emulated_cuda.live_bytes;
    *memory = a->start;
    return cudaSuccess;
}

static cudaError_t release(void *memory)
{
    allocation *a = holder_of(memory, 0);
    require(a && a->start == memory, "what was freed is no allocation");
    require(mprotect(a->pages, a->usable, PROT_READ) == 0, "cannot open memory");
    require(is_garbage(a->pages, a->start) && is_garbage(a->start + a->bytes, a->pages + a->usable),
            "a write left its allocation");
    munmap(a->pages - PAGE, a->usable + PAGE + PAGE);
    emulated_cuda.live_bytes -= a->bytes;
    *a = allocations[--emulated_cuda.live_allocations];
    return cudaSuccess;
}

static cudaError_t enter_pool(const cudaStream_t *stream)
{
    const cudaError_t error = enter(stream);
    return emulated_cuda.lacks_pools && !error ? cudaErrorNotSupported : error;
}

cudaError_t cudaMalloc(void **memory, size_t bytes)
{
    const cudaError_t error = enter(NULL);
    return leave(error ? error : allocate(memory, bytes));
}

cudaError_t cudaMallocAsync(void **memory, size_t bytes, cudaStream_t stream)
{
    const cudaError_t error = enter_pool(&stream);
    return leave(error ? error : allocate(memory, bytes));
}

/* It need not wait for what is queued. It may report an earlier failure, but it frees the memory
   all the same. */
cudaError_t cudaFree(void *memory)
{
    const cudaError_t error = enter(NULL);
    require(!has_queued, "memory was freed while work was queued");
    release(memory);
    return leave(error);
}

cudaError_t cudaFreeAsync(void *memory, cudaStream_t stream)
{
    const cudaError_t error = enter_pool(&stream);
    return leave(error ? error : release(memory));
}

static void check_side(const void *pointer, size_t bytes, int is_device)
{
    require(!is_device || holder_of(pointer, bytes), "a copy is not within device memory");
    require(is_device || !holder_of(pointer, 1), "a copy takes device memory for the host's");
}

cudaError_t cudaMemcpy2DAsync(void *to, size_t to_pitch, const void *from, size_t from_pitch,
                              size_t width, size_t rows, enum cudaMemcpyKind kind,
                              cudaStream_t stream)
{
    const cudaError_t error = enter(&stream);
    if (error || !rows || !width)
        return leave(error);
    require(width <= to_pitch && width <= from_pitch, "a pitch is less than the width");
    require(rows == 1 || (to_pitch | from_pitch) <= INT32_MAX, "a pitch is too large");
    check_side(to, (rows - 1) * to_pitch + width, kind != cudaMemcpyDeviceToHost);
    check_side(from, (rows - 1) * from_pitch + width, kind != cudaMemcpyHostToDevice);
    emulated_cuda.copies++;
    emulated_cuda.bytes_to_host += kind == cudaMemcpyDeviceToHost ? rows * width : 0;
    has_queued = 1;
    protect_all(PROT_READ | PROT_WRITE);
    for (size_t k = 0; k < rows; k++)
        memcpy((char *)to + k * to_pitch, (const char *)from + k * from_pitch, width);
    protect_all(PROT_NONE);
    return leave(cudaSuccess);
}

cudaError_t cudaMemcpyAsync(void *to, const void *from, size_t bytes, enum cudaMemcpyKind kind,
                            cudaStream_t stream)
{
    return cudaMemcpy2DAsync(to, bytes, from, bytes, bytes, 1, kind, stream);
}

/* An array with no elements may be NULL. */
void emulated_check_pointer(const void *pointer)
{
    pthread_mutex_lock(&lock);
    require(!pointer || holder_of(pointer, 0), "a kernel was given a host pointer");
    pthread_mutex_unlock(&lock);
}

/* Fibres. Each is started once by setcontext, which is too slow for every switch. */

#define UNWATCHED __attribute__((noinline, no_sanitize("address")))

typedef struct {
    void *resume[5];
} fibre;

static fibre fibres[MOST_THREADS], scheduler;
static unsigned fibre_count, waiting;
static void (*work)(const void *);
static const void *work_context;

UNWATCHED static void jump(fibre *to)
{
    __builtin_longjmp(to->resume, 1);
}

/* Hidden from the compiler, which would otherwise count on some registers surviving. */
static void (*volatile const jump_to)(fibre *) = jump;

UNWATCHED static void hand_over(fibre *from, fibre *to)
{
    if (!__builtin_setjmp(from->resume))
        jump_to(to);
}

UNWATCHED static void run_fibre(void)
{
    for (fibre *own = &fibres[fibre_count];; work(work_context))
        hand_over(own, &scheduler);
}

UNWATCHED static void add_fibre(void)
{
    static ucontext_t context;
    getcontext(&context);
    context.uc_stack.ss_size = STACK_BYTES;
    context.uc_stack.ss_sp =
        mmap(NULL, STACK_BYTES, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    require(context.uc_stack.ss_sp != MAP_FAILED, "no memory for a stack");
    makecontext(&context, run_fibre, 0);
    if (!__builtin_setjmp(scheduler.resume))
        setcontext(&context);
    fibre_count++;
}

void emulated_barrier(void)
{
    waiting++;
    hand_over(&fibres[threadIdx.x], &scheduler);
}

/* The threads go forwards and backwards by turns, so that a missing barrier shows. */
static void run_block(unsigned threads)
{
    static int is_backwards;
    do {
        waiting = 0;
        is_backwards = !is_backwards;
        for (unsigned k = 0; k < threads; k++) {
            threadIdx.x = is_backwards ? threads - 1 - k : k;
            hand_over(&scheduler, &fibres[threadIdx.x]);
        }
        require(waiting == 0 || waiting == threads, "only some threads reached a barrier");
    } while (waiting);
}

cudaError_t emulated_launch(void (*thread)(const void *), const void *context,
                            emulated_index blocks, emulated_index threads, cudaStream_t stream)
{
    const cudaError_t error = enter(&stream);
    if (error)
        return leave(error);
    if (blocks.x - 1 >= INT32_MAX || blocks.y - 1 >= MOST_BLOCKS_DOWN ||
        blocks.z - 1 >= MOST_BLOCKS_DOWN || threads.x - 1 >= MOST_THREADS)
        return leave(cudaErrorInvalidConfiguration);
    require(threads.y == 1 && threads.z == 1, "only blocks of one dimension are emulated");
    emulated_cuda.launches++;
    has_queued = 1;
    work = thread;
    work_context = context;
    while (fibre_count < threads.x)
        add_fibre();
    protect_all(PROT_READ | PROT_WRITE);
    for (blockIdx.z = 0; blockIdx.z < blocks.z; blockIdx.z++)
        for (blockIdx.y = 0; blockIdx.y < blocks.y; blockIdx.y++)
            for (blockIdx.x = 0; blockIdx.x < blocks.x; blockIdx.x++)
                run_block(threads.x);
    protect_all(PROT_NONE);
    return leave(cudaSuccess);
}
