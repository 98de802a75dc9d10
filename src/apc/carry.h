/* Scans in blocks, which are never stored. There are three loops:

       BLOCKS   a scan within each block of S elements
       ENDS     a scan, along the blocks, of the last element of each
       a %collect whose element i reads BLOCKS at (i div S, i mod S), and ENDS before block i div S

   If nothing else reads the scans, the %collect goes through each block in order and carries the
   running total in a variable. One thread fills ENDS as it goes. Several fill it first, in a pass
   of its own, and then the blocks are independent. */
#ifndef DSLGEN_APC_CARRY_H
#define DSLGEN_APC_CARRY_H

#include "apc/slices.h"

enum { CARRY_TARGET = 1, CARRY_OVER, CARRY_VALUE, CARRY_AXIS, CARRY_SCANS };
enum { CARRIED_BLOCKS, CARRIED_SCAN, CARRIED_ENDS, CARRIED_OFFSET };

/* The pass `carry-scans`. Such loops become (%carry TARGET OVER VALUE AXIS (BLOCKS SCAN ENDS
   OFFSET)...), where OFFSET is the part of VALUE that reads ENDS. The domain logic must agree, by
   (carried COST): COST is the work that the %collect does besides finishing the scans. */
term *carry_scans(facts *known, term *block);

/* The %design for a %carry. Where each ENDS is 0, earlier stages have filled what the offsets read.
   Then it may be done only in `part`, which is otherwise NULL. */
term *carry_design(facts *known, const term *carry, const span *part);

#endif
