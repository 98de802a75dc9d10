/* The pass `frame-kernels`: puts each kernel's body inside its public functions, with the checks
   on its arguments and the memory for its stored stages.

   The body becomes (%do PROTOTYPES DEFINITION...), each of them a skeleton. A preparer's is
   NAME_prepare and NAME_release. A checker's body goes to the head of the one that it serves. */
#ifndef DSLGEN_FRAMEWORKS_ENTRY_H
#define DSLGEN_FRAMEWORKS_ENTRY_H

#include "spec/aides.h"
#include "transform/engine.h"

term *entry_frame_kernels(engine *e, term *program);

/* The pass `frame-device-kernels` does the same for a GPU. There the body goes into NAME_device,
   and NAME copies its arrays to and from the device around a call of that. */
term *entry_frame_device_kernels(engine *e, term *program);

/* The pass `frame-cluster-kernels` puts the body into NAME_local, which takes each rank's blocks.
   NAME deals the blocks out from rank 0 and collects them again, around a call of that. */
term *entry_frame_cluster_kernels(engine *e, term *program);

/* The strings that name the functions beside each kernel: NAME_scratch_size and so on. A name is
   kept free on every platform, even where it is not defined. */
term *entry_suffixes(void);

/* The C function that holds the body of the kernel `name`, or that of its preparer. */
const char *entry_function_name(const char *name, aide_kind kind);

#endif
