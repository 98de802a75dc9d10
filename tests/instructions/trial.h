/* One call of an instance: what it is given, and what must come of that.

   The meaning of each operation says what its operands may be as it asks for them, and a variable
   gets its value when it is first asked for. So a precondition is stated once, and a pointer gets
   just the memory that may be touched. */
#ifndef DSLGEN_TESTS_INSTRUCTIONS_TRIAL_H
#define DSLGEN_TESTS_INSTRUCTIONS_TRIAL_H

#include "lanes.h"

/* Which end of a buffer lies against memory that cannot be touched. runner.c has the same. */
typedef enum { FENCE_NONE, FENCE_BEFORE, FENCE_AFTER } fence;

typedef struct {
    term *variable;
    lanes given;
    int origin; /* the lane that a pointer points to */
    fence fenced;
    lanes wanted; /* what the call must leave in it; no lanes if it only reads */
} buffer;

/* What the lanes of an operand may hold. All zeros allows anything. */
typedef struct {
    bool is_mask, is_bounded;
    int64_t low, high;
} domain;

#define ANYTHING ((domain){0})
#define BETWEEN(least, most) ((domain){.is_bounded = true, .low = (least), .high = (most)})

/* What an instruction set may choose. For lanes of N bytes, place[N][k] is where vpack puts lane k
   of its two operands together; NULL stands for the order of vnarrow. */
typedef struct {
    int bits;
    int *place[9];
} layout;

typedef struct {
    const layout *layout;
    dice *dice;
    int number;        /* among the trials of its instance, which take the fences by turns */
    bool counts_lanes; /* its registers hold 0, 1, 2 and so on, to show where lanes go */
    VECTOR(buffer) buffers;
    lanes latest;     /* the last register to be invented */
    domain suggested; /* what the operation around this one asked for */

    bool is_void;      /* a precondition does not hold, or the result is left open */
    bool any_nan;      /* any NaN will do for another */
    bool is_condition; /* only whether the result is 0 matters */
} trial;

/* Makes the trial void unless `holds`. Returns whether it still stands. */
bool trial_need(trial *t, bool holds);

int trial_lane_count(const trial *t, word type);

/* The buffer of a variable, or NULL. It moves when another is added. */
buffer *trial_buffer(const trial *t, const term *variable);

/* The value of a variable or number, in the domain or else with the trial void. */
lanes trial_leaf(trial *t, term *leaf, domain allowed);

/* Makes the trial void unless all of `v` is in the domain. */
void trial_check(trial *t, lanes v, domain allowed);

/* Gives a variable this value. It must have none yet. */
void trial_fix(trial *t, term *variable, lanes value);

/* The elements from `first` up to `end` of a pointer, which is all that may be touched. What is
   then written to them is what the instance must write. */
lanes trial_memory(trial *t, term *pointer, int64_t first, int64_t end);

#endif
