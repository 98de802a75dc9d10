/* What each statement of a specialised kernel reads and writes, and so which must wait for which.
   Stages never share memory on a processor, so a variable stands for its own. */
#ifndef DSLGEN_FRAMEWORKS_EFFECTS_H
#define DSLGEN_FRAMEWORKS_EFFECTS_H

#include "sexpr/term.h"

typedef struct {
    term *used;      /* the variables from outside that it reads or writes */
    term *written;   /* the arrays that it fills, and the numbers that it defines or changes */
    term *sized_by;  /* the variables that the extents of those arrays name */
    bool is_barrier; /* it may do more than that, so nothing can move across it */
} effects;

effects effects_of(term *statement);

/* Whether the order of two statements matters. */
bool effects_conflict(const effects *earlier, const effects *later);

#endif
