/* Margins: how far in from each end of an axis the conditions in a body can still change. */
#ifndef DSLGEN_APC_MARGINS_H
#define DSLGEN_APC_MARGINS_H

#include "infer/facts.h"

typedef struct {
    term *low, *high; /* never negative; 0 where no condition changes near that end */
    term *tag;        /* the name that the spec gave such a condition, or NULL */

    /* Conditions such as j < i change only from `diagonal` up to `diagonal_end`, which move with
       the index of the first axis. NULL if there are none. */
    term *diagonal, *diagonal_end;
} margins;

typedef struct {
    bool is_padded;        /* the stage's margins may have any width */
    bool has_clamped_rows; /* otherwise clamping a row's number, once for all of it, makes none */
} margin_kind;

/* For one axis of `over`. Comparisons, minima and maxima all count as conditions. One that
   changes far from both ends, or that depends on data, makes no margin. */
margins margins_of(facts *known, const term *over, int axis, term *body, margin_kind kind);

#endif
