/* Rows of lanes, as a little-endian machine holds them, and awkward values to fill them with. */
#ifndef DSLGEN_TESTS_INSTRUCTIONS_LANES_H
#define DSLGEN_TESTS_INSTRUCTIONS_LANES_H

#include "infer/element.h"

/* A register, a scalar or a stretch of memory. */
typedef struct {
    word type;
    int count;
    uint8_t *bytes;
} lanes;

int size_of(word type);

/* All zeros. */
lanes lanes_new(word type, int count);

/* The same bytes, as another type. */
lanes lanes_as(word type, lanes v);

/* The lanes from `first` on, which stay shared with `v`. */
lanes lanes_part(lanes v, int first, int count);

scalar lane_get(lanes v, int k);

/* An integer wraps. */
void lane_set(lanes v, int k, scalar x);

/* Keeps every bit, even of a NaN. */
void lane_copy(lanes to, int k, lanes from, int j);

/* Some of the lanes, for messages. */
const char *lanes_text(lanes v);

/* Random numbers that depend only on where the state began. */
typedef struct {
    uint64_t state;
} dice;

/* From `low` to `high`, both included. */
int64_t dice_roll(dice *d, int64_t low, int64_t high);

/* Fills `v` with limits, powers of two, halves, NaN and the like, and with anything at all. Some
   lanes are close to the same lanes of `other`, if that has the same size. */
void lanes_invent(dice *d, lanes v, lanes other);

#endif
