/* What the vector operations mean, one lane at a time. It follows the words of
   packs/targets/vectors.pack and vector-gathers.pack, and knows of no instruction. */
#ifndef DSLGEN_TESTS_INSTRUCTIONS_MEANINGS_H
#define DSLGEN_TESTS_INSTRUCTIONS_MEANINGS_H

#include "trial.h"

/* The C type of an operation's result: (%vector-of LANE), i32 or void. */
term *meanings_result_type(const term *operation);

/* A trial of the operation; NULL if no values turn up that meet its preconditions. Unless the
   operation is a store, the last buffer is for the result and has no variable. `blank` has the
   layout and the dice. */
trial *meanings_trial(trial blank, term *operation);

/* What meanings.c and meanings_memory.c share */

typedef struct {
    const char *name;

    /* Fills `result`, which is one register of the operation's type. */
    void (*fill)(trial *t, const term *operation, lanes result);
} meaning;

extern const meaning memory_meanings[];

/* The value of item `at`. */
lanes meanings_operand(trial *t, const term *operation, int at, domain allowed);

/* Lane k of `to` becomes the language's cast of lane j of `from`. */
void meanings_cast(lanes to, int k, lanes from, int j);

/* The first lane of its operand that an operation reads, if its result has `count` lanes. */
int meanings_first_lane(const term *operation, int count);

#endif
