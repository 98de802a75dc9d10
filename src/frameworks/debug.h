/* The pass `mark-statements`: each %shown becomes C that keeps a table of the spec's named values
   in the kernel's frame, and each statement of the spec gets a place for a debugger to stop.
   packs/targets/debugger.pack has the C, and gdb/ reads the table. */
#ifndef DSLGEN_FRAMEWORKS_DEBUG_H
#define DSLGEN_FRAMEWORKS_DEBUG_H

#include "transform/engine.h"

term *debug_mark_statements(engine *e, term *program);

/* Whether a statement is one of the marks. The C from there up to the next is the work of the
   spec's statement at the mark's origin, or of none if it has no origin. */
bool debug_is_mark(const term *statement);

#endif
