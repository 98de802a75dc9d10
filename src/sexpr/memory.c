#define _DEFAULT_SOURCE /* NOLINT: for madvise */

#include "sexpr/memory.h"

#include "sexpr/budget.h"
#include "sexpr/diag.h"

#include <gc.h>
#include <gmp.h>
#include <pthread.h>
#include <signal.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

/* AddressSanitizer cannot see overruns of collected objects, so that build uses calloc. */
#ifdef DSLGEN_PLAIN_MALLOC
#define SCANNED(size) listed(size)
#define UNSCANNED(size) listed(size)

static struct {
    void **objects;
    size_t count, capacity;
} made;

static void *listed(size_t size)
{
    if (made.count == made.capacity) {
        size_t capacity = 2 * made.capacity + 1024;
        void **larger = realloc(made.objects, capacity * sizeof *larger);
        if (!larger)
            return NULL;
        made.objects = larger;
        made.capacity = capacity;
    }
    return made.objects[made.count++] = calloc(1, size);
}

void memory_release_all(void)
{
    while (made.count)
        free(made.objects[--made.count]);
}
#else
#define SCANNED(size) scanned(size)
#define UNSCANNED(size) GC_MALLOC_ATOMIC(size)

/* Small objects are taken from the collector a block at a time, which is several times quicker. It
   adds a byte to each, so that a pointer to the end keeps the object alive. */
static void *scanned(size_t size)
{
    enum { GRAIN = 16, CLASSES = 9 };
    static void *spare[CLASSES];
    size_t class = size / GRAIN;
    if (class >= CLASSES)
        return GC_MALLOC(size);
    void *object = spare[class] ? spare[class] : GC_malloc_many((class + 1) * GRAIN - 1);
    if (object) {
        spare[class] = GC_NEXT(object);
        GC_NEXT(object) = NULL;
    }
    return object;
}
#endif

/* Enough to generate an ordinary spec without a collection. Only what is used takes memory. */
enum { FIRST_HEAP_BYTES = 256 << 20 };

enum { LARGE_HEAP_BYTES = 500 << 20 };

static void *checked(void *memory)
{
    if (!memory)
        diag_fail(NULL, "out of memory; try smaller inputs or sizes, or free some");
    return memory;
}

static void owe_for(size_t size)
{
    budget_owe(10 + (size < UINT32_MAX ? (int64_t)size / 2 : UINT32_MAX));
}

void *memory_allocate(size_t count, size_t size)
{
    if (count > 1 && size && count >= SIZE_MAX / size)
        return checked(NULL);
    owe_for(count * size);
    return checked(SCANNED(count && size ? count * size : 1));
}

void *memory_allocate_bytes(size_t size)
{
    owe_for(size);
    return memset(checked(UNSCANNED(size ? size : 1)), 0, size);
}

void *memory_grow(void *items, int count, int *capacity, size_t size)
{
    if (count < *capacity)
        return items;
    *capacity = *capacity ? 2 * *capacity : 4;
    void *larger = memory_allocate((size_t)*capacity, size);
    return count ? memcpy(larger, items, (size_t)count * size) : larger;
}

/* GMP keeps pointers inside its temporary blocks, so they must be scanned. */
static void *gmp_allocate(size_t size)
{
    return memory_allocate(1, size);
}

static void *gmp_reallocate(void *old, size_t old_size, size_t size)
{
    return memcpy(gmp_allocate(size), old, old_size < size ? old_size : size);
}

static void gmp_release(void *memory, size_t size)
{
    (void)memory;
    (void)size;
}

/* In a large heap, memory matters more than the time that collecting takes. */
static void GC_CALLBACK heap_resized(GC_word bytes)
{
    if (bytes > LARGE_HEAP_BYTES)
        GC_set_free_space_divisor(5);
}

/* Faults on small pages take a third of a short run. A block as large as the heap shows where it
 * is. */
static void prefer_huge_pages(void)
{
#ifdef MADV_HUGEPAGE
    enum { HUGE_PAGE = 2 << 20, SIZE = FIRST_HEAP_BYTES - HUGE_PAGE };
    char *block = GC_malloc_atomic_ignore_off_page(SIZE);
    if (block)
        madvise(block + -(uintptr_t)block % HUGE_PAGE, SIZE - HUGE_PAGE, MADV_HUGEPAGE);
    GC_FREE(block);
#endif
}

void memory_start(void)
{
    GC_INIT();
    GC_set_warn_proc(GC_ignore_warn_proc);
    GC_expand_hp(FIRST_HEAP_BYTES);
    prefer_huge_pages();
    GC_set_free_space_divisor(1); /* most terms live to the end, so collecting often gains little */
    GC_set_on_heap_resize(heap_resized);
    mp_set_memory_functions(gmp_allocate, gmp_reallocate, gmp_release);
}

/* A stack of our own */

/* Several times what a pass needs for the deepest term. Only what is used takes memory. */
enum { STACK_BYTES = 64 << 20 };

typedef struct {
    int (*body)(void *);
    void *context;
    sigset_t signals;
    int status;
} program;

static void *run_program(void *context)
{
    program *p = context;
    struct GC_stack_base bottom = {.mem_base = &bottom};
#if GC_VERSION_MAJOR * 100 + GC_VERSION_MINOR >= 802
    GC_set_stackbottom(NULL, &bottom);
#else
    GC_stackbottom = bottom.mem_base;
#endif
    pthread_sigmask(SIG_SETMASK, &p->signals, NULL);
    memory_start();
    p->status = p->body(p->context);
    return NULL;
}

/* The first thread only waits, and leaves every signal to the second. */
int memory_run_program(int (*body)(void *), void *context)
{
    program p = {.body = body, .context = context};
    sigset_t all;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &p.signals);
    pthread_attr_t large;
    pthread_t thread;
    if (pthread_attr_init(&large) == 0 && pthread_attr_setstacksize(&large, STACK_BYTES) == 0 &&
        pthread_create(&thread, &large, run_program, &p) == 0)
        pthread_join(thread, NULL);
    else
        run_program(&p);
    return p.status;
}
