/* Strips for a loop in which each element combines the one before it with something new: a scan
   along the last axis, or a recurrence such as the summed-area table.

   If the operation is associative, a strip finds its own running totals in a logarithmic number of
   steps, and then combines them with a carry. Only that last step waits for the previous strip. */
#ifndef DSLGEN_APC_PREFIXES_H
#define DSLGEN_APC_PREFIXES_H

#include "apc/strips.h"

/* As strips_design, for a loop of which order_carries_one holds. It gives a sentence on what the
   loops do, or NULL if the body has another form or the instruction set lacks something. */
const char *prefixes_design(facts *known, const term *set_name, term *over, term *stores,
                            strips *result);

#endif
