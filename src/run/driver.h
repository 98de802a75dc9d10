/* Calling generated code. It is compiled into a small program, the driver, which is started for
   each call, so cross-compilers and emulators work and a crash cannot take the caller with it.

   The compiler is $CC (default cc) with $CFLAGS (default -O2). $DSLGEN_LAUNCHER, such as
   qemu-aarch64, goes in front of the driver's command. Arrays cross in this machine's byte order.
   What the compiler or the driver prints goes into the error, or else to standard error. */
#ifndef DSLGEN_RUN_DRIVER_H
#define DSLGEN_RUN_DRIVER_H

#include "eval/array.h"
#include "frameworks/generate.h"

typedef struct {
    const signature *kernel;
    const char *function; /* its name in C */
    const char *source, *header;
    text_vector link_flags;
} driver_code;

driver_code driver_code_of(generator *g, int kernel);

typedef struct driver driver;

/* Compiles `code` and runs `body`, which may call it any number of times, on any sizes. The
   driver's files are then removed, even after an error. */
void driver_with(const driver_code *code, void (*body)(const driver *d, void *context),
                 void *context);

/* Fills the outputs, like evaluate_kernel. If the kernel returns a code, fails with its message. */
void driver_call(const driver *d, array *const *arguments);

void driver_call_once(const driver_code *code, array *const *arguments);

#endif
