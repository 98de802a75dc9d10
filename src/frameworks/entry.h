/* The pass `frame-kernels`: puts each kernel's body inside its public functions, with the checks
   on its arguments and the memory for its stored stages.

   The body becomes (%do PROTOTYPES DEFINITION...), each of them a skeleton. */
#ifndef DSLGEN_FRAMEWORKS_ENTRY_H
#define DSLGEN_FRAMEWORKS_ENTRY_H

#include "transform/engine.h"

term *entry_frame_kernels(engine *e, term *program);

/* The strings that name the functions beside each kernel: NAME_scratch_size and NAME_message. */
term *entry_suffixes(void);

#endif
