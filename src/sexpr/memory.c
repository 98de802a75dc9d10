#include "sexpr/memory.h"

#include "sexpr/diag.h"

#include <gc.h>
#include <gmp.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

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

/* Enough for an ordinary spec to be generated without a collection. */
enum { FIRST_HEAP_BYTES = 64 << 20 };

static void *checked(void *memory)
{
    if (!memory)
        diag_fail(NULL, "out of memory; try smaller inputs or sizes, or free some");
    return memory;
}

void *memory_allocate(size_t count, size_t size)
{
    if (count > 1 && size && count >= SIZE_MAX / size)
        return checked(NULL);
    return checked(SCANNED(count && size ? count * size : 1));
}

void *memory_allocate_bytes(size_t size)
{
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

void memory_start(void)
{
    GC_INIT();
    GC_set_warn_proc(GC_ignore_warn_proc);
    GC_expand_hp(FIRST_HEAP_BYTES);
    GC_set_free_space_divisor(1); /* most terms live to the end, so collecting often gains little */
    mp_set_memory_functions(gmp_allocate, gmp_reallocate, gmp_release);
}
