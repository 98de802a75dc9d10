/* The time that each phase takes, for --time. */
#ifndef DSLGEN_TRANSFORM_LAPS_H
#define DSLGEN_TRANSFORM_LAPS_H

#include <stdint.h>

typedef struct lap_table lap_table;

lap_table *laps_new(void);

/* Gives the time since the last call to this step of this phase, or to nothing if `phase` is NULL.
 */
void laps_add(lap_table *table, const char *phase, const char *step, int64_t firings);

/* A row for each phase, with the step that took longest. */
const char *laps_report(const lap_table *table);

#endif
