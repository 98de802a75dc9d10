/* The pass `schedule-tasks`: loops that do not depend on each other, and that may leave threads
   idle, become tasks that run at the same time. A task is a run of statements, and all of a team's
   tasks end before the kernel goes on. Other statements move ahead of the team or behind it, but
   only if there is a team: a chain stays as it is.

   The domain logic says what is worth a task, by (task KIND THREADS). KIND is that of a design's
   first work, `iteration`, `reduction` of the caller's arrays, or `total` of the generator's own.
   THREADS is `sliced` or `unsliced`. (light-task WORK) says what is too little, if that is known.
 */
#ifndef DSLGEN_FRAMEWORKS_SCHEDULE_H
#define DSLGEN_FRAMEWORKS_SCHEDULE_H

#include "transform/engine.h"

term *schedule_tasks(engine *e, term *program);

#endif
