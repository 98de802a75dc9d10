/* The C text of the driver, most of which is in packs/targets/driver.pack, and the messages that it
   takes. On a cluster they travel as ranks.h describes. */
#ifndef DSLGEN_RUN_DRIVER_TEXT_H
#define DSLGEN_RUN_DRIVER_TEXT_H

#include "run/driver.h"

/* The driver reads a heading and then, for each argument, a record and the bytes that are sent.
   It writes the bytes that are returned, one argument after another. After those of one that has a
   count come two int64_t: that count, and whether the kernel returned DSLGEN_NO_CAPACITY.

   If `kernel` is -1 it calls nothing, and writes a byte: 1 if the machine lacks the platform's
   device, or else its best instruction set.

   If `nanoseconds` is not 0 it times the kernel for about that long. Then there is one argument
   more: doubles, which it fills from the first with the seconds that a call took, leaving the rest
   below 0. */
typedef struct {
    int64_t count, kernel, threads, slice_size, most_seconds, nanoseconds, scratch, on_device;
    int64_t handle; /* a driver_handle */
} driver_heading;

typedef struct {
    int64_t is_sent, is_returned, guard, host, bytes, first;
    int64_t strides[HIGHEST_RANK];
    int64_t has_count, capacity;
} driver_record;

/* The driver's exit status when the kernel returns a code. After DSLGEN_INVALID it prints what was
   broken, and still writes the blocks. */
enum { DRIVER_KERNEL_REFUSED = 3, DRIVER_INPUTS_INVALID };

/* The call has a file of its own, so that the kernel's name never meets the names in the C
   library's headers. It includes "kernel.h". */
const char *driver_text_of_call(const driver_code *code);

/* For a platform with a GPU, the file that mirrors the arguments there. */
const char *driver_text_of_device(const driver_code *code);

/* The driver's files, `inputs` and `outputs`, are in `directory`; or if that is NULL, wherever the
   program is when it runs. */
const char *driver_text_of_main(const driver_code *code, const char *directory);

#endif
