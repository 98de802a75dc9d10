/* Loads between loads. An unaligned load is slow, so where a strip has several from one row within
   a few bytes, only the outer two are made, and (vbetween T SPAN K v w) makes the others. */
#ifndef DSLGEN_APC_BETWEEN_H
#define DSLGEN_APC_BETWEEN_H

#include "apc/instructions.h"
#include "infer/facts.h"

term *between_loads(facts *inside, instruction_set *set, term *strip);

#endif
