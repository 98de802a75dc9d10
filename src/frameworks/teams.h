/* A team of tasks as statements. Each task becomes a routine, which hands back through pointers the
   numbers that it works out and the states that it changes. packs/targets/tasks.pack has the text.
 */
#ifndef DSLGEN_FRAMEWORKS_TEAMS_H
#define DSLGEN_FRAMEWORKS_TEAMS_H

#include "infer/facts.h"

typedef struct {
    term_vector statements;
    term_vector loads; /* see frameworks/loads.h */
} task;

/* A list of statements. The last is a %design whose target is every array that the tasks fill.
   `later` mentions every state that is read afterwards; NULL if any may be. */
term *teams_design(facts *known, const task *tasks, int count, term *later);

#endif
