/* Memory for stored stages. Those whose sizes are known on entry share one block, which the
   caller may supply. One whose size depends on data is allocated when that size is known. */
#ifndef DSLGEN_FRAMEWORKS_SCRATCH_H
#define DSLGEN_FRAMEWORKS_SCRATCH_H

#include "infer/facts.h"

typedef struct {
    term *preparation; /* the statement that must come before `bytes` */
    term *body;
    term *bytes; /* in the shared block */
} scratch_plan;

/* `ending` lists statements to put after the body, where all its variables can still be seen. */
scratch_plan scratch_allocate(facts *known, term *body, const term *ending);

/* The body with those statements. */
term *scratch_ended(const term *body, const term *ending);

/* Whether its size depends on the arguments alone. */
bool scratch_is_known_on_entry(term *array);

/* Whether to define a stride. On a cluster, the messages that are written later name them all. */
bool scratch_needs_stride(engine *e, term *body, const term *stride);

/* The extents of the part of `array` that a rank has, given a note `held` or NULL. */
term *scratch_held_shape(engine *e, term *array, term *held);

/* A stage with no elements is named only as what its design would fill, and is not used. */
bool scratch_is_used(term *statement, const term *array);

/* The (%advance (STATE NEXT)...) of a %repeat. */
const term *scratch_advance_of(const term *loop);

#endif
