/* Calling generated code. It is compiled into a small program, the driver, which is started for
   each call, so cross-compilers and emulators work and a crash cannot take the caller with it.

   Arrays cross in this machine's byte order. What the compiler or the driver prints goes into the
   error, or else to standard error. */
#ifndef DSLGEN_RUN_DRIVER_H
#define DSLGEN_RUN_DRIVER_H

#include "eval/array.h"
#include "frameworks/generate.h"
#include "run/timing.h"

typedef struct driver_code {
    const signature *kernel;
    const char *function; /* its name in C */
    const char *source, *header;
    text_vector link_flags;
    const struct driver_code *next; /* another kernel of the same source, or NULL */
    engine *engine;                 /* with the platform, which chooses the toolchain */
    int ranks;                      /* to start, on a cluster; otherwise 0 */
    int fewest_ranks;               /* a comparison tries each number from this up to those */
} driver_code;

driver_code driver_code_of(generator *g, int kernel);
driver_code *driver_code_of_all(generator *g);

/* Whether it runs on a GPU, and so has NAME_device too. */
bool driver_has_device(const driver_code *code);

typedef struct driver driver;

/* Compiles `code`, or finds it in the cache, and runs `body`, which may call it any number of
   times, on any sizes; a cluster's ranks are started once for them all. The driver's files are then
   removed, even after an error. */
void driver_with(const driver_code *code, void (*body)(const driver *d, void *context),
                 void *context);

const driver_code *driver_code_in(const driver *d);

/* Compiles another driver, which lasts as long as `d`. */
const driver *driver_beside(const driver *d, const driver_code *code);

/* Fills the outputs, like evaluate_kernel, calling again if one needs more rows. If the kernel
   returns another code, fails with its message. `number` counts kernels along `next`. */
void driver_call(const driver *d, int number, array *const *arguments);

/* Where a block lies: on the heap, or up against a page that may not be touched. A system that
   cannot protect pages uses the heap. */
typedef enum { GUARD_NONE, GUARD_BEFORE, GUARD_AFTER } driver_guard;

/* The memory that holds one argument. */
typedef struct {
    unsigned char *bytes;
    size_t size;
    size_t first;                  /* the offset of the element whose indices are all 0 */
    int64_t strides[HIGHEST_RANK]; /* in elements */
    const array_region *region;    /* if not NULL, the ranks find the bytes there */
    driver_guard guard;
    int host; /* if not 0, the kernel is given the block at position host - 1 instead */

    /* Of an output whose first extent is `?`: the rows that it has room for, and where the call
       stores those that it needs. To need more is no error. */
    int64_t capacity, *count;
} driver_block;

/* For a kernel that has NAME_prepare. */
typedef enum {
    HANDLE_NONE,
    HANDLE_KEPT, /* prepared once, before any timing, and passed to each call */
    HANDLE_ONLY  /* each call only prepares and releases */
} driver_handle;

/* If the three after `kernel` are 0, the kernel's options are NULL, except that
   a platform with no heap always gets scratch. */
typedef struct {
    int kernel, threads, slice_size;
    bool has_scratch;
    int most_seconds;  /* if not 0, a call that takes longer fails with DRIVER_HANG in its error */
    bool is_on_device; /* where there is a GPU: call NAME_device, on copies of the blocks */
    driver_handle handle;
    int ranks;         /* on a cluster, how many of the ranks take part; 0 for all */
    bool is_on_rank_0; /* there, call NAME with whole arrays, and not NAME_local with blocks */
} driver_settings;

void driver_call_as(const driver *d, driver_settings settings, array *const *arguments);

/* The bytes of arrays that the ranks sent to each other in the last call. */
int64_t driver_bytes_sent(const driver *d);

/* Calls the kernel over and over for about this long, after a warm-up and with its outputs and
   scratch allocated once, and adds at least two samples. With 0 threads the kernel chooses. It has
   a handle, unless the settings ask to time the making of that. */
void driver_time(const driver *d, array *const *arguments, driver_settings settings, double seconds,
                 timing_samples *samples);

#define DRIVER_HANG "the compiled code did not finish"

/* Like driver_call, with a block for each parameter. Every block comes back as the call left it. */
void driver_call_on_blocks(const driver *d, driver_settings settings, const driver_block *blocks);

/* Starts the driver with no call, so that a fault in the tools is not taken for the kernel's. Warns
   if the processor lacks the platform's best instruction set, and fails if there is no device. */
void driver_try_out(const driver *d);

void driver_call_once(const driver_code *code, array *const *arguments);

#endif
