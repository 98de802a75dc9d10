/* Device memory for stored stages. Those whose sizes are known on entry share a few rooms, each of
   which is as large as its largest tenant: a stage takes a room whose last tenant is no longer
   needed. Any other takes such a room only if it is of the same size, and otherwise opens one
   where it is defined, until the end of its block. */
#ifndef DSLGEN_FRAMEWORKS_ROOMS_H
#define DSLGEN_FRAMEWORKS_ROOMS_H

#include "frameworks/scratch.h"

scratch_plan rooms_allocate(facts *known, term *body, const term *ending);

#endif
